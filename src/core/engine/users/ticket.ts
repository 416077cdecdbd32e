// A ticket says that a conversation is a user's. It is a slot of its own, so that a store finds and erases it by user.
import { SummarizerError } from "../../base/errors.js";
import { isText, type Rules } from "../../base/options.js";
import type { Legacy } from "../../facts/earlier.js";
import { hashText } from "../../messages/hash.js";
import type { Digest } from "../../state/checkpoint.js";
import type { Beginning } from "../../state/conversation.js";
import type { Note } from "../../state/ledger.js";
import type { SlotStore, StoredSlot } from "../../state/slot-store.js";
import { retrying } from "../slot.js";
import { ownerOf } from "../stored/slot.js";

export interface Whose {
  /** The customer, as you name them. */
  user?: string;
  /** Keeps one tenant's users and checkpoints apart from another's. */
  scope?: string;
}

/** A longer one might not fit in the URL that erases it. */
export const LONGEST_USER = 1024;

export const WHOSE_RULES: Rules<keyof Whose> = {
  user: [
    (value) => typeof value === "string" && value !== "" && value.length <= LONGEST_USER,
    `a text of 1 to ${LONGEST_USER} characters`,
  ],
  scope: isText,
};

/** Of a resent conversation: its last request, and the hashes of that less its last message, and of its first and last few. */
export interface Signs {
  head: Beginning;
  beforeLast?: string;
  opening?: string;
  ending?: string;
}

/** It holds no message text. A ticket with neither `thread` nor `chat` is a list's. */
export interface TicketActivity extends Partial<Signs> {
  /** Random, so that a conversation that is deleted and begun again under its id is another. */
  key: string;
  openedAt: number;
  thread?: string;
  chat?: string;
}

export interface TicketContent {
  /** The notes that the conversation opened with. */
  carried?: Note[] | undefined;
  /** What it hands on, for as long as `of` stands for it. */
  legacy?: (Legacy & { of: string }) | undefined;
  /** Where the client resends: all that is known of it. `messages` follow the digest. */
  resent?: { digest: Digest | undefined; pins: string[]; removed: string[]; messages: object[] } | undefined;
}

export interface Ticket extends Pick<StoredSlot, "id" | "scope" | "user">, TicketContent {
  revision: number | undefined;
  activity: TicketActivity;
}

const SCOPE_PREFIX = "tickets:";
/** A user with more tickets is remembered by the newest. */
export const MOST_LISTED = 200;

export function ticketScope(scope: string): string {
  return SCOPE_PREFIX + ownerOf(scope);
}

/** The scope of the slots in which the lists of this ticket's user are kept. */
export function listScopeOf({ scope }: Pick<Ticket, "scope">): string {
  return scope.slice(SCOPE_PREFIX.length);
}

export function ticketId(kind: "thread" | "chat" | "list", id: string): string {
  return `ticket_${hashText(JSON.stringify([kind, id]))}`;
}

export function activityOf({ activity }: StoredSlot): TicketActivity {
  return JSON.parse(activity);
}

export async function loadTicket(slots: SlotStore, id: string): Promise<Ticket | undefined> {
  const slot = await slots.load(id);
  if (!slot) return undefined;
  const { scope, user, revision, state } = slot;
  return { ...JSON.parse(state ?? "{}"), id, scope, user, revision, activity: activityOf(slot) };
}

/** `isActive` says that the conversation itself has gone on, which makes its ticket the user's newest. */
export function saveTicket(
  slots: SlotStore,
  { id, scope, user, revision, activity, ...content }: Ticket,
  { startedAt, isActive }: { startedAt: number; isActive: boolean },
): ReturnType<SlotStore["commit"]> {
  const request = isActive ? { activity: JSON.stringify(activity), marks: [] } : undefined;
  return slots.commit({ id, scope, user, revision, state: JSON.stringify(content), request }, startedAt);
}

/** Gives the ticket as it then is, or nothing if it is gone. `change` gives the same ticket where there is nothing to save. */
export async function changeTicket(
  slots: SlotStore,
  { id, ...write }: { id: string; startedAt: number; isActive: boolean },
  change: (now: Ticket | undefined) => Ticket | undefined,
): Promise<Ticket | undefined> {
  const changed = await retrying(async () => {
    const now = await loadTicket(slots, id);
    const next = change(now);
    if (!next || next === now) return { ticket: next };
    const result = await saveTicket(slots, next, write);
    if (result === "conflict") return undefined;
    return { ticket: result === "saved" ? { ...next, revision: (next.revision ?? -1) + 1 } : undefined };
  });
  return changed.ticket;
}

/** Gives nothing if the user has been erased since `startedAt`. */
export function openTicket(
  slots: SlotStore,
  { id, user, scope = "", startedAt }: Whose & { id: string; user: string; startedAt: number },
  of: Pick<TicketActivity, "thread" | "chat" | "head">,
): Promise<Ticket | undefined> {
  return changeTicket(slots, { id, startedAt, isActive: true }, (now) => {
    checkOwner(now, { user, scope });
    if (now) return now;
    const activity = { key: crypto.randomUUID(), openedAt: Date.now(), ...of };
    return { id, scope: ticketScope(scope), user, revision: undefined, activity };
  });
}

export function checkOwner(ticket: Ticket | undefined, { user, scope = "" }: Whose): void {
  if (!ticket || (ticket.scope === ticketScope(scope) && ticket.user === (user ?? ticket.user))) return;
  const message = "This conversation belongs to another user or scope. Give each conversation an id of its own.";
  throw new SummarizerError("invalid_input", message, { setting: "user" });
}
