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
import { type ChatOptions, prepareChat } from "./prepare.js";

export type Chats = ReturnType<typeof createChats>;

const UNNAMED =
  "This chat names no conversation or customer and has no summary yet, so a correction could reach someone else who " +
  "wrote the same. Have the app send the header x-summarizer-conversation, or `user`.";

/** Conversations that a client of the server keeps and resends. Each is given an id. */
export function createChats(engine: Engine, { slots }: Store) {
  return {
    prepare: <Message>(messages: readonly Message[], options: ChatOptions) =>
      tracePrepare(undefined, () => prepareChat(engine, slots, messages, options)),

    /** Returns false if the scope has no such chat. */
    async correct(chat: { scope: string; id: string; startedAt?: number }, correction: Correction) {
      const { scope, id, startedAt = Date.now() } = chat;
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

    /** Erases them and the chats that they went on from, here and in the store, and returns their ids. */
    async erase(filter: SlotFilter) {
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
