import { SummarizerError } from "../../base/errors.js";
import type { ChatActivity } from "../../state/activity.js";
import type { SlotFilter } from "../../state/slot-store.js";
import type { Store } from "../../state/store.js";
import { type Correction, correctMemory } from "../correct.js";
import type { Engine } from "../engine.js";
import { forgetErased } from "../forget.js";
import { countCheckpoints } from "../list/stored.js";
import { changeSlot } from "../slot.js";
import { readRow, storedSlot } from "../stored/slot.js";
import { tracePrepare } from "../trace.js";
import { type ChatOptions, type PreparedChat, prepareChat } from "./prepare.js";

/** Conversations that a client of the server keeps and resends. Each is given an id. */
export interface Chats {
  prepare<Message extends object>(messages: readonly Message[], options: ChatOptions): Promise<PreparedChat<Message>>;
  /** Returns false if the scope has no such chat. */
  correct(chat: { scope: string; id: string; startedAt?: number }, correction: Correction): Promise<boolean>;
  /** Takes them, and the chats that they went on from, out of the store and this process's memory, and returns their ids. */
  erase(filter: SlotFilter): Promise<string[]>;
}

const UNNAMED =
  "This chat names no conversation or customer and has no summary yet, so a correction could reach someone else who " +
  "wrote the same. Have the app send the header x-summarizer-conversation, or `user`.";

export function createChats(engine: Engine, { slots }: Store): Chats {
  return {
    prepare: (messages, options) => tracePrepare(undefined, () => prepareChat(engine, slots, messages, options)),

    async correct({ scope, id, startedAt = Date.now() }, correction) {
      const loaded = await slots.load(id);
      if (loaded?.scope !== scope) return false;
      const row = readRow(loaded);
      const isNamed = row.user !== null || row.activity.isNamed;
      let isErased = false;
      const slot = storedSlot(row, { slots, startedAt, onErased: () => (isErased = true) });
      const isFound = await changeSlot(slot, ({ memory, head }) => {
        const hasSummary = memory.checkpoints.some(({ digest }) => digest.messages > 0);
        if (!isNamed && !hasSummary) throw new SummarizerError("invalid_input", UNNAMED);
        return { ...correctMemory(memory, correction, engine), correctedAt: head };
      });
      return isFound && !isErased;
    },

    async erase(filter) {
      const erased = await slots.erase(filter);
      for (const { scope, activity } of erased) {
        const { parent }: ChatActivity = JSON.parse(activity);
        const held = parent && (await slots.load(parent.id));
        // One that has gone on is another conversation. One with no summary only notes who shares an opening.
        if (!held || JSON.parse(held.activity).head[1] !== parent.head) continue;
        if (held.user !== null || countCheckpoints(held.state))
          erased.push(...(await slots.erase({ scope, id: held.id })));
      }
      const ids = erased.map(({ id }) => id);
      if (ids.length > 0) forgetErased(engine, ids);
      return ids;
    },
  };
}
