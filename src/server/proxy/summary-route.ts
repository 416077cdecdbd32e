import type { OutgoingHttpHeaders } from "node:http";
import { type Fields, fieldsOf } from "../../core/base/fields.js";
import { savingsFor } from "../common/savings.js";
import type { SummaryRoute } from "../common/upstream-model.js";
import type { Received } from "./received.js";

/** LiteLLM lets a request bring the provider's address and key. */
const ACCOUNT_FIELDS = ["api_key", "api_base", "api_version", "user_config"];

/** The fields that say who may see a request, where, for how long and on whose behalf. Gateways take them in any API. */
const PRIVACY_FIELDS = [
  ...["user", "safety_identifier", "metadata", "store", "storage_routing"], // OpenAI
  ...["inference_geo", "billing_policy"], // Anthropic, which has `metadata` too
  ...["provider", "models", "route", "preset"], // OpenRouter
  "providerOptions", // Vercel's AI Gateway
  ...["no-log", "turn_off_message_logging", "cache", "disable_fallbacks", "litellm_metadata"], // LiteLLM
  ...["guardrails", "tags", ...ACCOUNT_FIELDS], // LiteLLM too: these mask personal data, and choose the provider
];

/**
 * Headers that belong to one body. With the request's idempotency key or cache key, a gateway would answer the request
 * with the summary. The ids are those that OpenAI, Helicone, LiteLLM and Cloudflare want once only.
 */
const OF_ONE_BODY =
  /^content-|^accept$|digest$|idempoten|cache-key$|^(x-client-request|helicone-request|x-litellm-call|cf-aig-event)-id$/;

/** Headers that choose an account, or the provider behind a gateway. They hold still from one request to the next. */
const OF_AN_ACCOUNT =
  /(authorization|-auth|(api|virtual|subscription)-key|organization|project|workspace-id|provider)$/;

/** A summary call holds the same conversation as the request, and so must be as private. */
export function summaryRouteOf({ api, path, headers, fields }: Received): SummaryRoute {
  const carried: Fields = {};
  for (const name of PRIVACY_FIELDS) if (fields[name] !== undefined) carried[name] = fields[name];
  // Its other value, "24h", only asks for a longer stay in the cache.
  if (fields.prompt_cache_retention === "in_memory") carried.prompt_cache_retention = "in_memory";
  // With `caching`, Vercel's gateway "adds a `cache_control` breakpoint" (@ai-sdk/gateway).
  const providerOptions = fieldsOf(fields.providerOptions);
  const { caching, ...gateway } = fieldsOf(providerOptions.gateway);
  if (caching) carried.providerOptions = { ...providerOptions, gateway };
  return {
    path,
    headers: pick(headers, (name) => !OF_ONE_BODY.test(name)),
    fields: carried,
    savings: savingsFor(api, fields),
  };
}

/** What tells one model from another of the same name, for one key. */
export function accountOf({ path, headers, fields }: Received): unknown {
  const inBody = ACCOUNT_FIELDS.map((name) => fields[name]);
  return [path.deployment, pick(headers, (name) => OF_AN_ACCOUNT.test(name)), inBody];
}

function pick(headers: OutgoingHttpHeaders, isKept: (name: string) => boolean): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => isKept(name)));
}
