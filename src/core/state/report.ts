import type { Usage, Warning } from "../base/events.js";

/** An earlier message, found by recall. */
export interface Passage {
  /** Its place in the whole history. */
  index: number;
  role: "system" | "user" | "assistant" | "tool";
  /** Such as "Mon 2026-03-02", if the message has a time. */
  day?: string;
  /** The message with its speaker, as the model is given it. */
  text: string;
  /** False when it was too large, and `text` is the part that matched. */
  whole: boolean;
}

export interface Report {
  /** The whole conversation, system prompt included. */
  tokensBefore: number;
  /** What the model receives. */
  tokensAfter: number;
  /** The most that this call's input could take, system prompt included. */
  budget: number;
  /** `tokensAfter`, by what takes it up. */
  sections: { system: number; summary: number; facts: number; recall: number; messages: number };
  /** Whether this call brought in a new summary. */
  summarized: boolean;
  summary?: string;
  /** `"stand-in"` while the model is failing: its last good summary, and sentences picked from the rest. */
  summarySource?: "model" | "extractive" | "stand-in";
  /** How many messages the summary stands for. */
  summarizedMessages: number;
  /** How many of the messages that are sent had a result or arguments cleared. Absent when none had. */
  clearedMessages?: number;
  /** What follows the summary, a line to an item: pins, notes, quotes, rows and values. */
  facts: string[];
  /** The summary and those lines with their headings and days, as the model receives them. */
  record?: string;
  recalled: Passage[];
  /** Whether this call waited for the summary model. */
  waited: boolean;
  /** The summary model's work for this call. Background work counts when its summary is brought in. */
  usage: Usage;
  warnings: Warning[];
}
