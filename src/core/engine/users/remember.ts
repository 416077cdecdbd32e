// Opens a user's new conversation with the notes of their earlier ones.
import { chooseEarlier, type Legacy, linesAsNotes, withoutDeleted } from "../../facts/earlier.js";
import { removalKey } from "../../facts/remove.js";
import { writeText } from "../../facts/write-quotes.js";
import { clipAtSentence } from "../../messages/clip.js";
import { tokensOf } from "../../messages/item.js";
import { correctionsKeyOf } from "../../plan/view.js";
import { type Digest, emptyDigest, hasBacklog } from "../../state/checkpoint.js";
import type { Conversation, Earlier, MessageList } from "../../state/conversation.js";
import type { Note } from "../../state/ledger.js";
import type { StoredSlot } from "../../state/slot-store.js";
import type { Store } from "../../state/store.js";
import type { Task } from "../../summary/caller.js";
import { type Told, tell } from "../brief.js";
import type { Engine } from "../engine.js";
import { forget } from "../forget.js";
import { openThread } from "../stored/open-thread.js";
import { isForerunner, resentConversation } from "./resent.js";
import { activityOf, changeTicket, loadTicket, MOST_LISTED, saveTicket, type Ticket } from "./ticket.js";

export interface Place {
  engine: Engine;
  store: Store;
  startedAt: number;
}

/** How many earlier conversations are looked at. */
const MOST_REMEMBERED = 20;
/** In tokens, for the line that says what a conversation was about, where notes say the rest. */
const SUBJECT_TOKENS = 60;
/** The part of the summary model's window that a conversation's last messages may take, so that one call reads them. */
const ONE_CALL = 0.4;

export function listTickets({ slots }: Store, { scope, user }: Pick<Ticket, "scope" | "user">): Promise<StoredSlot[]> {
  return slots.list({ scope, user: user ?? undefined }, { limit: MOST_LISTED });
}

/** `list` is given for a conversation with no name, which may have had another ticket before. */
export async function earlierOf(
  ticket: Ticket | undefined,
  place: Place,
  list?: MessageList,
): Promise<Earlier | undefined> {
  const { engine, store, startedAt } = place;
  if (!ticket || !engine.settings.rememberUsers) return undefined;
  const listed = await listTickets(store, ticket);
  const keys = new Set(listed.map((slot) => activityOf(slot).key));
  const isDeleted = (key: string): boolean => listed.length < MOST_LISTED && !keys.has(key);
  const others = listed.filter((slot) => slot.id !== ticket.id);
  let { carried } = ticket;

  async function choose(tokens: number, task: Task): Promise<Note[]> {
    const forerunner = list && others.find((slot) => isForerunner(activityOf(slot), list));
    if (forerunner) return (await loadTicket(store.slots, forerunner.id))?.carried ?? [];
    const legacies = await readLegacies(others.slice(0, MOST_REMEMBERED), place, task);
    task.signal?.throwIfAborted();
    return chooseEarlier(legacies, tokens, engine.counter.text);
  }

  async function notes({ tokens, ...task }: Task & { tokens: number }): Promise<Note[]> {
    if (!carried) {
      const chosen = await choose(tokens, task);
      // The model took a while, and one of them may have been deleted meanwhile.
      const left = new Set((await listTickets(store, ticket as Ticket)).map((slot) => activityOf(slot).key));
      const kept = withoutDeleted(chosen, (key) => listed.length < MOST_LISTED && !left.has(key));
      const write = { id: (ticket as Ticket).id, startedAt, isActive: false };
      const saved = await changeTicket(store.slots, write, (now) =>
        !now || now.carried ? now : { ...now, carried: kept },
      );
      carried = saved?.carried ?? [];
    }
    return withoutDeleted(carried, isDeleted);
  }
  return { key: ticket.activity.key, notes, isDeleted };
}

/** The model reads the newest conversation that has gone on since it was last read. For any others, quotes stand in. */
async function readLegacies(listed: StoredSlot[], { engine, store, startedAt }: Place, task: Task): Promise<Legacy[]> {
  const legacies: Legacy[] = [];
  let mayCall = true;
  for (const { id } of listed) {
    const ticket = await loadTicket(store.slots, id);
    if (!ticket) continue;
    const { thread } = ticket.activity;
    const conversation = thread
      ? (await openThread(engine, store, thread)).conversation
      : resentConversation(ticket, engine.counter);
    const start = conversation.checkpoint?.digest ?? ticket.resent?.digest;
    const of = JSON.stringify([
      thread && conversation.hash(conversation.length),
      correctionsKeyOf(conversation),
      start?.edition,
    ]);
    if (ticket.legacy?.of === of) {
      legacies.push(ticket.legacy);
      continue;
    }
    const readFrom: number = mayCall
      ? await startOfLastCall(conversation, start?.firstUnread ?? 0, engine)
      : conversation.length;
    const isRead = readFrom < conversation.length;
    const told = await tell(start ?? emptyDigest(), { ...task, engine, conversation, readFrom });
    const legacy = { ...legacyOf(told, { ticket, conversation, start }, engine), of };
    legacies.push(legacy);
    mayCall &&= !isRead;
    if (!isRead || hasBacklog(told.digest)) continue;
    const saved = await saveTicket(store.slots, { ...ticket, legacy }, { startedAt, isActive: false });
    if (saved === "erased") forget(engine, [conversation.owner]);
  }
  return legacies;
}

async function startOfLastCall(conversation: Conversation, from: number, { settings }: Engine): Promise<number> {
  const unread = await conversation.read([[from, conversation.length]]);
  let excess = tokensOf(unread) - settings.summaryContextWindow * ONE_CALL;
  for (const { position, tokens } of unread) {
    if (excess <= 0) return position;
    excess -= tokens;
  }
  return conversation.length;
}

function legacyOf(
  { digest, facts }: Told,
  { ticket, conversation, start }: { ticket: Ticket; conversation: Conversation; start: Digest | undefined },
  { counter, dayOf, writer }: Engine,
): Legacy {
  const { notes: known, pinned } = digest.ledger;
  const lines = linesAsNotes(facts).map((line) => known.find(({ text }) => text === line.text) ?? line);
  const hasNotes = known.some(({ isEarlier }) => !isEarlier);
  // With no model, the summary is only more quotes.
  const summary = writer ? digest.summary : "";
  const subject = hasNotes ? clipAtSentence(summary, SUBJECT_TOKENS, counter.text) : summary;
  const firm = [subject, ...conversation.pins, ...pinned].filter(Boolean);
  const opened = lines.find(({ day }) => day)?.day ?? dayOf(new Date(ticket.activity.openedAt).toISOString());
  const notes = [...firm.map((text): Note => ({ text: writeText(text), isFirm: true, sources: [] })), ...lines].map(
    (note) => ({ ...note, day: note.day ?? opened, from: [...(note.from ?? []), ticket.activity.key] }),
  );
  const dropped = start ? (ticket.carried ?? []).filter((old) => !known.some(({ text }) => text === old.text)) : [];
  return {
    notes,
    openedAt: ticket.activity.openedAt,
    removed: [...conversation.removed, ...dropped.map(({ text }) => removalKey(text))],
  };
}
