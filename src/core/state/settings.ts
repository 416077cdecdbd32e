import { SummarizerError } from "../base/errors.js";
import type { SummarizerEvent } from "../base/events.js";
import { checkOptions, isCount, isFunction, isTemplate, oneOf, type Rules } from "../base/options.js";
import { isTimeZone } from "../base/time.js";
import type { Model } from "./model.js";

export interface FactOptions {
  /** More kinds of value to collect. The whole match is the value. */
  patterns?: RegExp[];
  /** Messages whose whole text is to be kept as a fact. An error that it throws reaches the caller. */
  pin?: (message: { role: string; text: string }) => boolean;
}

export interface Settings {
  /** Writes the summaries. It may differ from the agent's model. */
  model: Model;
  /** `"agent"` is for long tool-using runs: it clears old results before it summarizes, and has its own defaults. */
  preset: "agent" | undefined;
  /** Tools whose newest call and result are never cleared or cut away, such as the one that writes the plan. */
  keepTools: string[];
  /** The instruction for the first summary. It follows the transcript. */
  initialSummarizationPrompt: string;
  /** The instruction to extend a summary. It must contain `{existing_summary}`. */
  existingSummarizationPrompt: string;
  /** Presents the summary, before the recent messages. It must contain `{summary}`. */
  finalPrompt: string;
  /** `"llm_input_messages"` shortens only the model's input. `"messages"` replaces the stored history too. */
  outputMessagesKey: "llm_input_messages" | "messages";
  /** The most that the model receives. A number that is given covers the system prompt too; the default does not. */
  maxTokens: number;
  /** The most that the summary may take. */
  maxSummaryTokens: number;
  /** Follows the summary with notes, rows and values from the summarized messages. */
  facts: boolean | FactOptions;
  /** `"tool"` gives the agent a search tool. `"auto"` also brings back the passages that bear on the newest request. */
  recall: false | "tool" | "auto";
  /** Opens a user's new conversation with the notes of their earlier ones. */
  rememberUsers: boolean;
  /** Where days begin and end, such as "America/Mexico_City". Without it, a time's day is the one written in it. */
  timeZone: string | undefined;
  /** Writes the next summary ahead of need. */
  background: boolean;
  /** Also bounds the whole request: tool definitions and room for the reply included. */
  contextWindow: number | undefined;
  /** `"system"` joins the summary to the system message. */
  summaryRole: "user" | "system";
  onModelError: "fallback" | "throw";
  /** For a message that cannot fit. */
  onOversize: "shorten" | "throw";
  /** Keeps Anthropic's thinking after a summary. Only for models that need it in a tool loop and do not bind it. */
  keepThinking: boolean;
  /** Counts the tokens of a text. An error that it throws reaches the caller. */
  countTokens: (text: string) => number;
  /** What each image, sound or file counts as. */
  mediaTokens: number;
  /** The summary model's own window. Longer backlogs go to it in chunks. */
  summaryContextWindow: number;
  /** How long one call to the summary model may take, in milliseconds. */
  summaryTimeout: number;
  /** Rewrites conversation text before the summary model sees it. If it throws, nothing is sent and the call fails. */
  redact: ((text: string) => string | Promise<string>) | undefined;
  /** Hears progress, usage and warnings. An error that it throws is ignored. */
  onEvent: ((event: SummarizerEvent) => void) | undefined;
}

export interface ResolvedSettings extends Settings {
  /** `maxTokens` was not given, so the system prompt comes on top of it. It is no option, and a spread leaves it out. */
  readonly systemOnTop: boolean;
}

/** The most that `maxTokens` allows an input with such a system prompt. */
export function inputLimit({ maxTokens, systemOnTop }: ResolvedSettings, systemTokens: number): number {
  return systemOnTop ? maxTokens + systemTokens : maxTokens;
}

export type SummarizerOptions = Pick<Settings, "model"> & Partial<Settings>;

const flag = oneOf(true, false);

const RULES: Rules<keyof Settings> = {
  model: [() => true, ""],
  preset: oneOf("agent"),
  keepTools: [(value) => Array.isArray(value) && value.every((name) => typeof name === "string"), "a list of names"],
  initialSummarizationPrompt: [(value) => typeof value === "string" && value.trim() !== "", "text that is not empty"],
  existingSummarizationPrompt: isTemplate("{existing_summary}"),
  finalPrompt: isTemplate("{summary}"),
  outputMessagesKey: oneOf("llm_input_messages", "messages"),
  maxTokens: isCount(1),
  maxSummaryTokens: isCount(1),
  facts: [(value) => typeof value === "boolean" || typeof value === "object", "true, false or { patterns, pin }"],
  recall: oneOf(false, "tool", "auto"),
  timeZone: [isTimeZone, 'a time zone such as "Europe/Madrid"'],
  background: flag,
  rememberUsers: flag,
  contextWindow: isCount(1),
  summaryRole: oneOf("user", "system"),
  onModelError: oneOf("fallback", "throw"),
  onOversize: oneOf("shorten", "throw"),
  keepThinking: flag,
  countTokens: isFunction,
  mediaTokens: isCount(0),
  summaryContextWindow: isCount(512),
  summaryTimeout: isCount(1, 2 ** 31 - 1),
  redact: isFunction,
  onEvent: isFunction,
};

const FACT_RULES: Rules<keyof FactOptions> = {
  patterns: [(value) => Array.isArray(value) && value.every((one) => one instanceof RegExp), "a list of RegExp"],
  pin: isFunction,
};

export function resolveSettings(
  options: SummarizerOptions,
  defaultsOf: (given: SummarizerOptions) => Omit<Settings, "model">,
): ResolvedSettings {
  const given = checkOptions(options, RULES, "createSummarizer");
  const settings = { ...defaultsOf(given), ...given } as ResolvedSettings;
  const { facts, maxTokens, maxSummaryTokens, recall, outputMessagesKey } = settings;
  if (typeof facts === "object") checkOptions(facts, FACT_RULES, "facts");
  if (maxSummaryTokens >= maxTokens) {
    throw new SummarizerError(
      "invalid_setting",
      `maxSummaryTokens (${maxSummaryTokens}) must be below maxTokens (${maxTokens}), which also holds the recent ` +
        `messages. Lower maxSummaryTokens to about ${Math.ceil(maxTokens / 4)}, or raise maxTokens.`,
      { setting: "maxSummaryTokens" },
    );
  }
  if (settings.rememberUsers && !facts) {
    const message = "rememberUsers carries notes over, and facts is false. Turn facts on, or leave rememberUsers out.";
    throw new SummarizerError("invalid_setting", message, { setting: "rememberUsers" });
  }
  if (recall && outputMessagesKey === "messages") throw recallUnavailable();
  // Not enumerable, so that one summarizer's settings can be spread into the options of another.
  Object.defineProperty(settings, "systemOnTop", { value: given.maxTokens === undefined });
  return Object.freeze(settings);
}

export function recallUnavailable(): SummarizerError {
  return new SummarizerError(
    "invalid_setting",
    'recall searches the original messages, and outputMessagesKey "messages" deletes them. ' +
      'Use outputMessagesKey "llm_input_messages", or do without recall.',
    { setting: "recall" },
  );
}
