import { SummarizerError } from "../../base/errors.js";
import { checkOptions, isText } from "../../base/options.js";
import { encodeMessage } from "../../messages/formats/codec.js";
import { checkShape, readEntry, tokensOf } from "../../messages/item.js";
import { dropCitations, withOrphansAsText } from "../../messages/references.js";
import { withRepeats } from "../../plan/repeats.js";
import { type SearchOptions, type SearchResult, searchConversation } from "../../recall/query.js";
import { type Store, threadDeleted } from "../../state/store.js";
import type { Memory } from "../../state/stored.js";
import { BRIEF_RULES, type Brief, type BriefOptions, brief } from "../brief.js";
import { markOfRecord } from "../candidate.js";
import { type Correction, correctMemory } from "../correct.js";
import type { Engine } from "../engine.js";
import { forgettingIfErased } from "../forget.js";
import { TURN_RULES, type TurnOptions } from "../options.js";
import { replacedHistory } from "../replace.js";
import { changeSlot, type Opened, retrying, type Slot, takeTurn } from "../slot.js";
import { openThread } from "../stored/open-thread.js";
import { threadSlot } from "../stored/thread-slot.js";
import { tracePrepare } from "../trace.js";
import { type Outcome, type Sendable, sendable } from "../turn.js";
import { eraseThread } from "../users/erase.js";
import { earlierOf } from "../users/remember.js";
import {
  changeTicket,
  checkOwner,
  loadTicket,
  openTicket,
  type Ticket,
  ticketId,
  type Whose,
} from "../users/ticket.js";

/** A client's message types are interfaces, which TypeScript does not let pass for a type that allows any field. */
type Accepted<Message> = Message | (string extends keyof Message ? { role: string } : never);

/** A conversation that a store keeps. */
export interface Thread<Message> {
  readonly id: string;
  /** Stores all of the messages or none. Once it resolves, they survive a crash. */
  append(...messages: Accepted<Message>[]): Promise<void>;
  /** The same for a list of any length. A retry with the same `key` is stored once. */
  appendAll(
    messages: readonly Accepted<Message>[],
    options?: { key?: string },
  ): Promise<{ length: number; repeated: boolean }>;
  /** What to send to the model now. It reads the checkpoint and the recent messages, not the whole history. */
  prepare(options?: TurnOptions): Promise<Sendable<Message>>;
  /** All that is stored: the whole conversation, or its replacement under `outputMessagesKey: "messages"`. */
  history(): Promise<Message[]>;
  /** For a person who takes over: the whole conversation, up to its last message. The agent's window does not change. */
  brief(options?: BriefOptions): Promise<Brief>;
  search(query: string, options?: SearchOptions): Promise<SearchResult>;
  /** Sends a fact on every turn from now on. */
  pin(text: string): Promise<void>;
  unpin(text: string): Promise<void>;
  /** Replaces the summary, or takes lines out of the record for good. No model is called. */
  correct(correction: Correction): Promise<void>;
  /**
   * Deletes its messages, summaries, facts and index, and what later conversations carried from it.
   * Returns whether there were any. An append or a correction that
   * began before it rejects with `thread_deleted`, or is deleted with the rest.
   */
  clear(): Promise<boolean>;
  /** @internal The same thread, whose writes count as begun at this time and not when they are called. */
  since(startedAt: number): Thread<Message>;
}

const LONGEST_ID = 512;

export interface ThreadOptions extends Whose {
  store?: Store;
}

