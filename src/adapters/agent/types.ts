import type { ModelMessage } from "ai";
import type { SummarizerEvent } from "../../core/base/events.js";
import type { Whose } from "../../core/engine/users/ticket.js";
import type { Report } from "../../core/state/report.js";

export interface RunOptions extends Whose {
  /** Names the conversation. Runs with the same id see each other's messages, so give each customer their own. */
  threadId: string;
  /** A retry with the same key stores its input once. If that has been answered, it gets the stored reply. */
  key?: string;
  /** Stops the run, which rejects with the signal's reason. Finished steps stay stored. */
  signal?: AbortSignal;
  /** Hears the summarizer's events for this run. An error that it throws is ignored. */
  onEvent?: (event: SummarizerEvent) => void;
}

export interface AgentResult {
  /** The text of the last step. */
  text: string;
  /**
   * The model's, for the last step. `"tool-calls"` means that `maxSteps` was reached, or that a call awaits you.
   * `"repeated"` means that this `key` had been answered, and no model was called.
   */
  finishReason: string;
  /** What the run added to the thread after the input. */
  messages: ModelMessage[];
  /** The summarizer's report for each step. None while `summarizeMemory` is off. */
  reports: Report[];
  /** Of the agent's model, over all steps. The summary model's is in `reports`. */
  usage: { inputTokens: number | undefined; outputTokens: number | undefined };
}

/** The user's text, or AI SDK messages. An empty list takes up a run that failed. */
export type AgentInput = string | ModelMessage[];
