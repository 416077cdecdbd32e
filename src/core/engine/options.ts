import type { SummarizerEvent } from "../base/events.js";
import { isCount, isFunction, isText, type Rules } from "../base/options.js";

export interface TurnOptions {
  /** A system prompt that is sent beside the messages, as Anthropic's is. It counts toward a `maxTokens` that is given. */
  system?: string;
  /** The tool definitions of the request, as JSON of any shape. They count toward `contextWindow`. */
  tools?: unknown;
  /** The room for the reply within `contextWindow`. By default 1024, or a quarter of a smaller window. */
  replyTokens?: number;
  /** Summarizes now, even under the budget. `focus` says what to give most room to. */
  compact?: boolean | { focus?: string };
  /** Stops the call, which then changes nothing and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Hears this call's events, as well as the summarizer's own listener. An error that it throws is ignored. */
  onEvent?: (event: SummarizerEvent) => void;
}

export const TURN_RULES: Rules<keyof TurnOptions> = {
  system: isText,
  tools: [() => true, ""],
  replyTokens: isCount(0),
  compact: [
    (value) =>
      typeof value === "boolean" || (typeof value === "object" && typeof (Object(value).focus ?? "") === "string"),
    "true, or { focus: text }",
  ],
  signal: [(value) => typeof Object(value).throwIfAborted === "function", "an AbortSignal"],
  onEvent: isFunction,
};