export function createThread<Message>(
  engine: Engine,
  id: string,
  given: ThreadOptions,
  since?: number,
): Thread<Message> {
  const { store = engine.memory, user, scope } = given;
  if (typeof id !== "string" || !id || id.length > LONGEST_ID || /[\0\p{Surrogate}]/u.test(id)) {
    const message = `A thread id must be a text of 1 to ${LONGEST_ID} characters, with no NUL and no half of an emoji.`;
    throw new SummarizerError("invalid_input", message, { setting: "id" });
  }
  const queues = engine.shared.threadQueues(store);

  async function ownTicket(): Promise<Ticket | undefined> {
    const ticket = await loadTicket(store.slots, ticketId("thread", id));
    if (user || scope) checkOwner(ticket, { user, scope });
    return ticket;
  }

  /** A thread stays its first user's, whether or not a later call names them. */
  async function claim(startedAt: number): Promise<Ticket | undefined> {
    if (!user) return ownTicket();
    const ticket = await openTicket(
      store.slots,
      { id: ticketId("thread", id), user, scope, startedAt },
      { thread: id },
    );
    if (!ticket) throw threadDeleted();
    return ticket;
  }

  /** Before each write, so that an erasure finds the thread, and its ticket expires no sooner than it does. */
  async function renew(startedAt: number): Promise<void> {
    const ticket = await claim(startedAt);
    if (!ticket) return;
    const renewed = await changeTicket(
      store.slots,
      { id: ticket.id, startedAt, isActive: true },
      (now) => now && { ...now },
    );
    if (!renewed) throw threadDeleted();
  }

  /** If the thread is cleared while `work` reads it, what that has put in the caches goes afterwards. */
  function reading<Value>(work: (open: () => Promise<Opened>) => Promise<Value>): Promise<Value> {
    let owner = "";
    async function open(): Promise<Opened> {
      if (user || scope) await ownTicket();
      const opened = await openThread(engine, store, id);
      owner ||= opened.conversation.owner;
      return opened;
    }
    const run = () => work(open);
    return forgettingIfErased(engine, () => owner, run);
  }

  const appendAll: Thread<Message>["appendAll"] = async (messages, options = {}) => {
    const startedAt = since ?? Date.now();
    const { key } = checkOptions(options, { key: isText }, "appendAll");
    if (!Array.isArray(messages)) throw new SummarizerError("invalid_message", "appendAll takes a list of messages.");
    const entries = messages.map((message: unknown, index) => {
      checkShape(message, index);
      return readEntry(message, index).entry;
    });
    // Where some messages have times of their own, the batch may be an import, and today would be wrong for the rest.
    const now = entries.some(({ time }) => time) ? undefined : new Date().toISOString();
    const encoded = messages.map((message) => encodeMessage(message as object, now));
    await renew(startedAt);
    return store.append(id, encoded, key, startedAt);
  };

  async function correct(correction: Correction): Promise<void> {
    const startedAt = since ?? Date.now();
    async function apply(): Promise<true | undefined> {
      const stored = await store.load(id, startedAt);
      const slot = threadSlot(store, id, stored, engine.settings);
      const system = stored && correction?.pin ? (await openThread(engine, store, id)).conversation.system : [];
      const change = ({ memory }: Slot): Memory => correctMemory(memory, correction, engine, tokensOf(system));
      if (stored) return (await changeSlot(slot, change)) || undefined;
      // A correction that is refused makes no thread.
      change(slot);
      return void (await store.append(id, [], undefined, startedAt));
    }
    await queues.run(id, () => renew(startedAt).then(() => retrying(apply)));
  }

  return {
    id,
    appendAll,
    append: async (...messages) => void (await appendAll(messages)),

    async prepare(given = {}) {
      const options = checkOptions(given, TURN_RULES, "prepare");
      const startedAt = since ?? Date.now();
      async function withEarlier(opened: Opened): Promise<Opened> {
        const needsTicket = opened.conversation.owner && (user || engine.settings.rememberUsers);
        const earlier = needsTicket ? await earlierOf(await claim(startedAt), { engine, store, startedAt }) : undefined;
        return { ...opened, conversation: { ...opened.conversation, earlier } };
      }
      const turn = async (): Promise<Outcome> =>
        (await reading((open) => takeTurn(engine, () => open().then(withEarlier), options))).outcome;
      return sendable(await tracePrepare(id, () => queues.run(id, turn, options.signal)));
    },

    history: () =>
      reading((open) =>
        retrying(async () => {
          const opened = await open();
          const history = await readHistory(opened, engine);
          return (await opened.slot.commit(opened.slot.memory)) ? (history as Message[]) : undefined;
        }),
      ),

    async brief(given = {}) {
      const options = checkOptions(given, BRIEF_RULES, "brief");
      return reading(async (open) => brief(engine, (await open()).conversation, options));
    },

    search: (query, options = {}) =>
      reading(async (open) => searchConversation(engine, (await open()).conversation, query, options)),

    correct,
    pin: (text) => correct({ pin: [text] }),
    unpin: (text) => correct({ unpin: [text] }),

    async clear() {
      if (user || scope) await ownTicket();
      return eraseThread(engine, store, id);
    },

    since: (startedAt) => createThread(engine, id, given, startedAt),
  };
}

async function readHistory({ slot: { memory }, conversation }: Opened, engine: Engine): Promise<object[]> {
  const { system, checkpoint, length } = conversation;
  const removed = memory.thread?.removed ?? 0;
  const items = await conversation.read([[0, length]]);
  if (!checkpoint || removed === 0) return [...system, ...items].map(({ message }) => message);
  const tail = items.filter(({ position }) => position >= removed);
  const earlier = items.filter(({ position }) => position < removed);
  const { digest, view } = checkpoint;
  const { counter, settings } = engine;
  const repeats = memory.thread?.kept ?? view.repeats;
  const kept = withOrphansAsText(withRepeats({ repeats, earlier, tail }, counter), counter);
  const cacheMark = markOfRecord({ digest, earlier }, view, conversation);
  const cited = digest.held.hadSource ? dropCitations(kept, view.fixedAt, counter) : kept;
  return replacedHistory({ checkpoint, system, items: cited, role: settings.summaryRole, cacheMark }, engine);
}
