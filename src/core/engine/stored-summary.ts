import { parseState } from "../migrations/state.js";
import { defuse } from "../state/forgery.js";
import { factLines, HEADINGS } from "../state/record.js";
import type { StoredThread } from "../state/store.js";
import type { Memory } from "../state/stored.js";

export interface StoredSummary {
  /** Absent until messages have been summarized. */
  summary?: string;
  facts: string[];
  /** The same as the agent reads them, under their headings and days. */
  factsText: string;
  /** What a person has pinned. It is among the facts too. */
  pins: string[];
  summarizedMessages: number;
}

export function memoryOf(stored: StoredThread | undefined): Memory {
  return parseState(stored?.state ?? null, `The stored state of thread ${JSON.stringify(stored?.id)}`);
}

/** A thread's summary as it was last sent. No model is called. */
export function storedSummary(stored: StoredThread | undefined): StoredSummary {
  return summaryIn(memoryOf(stored));
}

export function summaryIn({ checkpoints, pins }: Memory): StoredSummary {
  const checkpoint = checkpoints.at(-1);
  const messages = checkpoint?.digest.messages ?? 0;
  const facts = checkpoint?.view.facts ?? pins.map((pin) => HEADINGS.pins + defuse(pin)).join("");
  return {
    summary: messages > 0 ? checkpoint?.view.summary : undefined,
    facts: factLines(facts),
    factsText: facts.trim(),
    pins,
    summarizedMessages: messages,
  };
}
