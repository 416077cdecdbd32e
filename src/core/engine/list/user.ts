import type { Digest } from "../../state/checkpoint.js";
import type { Conversation, Earlier } from "../../state/conversation.js";
import type { MessageList } from "../../state/list.js";
import { earlierOf, listTickets, type Place } from "../users/remember.js";
import { fileRequest, headOf, openingOf } from "../users/resent.js";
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

/** A list has no id. Its ticket is the one in its state, or else the one of its user's that it goes on from. */
export async function openListUser({ list, scope, user, known }: Sent, place: Place): Promise<ListUser> {
  const { engine, store, startedAt } = place;
  if (user === null || !engine.settings.rememberUsers) return { ticket: known, async file() {} };
  const listed = await listTickets(store, { scope: ticketScope(scope), user });
  const goesOn = listed.filter((slot) => {
    const { thread, chat, head: [length = 0, hash] = [] } = activityOf(slot);
    return !thread && !chat && length <= list.length && list.outline(length) === hash;
  });
  const [longest] = goesOn.sort((a, b) => (activityOf(b).head?.[0] ?? 0) - (activityOf(a).head?.[0] ?? 0));
  const id = (listed.find((slot) => slot.id === known) ?? longest)?.id ?? ticketId("list", crypto.randomUUID());
  const ticket = await openTicket(store.slots, { id, user, scope, startedAt }, { head: headOf(list) });
  return {
    ticket: id,
    earlier: await earlierOf(ticket, place, openingOf(list)),
    async file(conversation, digest) {
      if (ticket) await fileRequest(store.slots, ticket, { ...conversation, list, digest, startedAt });
    },
  };
}
