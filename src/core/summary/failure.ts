import { messageOf } from "../base/errors.js";
import { stringOf } from "../base/fields.js";

/** How providers say that a request is too long, from their source, their reported errors and LiteLLM's mapping. */
const OVERFLOW = [
  /context[ _](length|window|size|limit)/i, // OpenAI, Anthropic, OpenRouter, Mistral, vLLM, SGLang, llama.cpp
  /(prompt|input) (is )?too long/i, // Anthropic, Bedrock, Ollama
  /input token count.{0,40}exceeds|exceeds the maximum number of tokens/i, // Gemini
  /max(imum)? (allowed )?(prompt|input|model) length/i, // xAI, vLLM, OpenRouter
  /input tokens exceed|exceed max message tokens/i, // OpenAI, Volcengine
  /reduce the length of the messages/i, // Groq
  /too many (input )?tokens/i, // Cohere, Bedrock, watsonx
  /`inputs` (tokens \+ `max_new_tokens` must be|must have less than)/i, // Text Generation Inference
  /current length is \d+ while limit is/i, // Cerebras
  /tokens in request more than max tokens|prompt exceeds max(imum)? length/i, // Z.ai
  /exceeded model token limit/i, // Moonshot
  /range of input length/i, // Qwen
  /prompt token count of \d+ exceeds|tokens_limit_reached/i, // GitHub
];

/** Bedrock throttles with "Too many tokens, please wait", and a gateway may pass that on under another status. */
const THROTTLED = /throttl|rate.?limit|please wait|tokens per (min|hour|day)/i;

export function isOverflowText(text: string): boolean {
  return OVERFLOW.some((pattern) => pattern.test(text)) && !THROTTLED.test(text);
}

/** How providers say that their content filter rejected a request, in an error's name, code, message or body. */
const FILTERED = [
  /\bcontent_filter\b|content management policy|ResponsibleAIPolicyViolation/i, // Azure
  /content_?policy_?violation|violating our usage policy|result of (our|the) safety system/i, // OpenAI, LiteLLM
  /content filtering policy/i, // Anthropic, also through Bedrock and Vertex AI
  /prompt blocked:|block reason:|response was blocked/i, // Gemini
  /finish reason: (\w*safety|\w*recitation|\w*prohibited_content|blocklist|spii)/i, // Gemini, through LangChain
  /data_?inspection_?failed|may contain inappropriate content/i, // Qwen
  /content exists risk/i, // DeepSeek
  /ModelRefusalError/, // LangChain
  /input was flagged/i, // OpenRouter
];

type HeaderBag = Headers | Record<string, string | undefined>;

interface ProviderError {
  name?: unknown;
  status?: unknown;
  statusCode?: unknown;
  code?: unknown;
  responseBody?: unknown;
  isRetryable?: unknown;
  headers?: HeaderBag;
  responseHeaders?: HeaderBag;
  response?: { status?: unknown; headers?: HeaderBag };
}

export interface Failure {
  /** `"refused"`: a content filter rejected this text, and the model may well take another. */
  kind: "overflow" | "refused" | "passing" | "lasting";
  /** From `Retry-After`, in milliseconds. */
  wait: number | undefined;
}

/** Reads the errors of the AI SDK, LangChain, the providers' own clients and `fetch`. */
export function classifyFailure(error: unknown): Failure {
  const fields: ProviderError = Object(error);
  const status = Number(fields.status ?? fields.statusCode ?? fields.response?.status);
  const text = `${messageOf(error)} ${String(fields.code)}`;
  const wait = retryAfter(fields.responseHeaders ?? fields.headers ?? fields.response?.headers);
  if (status === 413 || (status !== 429 && isOverflowText(text))) return { kind: "overflow", wait };
  const details = `${String(fields.name)} ${text} ${stringOf(fields.responseBody)}`;
  if (status !== 429 && FILTERED.some((pattern) => pattern.test(details))) return { kind: "refused", wait };
  const passing =
    fields.isRetryable === true ||
    [408, 409, 429].includes(status) ||
    status >= 500 ||
    /fetch failed|ECONNRESET|ETIMEDOUT|EAI_AGAIN|socket hang up|connection error/i.test(text);
  return { kind: passing ? "passing" : "lasting", wait };
}

function retryAfter(headers: HeaderBag | undefined): number | undefined {
  const value =
    typeof headers?.get === "function"
      ? headers.get("retry-after")
      : Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === "retry-after")?.[1];
  if (!value) return undefined;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** OpenAI and Azure answer 400 where reasoning has used up the output cap. */
export function isOutOfOutput(error: unknown): boolean {
  return /max_tokens or model output limit was reached/i.test(messageOf(error));
}
