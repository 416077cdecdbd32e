import type { StoredChat } from "../../state/chat-store.js";
import { writeRecord } from "../../state/record.js";
import { type StoredSummary, summaryIn } from "../thread/stored-summary.js";
import type { Activity, BareReport } from "./activity.js";
import { readChatState } from "./state.js";

export interface ChatDescription extends StoredSummary, Pick<StoredChat, "id" | "user" | "updatedAt"> {
  model: string | null;
  /** The number of messages in its last request, without the system prompt. */
  length: number;
  /** The summary and facts as the model receives them. Absent until messages have been summarized. */
  record?: string;
  /** That of its last request. Absent while the first is being prepared. */
  report?: BareReport;
}

export function describeChat(chat: StoredChat & { state: string | null }): ChatDescription {
  const { model, head, report, finalPrompt }: Activity = JSON.parse(chat.activity);
  const { memory } = readChatState(chat);
  const view = memory.checkpoints.at(-1)?.view;
  const record = view && (view.summary || view.facts) ? writeRecord(finalPrompt, view) : undefined;
  const { id, user, updatedAt } = chat;
  return { id, user, model, updatedAt, length: head[0], ...summaryIn(memory), record, report };
}
