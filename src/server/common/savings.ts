// The fields that keep a summary call from paying for thinking or a cache entry that it does not need.
import { z } from "zod";
import { type Fields, stringOf } from "../../core/base/fields.js";
import type { ProviderApi } from "../apis/provider-api.js";

const lowEffort = z.enum(["none", "minimal", "low"]);
const anyObject = z.record(z.string(), z.unknown());

/**
 * What is taken from a request's thinking switches. A higher effort or a budget was chosen for the reply, and Anthropic
 * refuses a budget that is not below the summary's `max_tokens`.
 */
const SWITCHES: Record<string, z.ZodType> = {
  reasoning_effort: lowEffort, // Chat Completions
  reasoning: z.union([z.object({ enabled: z.literal(false) }), z.object({ effort: lowEffort })]), // Responses, OpenRouter
  thinking: z.object({ type: z.enum(["disabled", "between_tools"]) }), // Anthropic, DeepSeek, GLM
  output_config: z.object({ effort: lowEffort }), // Anthropic
  chat_template_kwargs: anyObject, // vLLM and other servers that render the model's own template
  extra_body: z.object({ google: z.object({ thinking_config: anyObject }) }), // Gemini
  // Qwen: "enable_thinking must be set to false for non-streaming calls", and a summary call is not streamed.
  enable_thinking: z.boolean().transform(() => false),
};

/** These write every prompt to the cache by default. Earlier ones: "prompt_cache_options is not supported on this model". */
const WRITES_CACHE = /\bgpt-(5\.[6-9]|[6-9])/;

export function savingsFor(api: ProviderApi, request: Fields): Fields {
  const savings: Fields = {};
  for (const [name, schema] of Object.entries(SWITCHES)) {
    const { success, data } = schema.safeParse(request[name]);
    if (success) savings[name] = data;
  }
  if (request.prompt_cache_options || (api.provider === "openai" && WRITES_CACHE.test(stringOf(request.model)))) {
    // OpenAI's SDK, of this mode: "If there are no explicit breakpoints, the request does not use prompt caching."
    savings.prompt_cache_options = { mode: "explicit" };
  }
  return savings;
}

/** A gateway may not know a field that its model takes, or may turn an effort into a budget that is too large. */
export function refusesSavings(status: number | undefined, errorBody: string): boolean {
  return (status === 400 || status === 422) && /thinking|reasoning|effort|prompt_cache_options/i.test(errorBody);
}
