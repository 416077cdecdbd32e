import type { LanguageModelV3 } from "@ai-sdk/provider";
import { withOutputLimitRetry } from "../../adapters/models/output-limit.js";
import { messageOf, SummarizerError } from "../../core/base/errors.js";

export type Environment = Record<string, string | undefined>;
type Provider = (name: string, env: Environment) => Promise<{ model: LanguageModelV3; contextWindow?: number }>;

/** Ollama's default below 24 GiB of VRAM. It drops the rest of a longer prompt without an error. */
const ollamaWindow = 4096;
const listingTimeout = 10_000;

export function invalidModel(message: string): SummarizerError {
  return new SummarizerError("invalid_setting", message, { setting: "model" });
}

/** fetch quotes a header value that it rejects, so a malformed key is stopped here. */
function readKey(env: Environment, variable: string): string | undefined {
  const key = env[variable]?.trim() || undefined;
  if (key && /[^ -~]/.test(key)) throw invalidModel(`${variable} holds a character that no key has. Copy it again.`);
  return key;
}

function requireKey(env: Environment, ...variables: string[]): string {
  const key = variables.map((variable) => readKey(env, variable)).find(Boolean);
  if (!key) throw invalidModel(`This model needs an API key. Set ${variables.join(" or ")}.`);
  return key;
}

/** Errors never repeat the text, which may hold a secret. */
function parseUrl(text: string, source: string): URL {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) throw invalidModel(`${source} is not a valid http(s) URL.`);
  const url = new URL(text);
  if (url.username || url.password) {
    throw invalidModel(`${source} must not hold a user or password. For your own server, set SUMMARIZER_API_KEY.`);
  }
  return url;
}

/** The providers' own SDKs take a base URL without its version, and the AI SDK takes it with one. Both work here. */
function baseOf(url: URL, version = ""): string {
  const path = url.pathname.replace(/\/+$/, "");
  return url.origin + path + (/\/v\d\w*$/.test(path) ? "" : version);
}

function readUrl(env: Environment, variable: string, fallback: string): URL {
  return parseUrl(env[variable]?.trim() || fallback, variable);
}

const openai: Provider = async (name, env) => {
  const apiKey = requireKey(env, "OPENAI_API_KEY");
  const baseURL = baseOf(readUrl(env, "OPENAI_BASE_URL", "https://api.openai.com/v1"));
  const { createOpenAI } = await import("@ai-sdk/openai");
  // Chat Completions, because gateways behind OPENAI_BASE_URL often lack the Responses API.
  return { model: createOpenAI({ apiKey, baseURL, fetch: withOutputLimitRetry() }).chat(name) };
};

const anthropic: Provider = async (name, env) => {
  const apiKey = requireKey(env, "ANTHROPIC_API_KEY");
  const baseURL = baseOf(readUrl(env, "ANTHROPIC_BASE_URL", "https://api.anthropic.com"), "/v1");
  const { createAnthropic } = await import("@ai-sdk/anthropic");
  return { model: createAnthropic({ apiKey, baseURL })(name) };
};

const google: Provider = async (name, env) => {
  const apiKey = requireKey(env, "GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY");
  const url = readUrl(env, "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com");
  const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
  return { model: createGoogleGenerativeAI({ apiKey, baseURL: baseOf(url, "/v1beta") })(name) };
};

/** `OLLAMA_HOST` may leave out the scheme, the host or the port. */
export function ollamaUrl(host = ""): string {
  const bare = host.replace(/^(?=:|$)/, "127.0.0.1").replace(/^[^/]*/, (at) => (/:\d+$/.test(at) ? at : `${at}:11434`));
  return baseOf(parseUrl(host.includes("://") ? host : `http://${bare}`, "OLLAMA_HOST"), "/v1");
}

const ollama: Provider = async (name, env) => {
  const contextWindow = Number(env.OLLAMA_CONTEXT_LENGTH || 0) || ollamaWindow;
  if (!/^\d*$/.test(env.OLLAMA_CONTEXT_LENGTH ?? ""))
    throw invalidModel("OLLAMA_CONTEXT_LENGTH must be a whole number.");
  const model = await compatible(name, { name: "ollama", baseURL: ollamaUrl(env.OLLAMA_HOST?.trim()) });
  // The summarizer sizes its requests by this property.
  return { model: Object.assign(model, { contextWindow }), contextWindow };
};

export const providers: ReadonlyMap<string, Provider> = new Map(Object.entries({ openai, anthropic, google, ollama }));

async function compatible(
  model: string,
  settings: { name: string; baseURL: string; apiKey?: string; queryParams?: Record<string, string> },
): Promise<LanguageModelV3> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ ...settings, includeUsage: true, fetch: withOutputLimitRetry() })(model);
}

/** An OpenAI-compatible server, as `http://host/v1#NAME`. It never gets another provider's key. */
export async function serverModel(spec: string, env: Environment): Promise<{ model: LanguageModelV3; label: string }> {
  const [address = "", ...fragment] = spec.split("#");
  const url = parseUrl(address, "The model's address");
  const baseURL = baseOf(url);
  const apiKey = readKey(env, "SUMMARIZER_API_KEY");
  const name = fragment.join("#") || (await onlyModel(url, apiKey));
  const queryParams = url.search ? Object.fromEntries(url.searchParams) : undefined;
  // Gateways put keys in the path as well as the query, so the label has neither.
  return {
    model: await compatible(name, { name: "server", baseURL, apiKey, queryParams }),
    label: `${name} at ${url.host}`,
  };
}

async function onlyModel(url: URL, apiKey: string | undefined): Promise<string> {
  let names: string[];
  try {
    const response = await fetch(`${baseOf(url)}/models${url.search}`, {
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : undefined,
      signal: AbortSignal.timeout(listingTimeout),
    });
    if (!response.ok) throw new Error(`status ${response.status}`);
    const listing = (await response.json().catch(() => ({}))) as { data?: { id: string }[] };
    names = (listing.data ?? []).map(({ id }) => id.replace(/\p{Cc}/gu, ""));
  } catch (cause) {
    const message = `Could not list the models at ${url.host} (${messageOf(cause)}). Check that the server runs, that the URL ends in its base path (often /v1), and SUMMARIZER_API_KEY.`;
    throw new SummarizerError("model_unavailable", message, { cause, setting: "model" });
  }
  const [first] = names;
  if (first && names.length === 1) return first;
  const offered = first ? `${names.length} models (${names.slice(0, 20).join(", ")})` : "no models";
  throw invalidModel(`${url.host} lists ${offered}. Name one by adding #NAME to the URL.`);
}
