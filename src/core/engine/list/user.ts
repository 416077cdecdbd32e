import type { Digest } from "../../state/checkpoint.js";
import type { Conversation, Earlier, MessageList } from "../../state/conversation.js";
import type { StoredSlot } from "../../state/slot-store.js";
import { earlierOf, listTickets, type Place } from "../users/remember.js";
import { fileRequest, signsOf } from "../users/resent.js";
import { activityOf, openTicket, ticketId, ticketScope } from "../users/ticket.js";

export interface ListUser {
  /** The id of the list's ticket, for its state. */
  ticket?: string | undefined;
  earlier?: Earlier | undefined;
  /** Keeps what the user's later conversations need of this one. */
  file(conversation: Conversation, digest: Digest | undefined): Promise<void>;
}

interface Sent {
  list: MessageList;
  scope: string;
  user: string | null;
  /** The ticket that its state names. */
  known: string | undefined;
}

/** In milliseconds. The same request after longer than this is a new conversation, and no retry. */
const RESENT_WITHIN = 3_600_000;

/** A list has no id. Its ticket is the one in its state, or else the newest of its user's that it goes on from. */
export async function openListUser({ list, scope, user, known }: Sent, place: Place): Promise<ListUser> {
  const { engine, store, startedAt } = place;
  if (user === null || !engine.settings.rememberUsers) return { ticket: known, async file() {} };
  const listed = await listTickets(store, { scope: ticketScope(scope), user });
  const lists = listed.filter((slot) => !activityOf(slot).thread && !activityOf(slot).chat);
  const goesOn = (slot: StoredSlot): boolean => {
    const [length = 0, hash] = activityOf(slot).head ?? [];
    const isAskedAnew = length === list.length && slot.updatedAt < startedAt - RESENT_WITHIN;
    return length <= list.length && list.outline(length) === hash && !isAskedAnew;
  };
  const isEdit = (slot: StoredSlot): boolean => {
    const { head: [length = 0] = [], beforeLast } = activityOf(slot);
    return length > 0 && length <= list.length && list.outline(length - 1) === beforeLast;
  };
  const own = lists.find((slot) => slot.id === known) ?? lists.find(goesOn) ?? lists.find(isEdit);
  const id = own?.id ?? ticketId("list", crypto.randomUUID());
  const ticket = await openTicket(store.slots, { id, user, scope, startedAt }, signsOf(list));
  return {
    ticket: id,
    earlier: await earlierOf(ticket, place, list),
    async file(conversation, digest) {
      if (ticket) await fileRequest(store.slots, ticket, { ...conversation, list, digest, startedAt });
    },
  };
}
