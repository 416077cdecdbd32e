import type { ModelPrice, PriceCalculationResult } from "@pydantic/genai-prices";
import { SummarizerError } from "../../core/base/errors.js";
import { quote } from "../files/common/problem.js";
import { type CacheRules, type PricedModel, type Rates, type Tariff, TYPICAL_CACHE } from "./cost.js";

/**
 * The price list has no cache rules, so these are from the providers' guides to prompt caching, as of December 2026.
 * The first that matches counts. Hosts write a Claude as "claude-haiku-4-5", "claude-haiku-4.5" or "claude-4.5-haiku".
 */
const CACHE_RULES: [name: RegExp, rules: Partial<CacheRules>][] = [
  // platform.claude.com/docs/en/build-with-claude/prompt-caching. Bedrock's own table asks more for Opus 4.7.
  [/^aws:.*claude-opus-4-7/, { least: 4096 }],
  [/claude-(?=.*(opus|haiku)).*\b4[.-][56]\b/, { least: 4096 }],
  [/claude-(?=.*opus).*\b4[.-]7\b|claude-(?=.*haiku).*\b3\b/, { least: 2048 }],
  [/claude-((opus|haiku|fable|mythos)-5|sonnet-5[.-]5)\b/, { least: 512 }],
  // ai.google.dev/gemini-api/docs/caching, which gives the implicit cache no lifetime.
  [/gemini-3/, { least: 4096 }],
  [/gemini-2\.5/, { least: 2048 }],
  // developers.openai.com/api/docs/guides/prompt-caching: 30 minutes from GPT-5.6 on. Extended retention "typically"
  // lasts as long. It is GPT-5.5's only kind, and OpenAI's default, though not Azure's, for the earlier models that have it.
  [/gpt-(5\.[5-9]|6)/, { minutes: 30 }],
  [/^openai:gpt-(4\.1|5|5\.[124]|5\.1-codex-mini)$/, { minutes: 30 }],
];

/** Looks NAME or PROVIDER:NAME up in the bundled price list, which is large and so is loaded here. */
export async function findPrice(given: string): Promise<PricedModel | undefined> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const name = given.trim();
  // A model's own name may hold a colon or a slash too.
  const [, providerId, rest] = /^([\w-]+)[:/](.+)$/.exec(name) ?? [];
  return pricedModel((rest && calcPrice({}, rest, { providerId })) || calcPrice({}, name));
}

/** Prices PROVIDER:NAME only if a provider hosts it: a model of your own server may share a name, and not its price. */
export async function findHostedPrice(label: string): Promise<PricedModel | undefined> {
  return /^(openai|anthropic|google):/.test(label) ? findPrice(label) : undefined;
}

/** The price of a model at this address, if the list knows whose address it is. */
export async function findPriceAt(providerApiUrl: string, name: string): Promise<PricedModel | undefined> {
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl });
  return provider && pricedModel(calcPrice({}, name, { providerId: provider.id }));
}

function pricedModel(found: PriceCalculationResult): PricedModel | undefined {
  if (!found) return undefined;
  const [name, tariff] = [`${found.provider.id}:${found.model.id}`, tariffOf(found.model_price)];
  const cache = { ...TYPICAL_CACHE, ...CACHE_RULES.find(([pattern]) => pattern.test(name))?.[1] };
  return tariff[0].input ? { name, tariff, cache } : undefined;
}

export async function requirePrice(name: string): Promise<PricedModel> {
  const found = await findPrice(name);
  if (found) return found;
  const message =
    `The price list has no price per token for ${quote(name)}. Write the name as the provider's API takes it, such as ` +
    "gpt-4.1-mini, or PROVIDER:NAME. Without a name, cost is given as a multiple of sending the whole history.";
  throw new SummarizerError("invalid_setting", message, { setting: "price" });
}

/** The list gives each rate for a million tokens, as a number or in tiers by the size of the request. */
function tariffOf(prices: ModelPrice): Tariff {
  function ratesAbove(above: number): Rates {
    const rate = (key: string): number | undefined => {
      const price = prices[key];
      const perMillion =
        typeof price === "object" ? (price.tiers.findLast(({ start }) => start <= above)?.price ?? price.base) : price;
      return perMillion && perMillion / 1e6;
    };
    const input = rate("input_mtok") ?? 0;
    const [cacheRead, cacheWrite] = [rate("cache_read_mtok") ?? input, rate("cache_write_mtok") ?? input];
    return { above, input, cacheRead, cacheWrite, output: rate("output_mtok") ?? 0 };
  }
  const starts = Object.values(prices).flatMap((price) =>
    typeof price === "object" ? price.tiers.map(({ start }) => start) : [],
  );
  return [ratesAbove(0), ...[...new Set(starts)].sort((a, b) => a - b).map(ratesAbove)];
}
