import type { SampleMessage } from "./script.js";
import { english } from "./sports-shop-en.js";
import { spanish } from "./sports-shop-es.js";

export type { SampleMessage };

/**
 * A sports shop's after-sales chat over several days, as OpenAI chat messages. It is model-written, and the shop and
 * its customer are made up. It opens with the system prompt, and ends with the customer asking what was offered.
 */
export function sportsShop(lang: "es" | "en"): SampleMessage[] {
  return lang === "en" ? english() : spanish();
}

/** What the agent needs for the customer's last question. All of it is said in the first two sittings. */
export const SPORTS_SHOP_ANSWER = {
  es: {
    order: "PED-48213",
    offer: "vale de 20 €",
    code: "CUMBRE-7K2M",
    promise: "Te reservo el primer par",
    "refused offer": "devolverte hoy los 119,90 €",
    refusal: "no quiero el reembolso",
  },
  en: {
    order: "ORD-48213",
    offer: "£20 voucher",
    code: "SUMMIT-7K2M",
    promise: "I'll reserve the first pair",
    "refused offer": "refund the £119.90",
    refusal: "I don't want a refund",
  },
};
