import { SummarizerError } from "../../base/errors.js";
import type { ChatFilter } from "../../state/chat-store.js";
import type { Store } from "../../state/store.js";
import { type Correction, correctMemory } from "../correct.js";
import type { Engine } from "../engine.js";
import { forget } from "../forget.js";
import { tracePrepare } from "../trace.js";
import type { Activity } from "./activity.js";
import { type ChatOptions, type PreparedChat, prepareChat } from "./prepare.js";
import { changeState } from "./state.js";

/** Conversations that a client keeps and resends with no id. Each is recognized by its messages, and given one. */
export interface Chats {
  prepare<Message extends object>(messages: readonly Message[], options: ChatOptions): Promise<PreparedChat<Message>>;
  /** Returns false if the scope has no such chat. */
  correct(chat: { scope: string; id: string }, correction: Correction): Promise<boolean>;
  /** Takes them out of the store and this process's memory, and returns their ids. */
  erase(filter: ChatFilter): Promise<string[]>;
}

const ONLY_OPENED =
  "This chat names no customer and has had one request, so a correction could reach another conversation that opens " +
  "alike. Correct it after its next request, or have the app send `user`.";

export function createChats(engine: Engine, store: Store): Chats {
  if (!hasChats(store)) {
    const message = "This store cannot keep chats. Use the memory, SQLite or PostgreSQL store.";
    throw new SummarizerError("invalid_setting", message, { setting: "store" });
  }
  return {
    prepare: (messages, options) => tracePrepare(undefined, () => prepareChat(engine, store, messages, options)),

    correct: ({ scope, id }, correction) =>
      changeState(store.chats, id, ({ memory }, chat) => {
        if (chat.scope !== scope) return undefined;
        const { head, opening }: Activity = JSON.parse(chat.activity);
        if (chat.user === null && head[0] <= opening && memory.checkpoints.length === 0)
          throw new SummarizerError("invalid_input", ONLY_OPENED);
        return { memory: correctMemory(memory, correction, engine), correctedAt: head };
      }),

    async erase(filter) {
      const ids = await store.chats.delete(filter);
      if (ids.length > 0) forget(engine, ids, undefined);
      return ids;
    },
  };
}

function hasChats(store: Store): store is Store & Required<Pick<Store, "chats">> {
  return store.chats !== undefined;
}
