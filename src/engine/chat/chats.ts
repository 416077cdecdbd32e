import { SummarizerError } from "../../base/errors.js";
import type { ChatActivity } from "../../state/activity.js";
import type { SlotFilter } from "../../state/slot-store.js";
import type { Store } from "../../state/store.js";
import { type Correction, correctMemory } from "../correct.js";
import type { Engine } from "../engine.js";
import { forgetErased } from "../forget.js";
import { changeSlot } from "../slot.js";
import { readRow, storedSlot } from "../stored/slot.js";
import { tracePrepare } from "../trace.js";
import { type ChatOptions, type PreparedChat, prepareChat } from "./prepare.js";

/** Conversations that a client of the server keeps and resends. Each is given an id. */
export interface Chats {
  prepare<Message extends object>(messages: readonly Message[], options: ChatOptions): Promise<PreparedChat<Message>>;
  /** Returns false if the scope has no such chat. */
  correct(chat: { scope: string; id: string }, correction: Correction): Promise<boolean>;
  /** Takes them out of the store and this process's memory, and returns their ids. */
  erase(filter: SlotFilter): Promise<string[]>;
}

const UNNAMED =
  "This chat names no conversation or customer and has no summary yet, so a correction could reach someone else who " +
  "wrote the same. Have the app send the header x-summarizer-conversation, or `user`.";

export function createChats(engine: Engine, { slots }: Store): Chats {
  return {
    prepare: (messages, options) => tracePrepare(undefined, () => prepareChat(engine, slots, messages, options)),

    async correct({ scope, id }, correction) {
      const startedAt = Date.now();
      const loaded = await slots.load(id);
      if (loaded?.scope !== scope) return false;
      const row = readRow(loaded);
      const isNamed = row.user !== null || (row.activity as ChatActivity).isNamed;
      return changeSlot(storedSlot(row, { slots, startedAt }), ({ memory, head }) => {
        const hasSummary = memory.checkpoints.some(({ digest }) => digest.messages > 0);
        if (!isNamed && !hasSummary) throw new SummarizerError("invalid_input", UNNAMED);
        return { ...correctMemory(memory, correction, engine), correctedAt: head };
      });
    },

    async erase(filter) {
      const ids = (await slots.erase(filter)).map(({ id }) => id);
      if (ids.length > 0) forgetErased(engine, ids);
      return ids;
    },
  };
}
