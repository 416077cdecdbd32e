import { createSummarizer } from "../../adapters/create-summarizer.js";
import { toGenerate } from "../../adapters/models/generate.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import { Lru } from "../../core/base/lru.js";
import type { Model } from "../../core/state/model.js";
import type { Summarizer } from "../../core/summarizer.js";
import { DEFAULT_API } from "../apis/index.js";
import type { ProviderApi } from "../apis/provider-api.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import { BusyError } from "./busy.js";
import type { Overrides, ServerOptions } from "./options.js";
import type { Upstream } from "./upstream.js";
import { upstreamModel } from "./upstream-model.js";

type Listener = (event: SummarizerEvent) => void;

interface SummarizerChoice {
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
export class Summarizers {
  /** Calls to summary models now. */
  running = 0;
  /** For work on threads that calls no model. Making it also checks the settings. */
  readonly withoutModel: Summarizer;
  readonly #cache = new Lru<Summarizer>(CACHE_SIZE);
  readonly #options: ServerOptions & { maxSummaries: number };
  readonly #upstream: Upstream | undefined;
  readonly #onEvent: Listener;

  constructor(options: ServerOptions & { maxSummaries: number }, upstream: Upstream | undefined, onEvent: Listener) {
    this.#onEvent = onEvent;
    this.#options = options;
    this.#upstream = upstream;
    this.withoutModel = createSummarizer({ ...options.settings, model: "extractive" });
  }

  /** Its model is the configured one, or else the upstream's `model`, called with the caller's key. */
  get(caller: Caller, choice: SummarizerChoice = {}): Summarizer {
    const { model: configured, settings: common } = this.#options;
    const { api = DEFAULT_API, model, account, settings } = choice;
    const { id, credentials } = caller;
    const key = JSON.stringify([id, Object.keys(credentials), api.path, model, account, settings]);
    const known = this.#cache.get(key);
    if (known) return known;

    const callersModel =
      this.#upstream && model !== undefined ? upstreamModel(this.#upstream, { api, model, credentials }) : undefined;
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
      model: this.#limitConcurrency(configured ?? callersModel),
      onEvent: this.#onEvent,
    });
    this.#cache.set(key, summarizer, Math.max(1000, key.length));
    return summarizer;
  }

  /** For a conversation that the client keeps: its history is never replaced, whatever the settings say. */
  forClientHistory(caller: Caller, choice: SummarizerChoice): Summarizer {
    return this.get(caller, { ...choice, settings: { ...choice.settings, outputMessagesKey: "llm_input_messages" } });
  }

  async idle(): Promise<void> {
    await Promise.all(Array.from(this.#cache.entries(), ([, summarizer]) => summarizer.idle()));
  }

  #limitConcurrency(model: Model | undefined): Model {
    const generate = toGenerate(model);
    if (!generate) return "extractive";
    const limited: Model = async (request) => {
      if (this.running >= this.#options.maxSummaries) throw new BusyError();
      this.running++;
      try {
        return await generate(request);
      } finally {
        this.running--;
      }
    };
    // Spans are named from the first two.
    const { modelId, provider, writesNotes } = Object(model);
    return Object.assign(limited, { modelId, provider, writesNotes });
  }
}
