import { SummarizerError } from "../../base/errors.js";
import type { ChatStore } from "../../state/chat-store.js";
import { type Memory, parseState, writeState } from "../../state/stored.js";
import type { Beginning } from "./activity.js";

export interface ChatState {
  memory: Memory;
  /** The conversation as it stood at its last correction. One that does not begin so may be somebody else's. */
  correctedAt?: Beginning | undefined;
}

type Loaded = NonNullable<Awaited<ReturnType<ChatStore["load"]>>>;

const ATTEMPTS = 20;

export function readChatState({ id, state }: Pick<Loaded, "id" | "state">): ChatState {
  const memory = parseState(state, `The stored state of chat ${id}`);
  return { memory, correctedAt: JSON.parse(state ?? "{}").correctedAt };
}

export function writeChatState({ memory, correctedAt }: ChatState): string {
  return JSON.stringify({ ...writeState(memory), correctedAt });
}

/** Changes the state as it is now. Returns false if the chat is gone, or if `change` gives nothing. */
export async function changeState(
  store: ChatStore,
  id: string,
  change: (state: ChatState, chat: Loaded) => ChatState | undefined,
): Promise<boolean> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const chat = await store.load(id);
    const next = chat && change(readChatState(chat), chat);
    if (!chat || !next) return false;
    if (await store.commit(chat, writeChatState(next))) return true;
  }
  throw changedTooOften(id);
}

export function changedTooOften(id: string): SummarizerError {
  return new SummarizerError("store_failed", `Chat ${id} is being changed too often. Try again.`);
}
