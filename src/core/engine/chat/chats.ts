import { SummarizerError } from "../../base/errors.js";
import type { SlotFilter } from "../../state/slot-store.js";
import type { Store } from "../../state/store.js";
import { type Correction, correctMemory } from "../correct.js";
import type { Engine } from "../engine.js";
import { forgetErased } from "../forget.js";
import { changeSlot } from "../slot.js";
import { readRow, storedSlot } from "../stored/slot.js";
import { tracePrepare } from "../trace.js";
import { eraseChats, eraseTickets } from "../users/erase.js";
import { fileCorrection } from "../users/resent.js";
import { loadTicket, type Ticket, ticketId, ticketScope } from "../users/ticket.js";
import { type ChatOptions, prepareChat } from "./prepare.js";

export type Chats = ReturnType<typeof createChats>;

const UNNAMED =
  "This chat names no conversation or customer and has no summary yet, so a correction could reach someone else who " +
  "wrote the same. Have the app send the header x-summarizer-conversation, or `user`.";

/** Conversations that a client of the server keeps and resends. Each is given an id. */
export function createChats(engine: Engine, store: Store) {
  const { slots } = store;
  return {
    prepare: <Message>(messages: readonly Message[], options: ChatOptions) =>
      tracePrepare(undefined, () => prepareChat(engine, store, messages, options)),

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
      const corrected = row.user === null ? undefined : await slot.reload();
      if (corrected) await fileCorrection(slots, ticketId("chat", id), corrected.memory, startedAt);
      return isFound && !isErased;
    },

    /** Erases them and the chats that they went on from, here and in the store, and returns their ids. */
    async erase(filter: SlotFilter) {
      const ids = (await eraseChats(slots, filter)).map(({ id }) => id);
      const tickets: Ticket[] = [];
      for (const id of new Set([...ids, filter.id ?? []].flat())) {
        const ticket = await loadTicket(slots, ticketId("chat", id));
        if (ticket?.scope === ticketScope(filter.scope)) tickets.push(ticket);
      }
      await eraseTickets(engine, store, tickets);
      if (ids.length > 0) forgetErased(engine, ids);
      return ids;
    },
  };
}
