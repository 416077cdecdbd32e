import { countO200k } from "./messages/counter.js";
import type { Settings } from "./state/settings.js";
import { AGENT_PROMPTS, DEFAULT_PROMPTS } from "./summary/prompts.js";

export const DEFAULTS: Omit<Settings, "model"> = {
  preset: undefined,
  keepTools: [],
  ...DEFAULT_PROMPTS,
  finalPrompt: "Summary of the conversation so far: {summary}",
  outputMessagesKey: "llm_input_messages",
  maxTokens: 1024,
  maxSummaryTokens: 256,
  facts: true,
  recall: false,
  rememberUsers: false,
  timeZone: undefined,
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

const AGENT_TOKENS = 30_000;
const LONGEST_AGENT_SUMMARY = 4000;
/** Most models take this much. One that does not says so, and the chunks shrink. */
const LARGEST_CHUNK = 100_000;

/** A model that knows its own window, as the local one does, says so in a `contextWindow` property. */
export function defaultsFor(given: Partial<Settings>): typeof DEFAULTS {
  const { contextWindow } = Object(given.model);
  const known = typeof contextWindow === "number" ? { summaryContextWindow: contextWindow } : {};
  // The agent can read a whole budget, so the summary model likely can too. It must, to see its notes.
  const summaryContextWindow = Math.min(LARGEST_CHUNK, Math.max(DEFAULTS.summaryContextWindow, given.maxTokens ?? 0));
  return {
    ...DEFAULTS,
    summaryContextWindow,
    ...(given.preset === "agent" && agentDefaults({ ...known, ...given })),
    ...known,
  };
}

/** The summary and the chunks grow with the budget. The agent can read that much, so the summary model likely can. */
function agentDefaults(given: Partial<Settings>): Partial<Settings> {
  const { maxTokens = AGENT_TOKENS, outputMessagesKey } = given;
  const chunk = Math.min(LARGEST_CHUNK, Math.max(DEFAULTS.summaryContextWindow, maxTokens));
  const { summaryContextWindow = chunk } = given;
  const summary = Math.min(LONGEST_AGENT_SUMMARY, maxTokens / 16, summaryContextWindow / 8);
  return {
    ...AGENT_PROMPTS,
    maxTokens,
    maxSummaryTokens: Math.max(DEFAULTS.maxSummaryTokens, Math.floor(summary)),
    summaryContextWindow,
    summaryTimeout: 3 * DEFAULTS.summaryTimeout,
    recall: outputMessagesKey === "messages" ? false : "tool",
  };
}
