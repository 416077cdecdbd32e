import type { Message } from "../data.js";

export type Answer = string | { text: string; finishReason: string };
export type SummaryModel = (prompt: Message[], maxOutputTokens?: number) => Promise<Answer>;

export interface Step {
  /** What the agent's model would receive. A message that is passed on unchanged is the history's own object. */
  input: Message[];
  /** Takes the following step from this one's state. */
  next: Prepare;
}

/** A step is followed once, or else only by asides: questions that leave the conversation as it was. */
export type Prepare = (history: Message[], options?: { aside: true }) => Promise<Step>;

export interface Contender {
  name: string;
  /** It is left out under this budget. */
  smallestBudget?: number;
  /** The parts of a message that its summary model must be shown, if it does not quote arguments in their order. */
  shownAs?: (message: Message) => string[];
  /** Returns the first step of any conversation. `tools` names those that its agent calls. */
  start(budget: number, model: SummaryModel, tools?: string[]): Prepare;
}

/** What the product and langmem both allow a summary by default. */
export const SUMMARY_TOKENS = 256;

export const answerText = (answer: Answer): string => (typeof answer === "string" ? answer : answer.text);

export function splitSystem(history: Message[]): [system: Message[], rest: Message[]] {
  const length = history[0]?.role === "system" ? 1 : 0;
  return [history.slice(0, length), history.slice(length)];
}
