import { stateOf } from "../threads/open.js";
import type { ThreadRecord } from "../threads/store.js";
import { factLines } from "../turn/describe.js";

export interface StoredSummary {
  /** Absent until messages have been summarized. */
  summary?: string;
  facts: string[];
  summarizedMessages: number;
}

/** A thread's summary as it was last sent. No model is called. */
export function storedSummary(record: ThreadRecord | undefined): StoredSummary {
  const { view, messages = 0 } = stateOf(record).checkpoints.find(({ view }) => view) ?? {};
  return {
    summary: messages > 0 ? view?.summary : undefined,
    facts: factLines(view?.facts),
    summarizedMessages: messages,
  };
}
