import { toGenerate } from "../../adapters/models/generate.js";
import { sleep } from "../../core/base/async.js";
import { Log } from "../../core/base/events.js";
import { clipAtSentence } from "../../core/messages/clip.js";
import { type CountTokens, createCounter } from "../../core/messages/counter.js";
import { isModelFailure, modelFailed, warnOfFailure } from "../../core/summary/caller.js";
import { ModelStatus } from "../../core/summary/model-status.js";
import { type Prompt, Writer } from "../../core/summary/writer.js";
import { pickSentences } from "./extractive.js";
import type { TextSettings } from "./options.js";
import { CHUNK_PROMPT, STYLES, systemPrompt, userPrompt } from "./prompts.js";

export interface Reading {
  summary: string;
  /** Whether picked sentences stand in for the model's answer. */
  standIn: boolean;
}

/** A chunk's summary may take this much even when the result is to be shorter. */
const LEAST_NOTES = 256;
/** After so many failures in a row, a model that is slow to fail is not waited for. */
const MOST_FAILURES = 3;

/** Summarizes one chunk at a time, and knows how large a chunk can be. */
export class Reader {
  readonly log = new Log();
  readonly count: CountTokens;
  readonly settings: TextSettings;
  readonly #language: string | undefined;
  readonly #writer: Writer | undefined;
  readonly #status = new ModelStatus();
  #failures = 0;

  constructor(settings: TextSettings, language: string | undefined) {
    const { model, countTokens, summaryContextWindow: contextWindow, summaryTimeout: timeout } = settings;
    const generate = toGenerate(model);
    this.count = createCounter(countTokens, 0).text;
    this.settings = settings;
    this.#language = language;
    this.#writer =
      generate && new Writer({ generate, model, count: this.count, contextWindow, timeout, status: this.#status });
  }

  /** The most tokens in a chunk. It falls when the model turns out to have less room. */
  get size(): number {
    const { chunkTokens, maxSummaryTokens } = this.settings;
    const limit = Math.max(LEAST_NOTES, maxSummaryTokens);
    const fixed = Math.max(this.#prompt("", limit, false).tokens, this.#prompt("", limit, true).tokens);
    return Math.min(chunkTokens, this.#writer?.chunkTokens(fixed, limit) ?? chunkTokens);
  }

  /** Returns `undefined` when the chunk is too large for the model: split it at the new `size`. */
  async read(text: string, final: boolean, signal: AbortSignal | undefined): Promise<Reading | undefined> {
    const { maxSummaryTokens, onModelError, style } = this.settings;
    const writer = this.#writer;
    const tokens = this.count(text);
    // A summary takes a quarter of a chunk at most, which is what makes each level shorter than the last.
    const notes = Math.min(Math.max(LEAST_NOTES, maxSummaryTokens), Math.floor(this.size / 4));
    const limit = final ? maxSummaryTokens : notes;
    const tooLarge = (): boolean => tokens > this.size && text.length > 2;
    if (tooLarge()) return undefined;

    if (writer && !(this.#status.paused && this.#failures >= MOST_FAILURES)) {
      try {
        const { text: answer } = await writer.write(this.#prompt(text, limit, final), limit, { log: this.log, signal });
        this.#failures = 0;
        const summary = clipAtSentence(answer.replace(/<\/?document>/gi, "").trim(), limit, this.count);
        if (!summary) throw modelFailed("it returned no text.");
        return { summary, standIn: false };
      } catch (error) {
        if (!isModelFailure(error)) throw error;
        // Calls that overflow together must not each halve the size.
        if (tooLarge() || writer.shrinksAfter(error, tokens)) return undefined;
        if (onModelError === "throw") throw error;
        this.#failures++;
        warnOfFailure(this.log, error);
      }
    }
    await sleep(0, signal);
    const unwrapped = text.replace(/(?<=[^\n.!?])\n(?=\p{Ll})/gu, " ").replace(/^[ \t]*[-*•] +/gm, "");
    const label = final && style === "bullets" ? "- " : "";
    return { summary: pickSentences(unwrapped, label, limit, this.count), standIn: writer !== undefined };
  }

  #prompt(text: string, limit: number, final: boolean): Prompt {
    const { style, chunkPrompt, finalPrompt } = this.settings;
    const own = final ? finalPrompt : chunkPrompt;
    const system = systemPrompt(limit, this.#language, own !== undefined);
    const user = userPrompt(own ?? (final ? STYLES[style].prompt : CHUNK_PROMPT), text);
    return { system, user, tokens: this.count(system) + this.count(user) };
  }
}
