import type { Settings } from "./settings.js";
import { countO200k } from "./tokens/counter.js";

export const DEFAULTS: Omit<Settings, "model"> = {
  initialSummarizationPrompt: "Create a summary of the conversation above:",
  existingSummarizationPrompt:
    "Summary of the earlier part of this conversation:\n{existing_summary}\n\n" +
    "In one paragraph, summarize both the earlier part and the conversation above. " +
    "Keep what still matters from the earlier part, and add what is new:",
  finalPrompt: "Summary of the conversation so far: {summary}",
  outputMessagesKey: "llm_input_messages",
  maxTokens: 1024,
  maxSummaryTokens: 256,
  facts: true,
  recall: false,
  background: false,
  contextWindow: undefined,
  summaryRole: "user",
  onModelError: "fallback",
  onOversize: "shorten",
  keepThinking: false,
  countTokens: countO200k,
  // What OpenAI charges for a 1024 by 1024 image in high detail.
  mediaTokens: 765,
  summaryContextWindow: 16_000,
  summaryTimeout: 60_000,
  redact: undefined,
  onEvent: undefined,
};

/** A model that knows its own window, as the local one does, says so in a `contextWindow` property. */
export function defaultsFor(model: unknown): typeof DEFAULTS {
  const { contextWindow } = Object(model);
  return typeof contextWindow === "number" ? { ...DEFAULTS, summaryContextWindow: contextWindow } : DEFAULTS;
}
