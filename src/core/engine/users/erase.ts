// Deletes a conversation with what later ones carried from it, or all that is held of a user or a scope.
import { SummarizerError } from "../../base/errors.js";
import { checkOptions, isText } from "../../base/options.js";
import { withoutDeleted } from "../../facts/earlier.js";
import type { ChatActivity } from "../../state/activity.js";
import type { SlotFilter, SlotStore, StoredSlot } from "../../state/slot-store.js";
import type { Store } from "../../state/store.js";
import { withoutConversations } from "../correct.js";
import type { Engine } from "../engine.js";
import { forget, forgetErased } from "../forget.js";
import { changeSlot, type Slot } from "../slot.js";
import { countCheckpoints, ownerOf, readRow, storedSlot } from "../stored/slot.js";
import { threadSlot } from "../stored/thread-slot.js";
import { withoutCarried } from "../with-earlier.js";
import {
  activityOf,
  changeTicket,
  listScopeOf,
  loadTicket,
  type Ticket,
  ticketId,
  ticketScope,
  WHOSE_RULES,
} from "./ticket.js";

const PAGE = 200;

/** Whose work on a list it is, in this process. Erasing the scope reaches its users' too. */
export function listOwner(scope: string, user: string | null | undefined): string {
  return user ? `${scope} ${ownerOf(user)}` : scope;
}

async function listAll(slots: SlotStore, filter: SlotFilter): Promise<StoredSlot[]> {
  const all: StoredSlot[] = [];
  for (;;) {
    const page = await slots.list(filter, { after: all.at(-1), limit: PAGE });
    all.push(...page);
    if (page.length < PAGE) return all;
  }
}

async function deleteThread(engine: Engine, store: Store, id: string): Promise<boolean> {
  const stored = await store.load(id);
  const existed = await store.delete(id);
  if (stored) forgetErased(engine, [stored.generation]);
  return existed;
}

/** Returns whether there was such a thread. */
export async function eraseThread(engine: Engine, store: Store, id: string): Promise<boolean> {
  const existed = await deleteThread(engine, store, id);
  const ticket = await loadTicket(store.slots, ticketId("thread", id));
  if (ticket) await eraseTickets(engine, store, [ticket]);
  return existed;
}

/** They are one user's. They go last, so that a second try finishes what a failure has left. */
export async function eraseTickets(engine: Engine, store: Store, tickets: Ticket[]): Promise<void> {
  const [ticket] = tickets;
  if (!ticket) return;
  const { slots } = store;
  const { scope, user } = ticket;
  const keys = tickets.map(({ activity }) => activity.key);
  const isDeleted = (key: string): boolean => keys.includes(key);
  const owners = [...keys, listOwner(listScopeOf(ticket), user)];
  const startedAt = Date.now();
  async function clean(slot: Slot): Promise<void> {
    await changeSlot(slot, ({ memory }) => withoutConversations(memory, isDeleted));
  }
  async function cleanResent(slotId: string): Promise<void> {
    const loaded = await slots.load(slotId);
    if (loaded) await clean(storedSlot(readRow(loaded), { slots, startedAt }));
  }

  for (const other of await listAll(slots, { scope, user: user ?? undefined })) {
    const { key, thread, chat } = activityOf(other);
    if (isDeleted(key)) continue;
    await changeTicket(slots, { id: other.id, startedAt, isActive: false }, (now) => now && withoutKey(now, isDeleted));
    const stored = thread === undefined ? undefined : await store.load(thread);
    if (stored) await clean(threadSlot(store, stored.id, stored, engine.settings));
    if (chat) await cleanResent(chat);
    owners.push(key, stored?.generation ?? chat ?? key);
  }
  for (const list of await listAll(slots, { scope: listScopeOf(ticket), user: user ?? undefined }))
    await cleanResent(list.id);
  for (const { id } of tickets) await slots.erase({ scope, id });
  forget(engine, owners);
}

function withoutKey(ticket: Ticket, isDeleted: (key: string) => boolean): Ticket {
  const { carried, legacy, resent } = ticket;
  return {
    ...ticket,
    carried: carried && withoutDeleted(carried, isDeleted),
    legacy: legacy && { ...legacy, notes: withoutDeleted(legacy.notes, isDeleted) },
    resent: resent && { ...resent, digest: resent.digest && withoutCarried(resent.digest, isDeleted) },
  };
}

/** With no `user`, all of the scope. Returns the number of threads, chats and lists' checkpoints that the store held. */
export async function eraseAll(engine: Engine, store: Store, scope: string, user?: string): Promise<number> {
  const { slots } = store;
  const tickets = { scope: ticketScope(scope), user };
  const owner = listOwner(ownerOf(scope), user);
  let count = 0;
  async function deleteThreads(listed: StoredSlot[]): Promise<void> {
    for (const { thread } of listed.map(activityOf)) if (thread && (await deleteThread(engine, store, thread))) count++;
  }

  forgetErased(engine, [owner]);
  // Only its ticket says whose a thread is, so the thread goes first. One may be opened meanwhile.
  await deleteThreads(await listAll(slots, tickets));
  const erased = await slots.erase(tickets);
  await deleteThreads(erased);
  const lists = await slots.erase({ scope: ownerOf(scope), user });
  const chats = user === undefined ? [] : await eraseChats(slots, { scope, user });
  // A turn that began during the wait may have read what has now gone.
  forgetErased(engine, [owner, ...chats.map(({ id }) => id), ...erased.map((slot) => activityOf(slot).key)]);
  return lists.reduce((sum, { state }) => sum + countCheckpoints(state), count + chats.length);
}

/** Erases them and the chats that they went on from. */
export async function eraseChats(slots: SlotStore, filter: SlotFilter): Promise<StoredSlot[]> {
  const erased = await slots.erase(filter);
  for (const { scope, activity } of erased) {
    const { parent }: ChatActivity = JSON.parse(activity);
    const held = parent && (await slots.load(parent.id));
    // One that has gone on is another conversation. One with no summary only notes who shares an opening.
    if (!held || JSON.parse(held.activity).head[1] !== parent.head) continue;
    if (held.user !== null || countCheckpoints(held.state)) erased.push(...(await slots.erase({ scope, id: held.id })));
  }
  return erased;
}

/** A user, a whole scope or one thread. A text is a scope. */
export type Erasure = { user: string; scope?: string } | { scope: string } | { thread: string } | string;

const WHAT = "erase takes { user }, { user, scope }, { scope } or { thread }, each with a text.";

export async function erase(engine: Engine, store: Store, target: Erasure): Promise<number> {
  if (typeof target === "string") {
    const count = await eraseAll(engine, store, target);
    if (count > 0 || !target || !(await store.load(target))) return count;
    const message = `A text names a scope, which was empty, and a thread has this id too. To delete it, pass { thread: ${JSON.stringify(target)} }.`;
    throw new SummarizerError("invalid_input", message, { setting: "scope" });
  }
  const given: { user?: string; scope?: string; thread?: string } = Object(target);
  const { user, scope, thread } = checkOptions(given, { ...WHOSE_RULES, thread: isText }, "erase");
  // A user that is undefined by mistake must not stand for the whole scope.
  const isClear = Object.hasOwn(given, "thread")
    ? thread && !user && !scope
    : Object.hasOwn(given, "user")
      ? user
      : scope !== undefined;
  if (!isClear) throw new SummarizerError("invalid_input", WHAT, { setting: "scope" });
  return thread ? Number(await eraseThread(engine, store, thread)) : eraseAll(engine, store, scope ?? "", user);
}
