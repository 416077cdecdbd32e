import { createSummarizer } from "../../adapters/create-summarizer.js";
import { toGenerate } from "../../adapters/models/generate.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import { Lru } from "../../core/base/lru.js";
import type { Model } from "../../core/state/model.js";
import type { Summarizer } from "../../core/summarizer.js";
import { openAiChat } from "../apis/openai-chat.js";
import type { ProviderApi } from "../apis/provider-api.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import { BusyError } from "./busy.js";
import type { Overrides, ServerOptions } from "./options.js";
import type { Upstream } from "./upstream.js";
import { upstreamModel } from "./upstream-model.js";

export interface SummarizerChoice {
  /** By default OpenAI's chat API, since requests of the REST API and the page belong to no provider's. */
  api?: ProviderApi;
  model?: string;
  /** Any JSON that tells this model from others of its name, such as a deployment. */
  account?: unknown;
  settings?: Overrides;
}

/** The cache's size, in characters of its keys, because a caller chooses their length. Each counts as 1,000 or more. */
const CACHE_SIZE = 2_000_000;

/**
 * One summarizer for each caller and model, so that one's bad key or dead model never holds up another, and each model's
 * token count is corrected by its own usage.
 */
export function createSummarizers(
  { model: configured, settings: common, maxSummaries }: ServerOptions & { maxSummaries: number },
  upstream: Upstream | undefined,
  onEvent: (event: SummarizerEvent) => void,
) {
  const cache = new Lru<Summarizer>(CACHE_SIZE);
  let running = 0;

  /** Its model is the configured one, or else the upstream's `model`, called with the caller's key. */
  function get(
    { id, credentials }: Caller,
    { api = openAiChat, model, account, settings }: SummarizerChoice,
  ): Summarizer {
    const key = JSON.stringify([id, Object.keys(credentials), api.path, model, account, settings]);
    const known = cache.get(key);
    if (known) return known;

    const callersModel =
      upstream && model !== undefined ? upstreamModel(upstream, { api, model, credentials }) : undefined;
    if (!configured && !callersModel) {
      const message =
        'Name the upstream model that is to write summaries in "model", or start the server with --model.';
      throw new Refusal(400, "model_required", message);
    }
    const summarizer = createSummarizer({
      background: true,
      summaryContextWindow: Object(configured).contextWindow,
      ...common,
      ...settings,
      model: limitConcurrency(configured ?? callersModel),
      onEvent,
    });
    cache.set(key, summarizer, Math.max(1000, key.length));
    return summarizer;
  }

  function limitConcurrency(model: Model | undefined): Model {
    const generate = toGenerate(model);
    if (!generate) return "extractive";
    const limited: Model = async (request) => {
      if (running >= maxSummaries) throw new BusyError();
      running++;
      try {
        return await generate(request);
      } finally {
        running--;
      }
    };
    // Spans are named from the first two.
    const { modelId, provider, writesNotes } = Object(model);
    return Object.assign(limited, { modelId, provider, writesNotes });
  }

  return {
    get,
    /** For a conversation that the client keeps: its history is never replaced, whatever the settings say. */
    forClientHistory: (caller: Caller, choice: SummarizerChoice): Summarizer =>
      get(caller, { ...choice, settings: { ...choice.settings, outputMessagesKey: "llm_input_messages" } }),
    /** For work on threads that calls no model. Making it also checks the settings. */
    withoutModel: createSummarizer({ ...common, model: "extractive" }),
    /** Calls to summary models now. */
    running: (): number => running,
    idle: (): Promise<unknown> => Promise.all(Array.from(cache.entries(), ([, summarizer]) => summarizer.idle())),
  };
}
