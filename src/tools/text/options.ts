import { SummarizerError } from "../../core/base/errors.js";
import type { Usage } from "../../core/base/events.js";
import { checkOptions, isCount, isFunction, isTemplate, oneOf, type Rules } from "../../core/base/options.js";
import { DEFAULTS, defaultsFor } from "../../core/defaults.js";
import { TURN_RULES } from "../../core/engine/options.js";
import type { Settings } from "../../core/state/settings.js";
import { STYLES, type Style } from "./prompts.js";

export interface TextProgress {
  /** 1 reads the text. Each further level reads the summaries of the one before. */
  level: number;
  /** The chunks of this level. `total` grows when a chunk has to be split. */
  done: number;
  total: number;
  /** Whether this level writes the result. */
  final: boolean;
  /** So far. */
  usage: Usage;
}

export interface TextSettings
  extends Pick<Settings, "model" | "countTokens" | "summaryContextWindow" | "summaryTimeout"> {
  style: Style;
  /** Summarizes each chunk. It must contain `{text}`. */
  chunkPrompt?: string;
  /** Writes the result, in place of a style. It must contain `{text}`. */
  finalPrompt?: string;
  /** The most that the result may take. The default depends on the style. */
  maxSummaryTokens: number;
  /** The most text in one call. It is less where the model's window asks for that. */
  chunkTokens: number;
  /** The most that a chunk repeats of the one before. */
  overlapTokens: number;
  /** How many calls run at once. */
  concurrency: number;
  /** `"fallback"` picks sentences from a chunk that the model fails on, and warns. */
  onModelError: "throw" | "fallback";
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** An error that it throws is ignored. */
  onProgress?: (progress: TextProgress) => void;
}

export type TextOptions = Pick<TextSettings, "model"> & Partial<TextSettings>;

const RULES: Rules<keyof TextSettings> = {
  model: [() => true, ""],
  style: oneOf(...Object.keys(STYLES)),
  chunkPrompt: isTemplate("{text}"),
  finalPrompt: isTemplate("{text}"),
  maxSummaryTokens: isCount(1),
  chunkTokens: isCount(64),
  overlapTokens: isCount(0),
  concurrency: isCount(1, 64),
  onModelError: oneOf("throw", "fallback"),
  countTokens: isFunction,
  summaryContextWindow: isCount(512),
  summaryTimeout: isCount(1, 2 ** 31 - 1),
  signal: TURN_RULES.signal,
  onProgress: isFunction,
};

export function resolveTextSettings(options: TextOptions): TextSettings {
  const given = checkOptions(options, RULES, "summarizeText");
  const { style = "concise", chunkTokens = 4000, overlapTokens = Math.floor(chunkTokens / 20) } = given;
  if (overlapTokens > chunkTokens / 2) {
    const message = `overlapTokens (${overlapTokens}) must be at most half of chunkTokens (${chunkTokens}). Lower it.`;
    throw new SummarizerError("invalid_setting", message, { setting: "overlapTokens" });
  }
  if (given.style && given.finalPrompt) {
    const message = "finalPrompt takes the place of a style. Give one of the two.";
    throw new SummarizerError("invalid_setting", message, { setting: "finalPrompt" });
  }
  return {
    style,
    chunkTokens,
    overlapTokens,
    maxSummaryTokens: STYLES[style].tokens,
    concurrency: 4,
    onModelError: "throw",
    countTokens: DEFAULTS.countTokens,
    summaryContextWindow: defaultsFor({ model: given.model }).summaryContextWindow,
    summaryTimeout: DEFAULTS.summaryTimeout,
    ...given,
  };
}
