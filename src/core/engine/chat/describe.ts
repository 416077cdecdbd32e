import type { BareReport } from "../../state/activity.js";
import { writeRecord } from "../../state/record.js";
import type { LoadedSlot } from "../../state/slot-store.js";
import { readRow } from "../stored/slot.js";
import { type StoredSummary, summaryIn } from "../stored-summary.js";

export interface ChatDescription extends StoredSummary, Pick<LoadedSlot, "id" | "user" | "updatedAt"> {
  model: string | null;
  /** The number of messages in its last request, without the system prompt. */
  length: number;
  /** The summary and facts as the model receives them. Absent until messages have been summarized. */
  record?: string;
  /** That of its last request. Absent while the first is being prepared. */
  report?: BareReport;
}

export function describeChat(chat: LoadedSlot): ChatDescription {
  const { id, user, memory, activity } = readRow(chat);
  const { model, head, report, finalPrompt } = activity;
  const view = memory.checkpoints.at(-1)?.view;
  const record = view?.summary || view?.facts ? writeRecord(finalPrompt, view) : undefined;
  return { id, user, model, updatedAt: chat.updatedAt, length: head[0], ...summaryIn(memory), record, report };
}
