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
