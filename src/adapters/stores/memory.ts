import { Postings } from "../../core/recall/postings.js";
import { type Store, type StoredThread, threadDeleted } from "../../core/state/store.js";
import { MemoryMessages } from "./memory-messages.js";
import { MemorySlots } from "./memory-slots.js";
import { MemoryTombstones } from "./memory-tombstones.js";
import { byCodePoint, disjoint, nextMillisecond } from "./shared.js";
import { threadKey } from "./tombstone-keys.js";

interface Thread {
  header: StoredThread;
  messages: MemoryMessages;
  /** The length that each idempotency key was answered with. */
  keys: Map<string, number>;
  terms: Postings;
}

/** Keeps conversations in this process, until it ends. */
export function memoryStore(): Store {
  const threads = new Map<string, Thread>();
  const slots = new MemorySlots();
  const tombstones = new MemoryTombstones();

  function find(id: string, startedAt: number | undefined): Thread | undefined {
    if (startedAt !== undefined && tombstones.hasSince([threadKey(id)], startedAt)) throw threadDeleted();
    return threads.get(id);
  }

  return {
    async load(id, startedAt) {
      const thread = find(id, startedAt);
      return thread && { ...thread.header };
    },

    async append(id, messages, key, startedAt) {
      const thread = find(id, startedAt) ?? newThread(id);
      threads.set(id, thread);
      const first = key === undefined ? undefined : thread.keys.get(key);
      if (first !== undefined) return { length: first, repeated: true };
      const { header } = thread;
      for (const json of messages) thread.messages.add({ position: header.length++, json });
      header.updatedAt = Date.now();
      if (key !== undefined) thread.keys.set(key, header.length);
      return { length: header.length, repeated: false };
    },

    async read(id, ranges) {
      return disjoint(ranges).flatMap(([from, to]) => threads.get(id)?.messages.read(from, to) ?? []);
    },

    async commit({ id, generation, revision }, state, removal) {
      const thread = threads.get(id);
      if (thread?.header.generation !== generation || thread.header.revision !== revision) return false;
      Object.assign(thread.header, { state, revision: revision + 1, updatedAt: Date.now() });
      if (removal) {
        const { from, to, keep } = removal;
        const kept = keep.map((position): [number, number] => [position, position + 1]);
        const all = thread.messages;
        thread.messages = new MemoryMessages();
        for (const range of disjoint([[0, from], ...kept, [to, thread.header.length]])) {
          for (const message of all.read(...range)) thread.messages.add(message);
        }
        thread.terms = new Postings();
        thread.header.indexed = 0;
      }
      return true;
    },

    async index({ id, generation, indexed }, terms) {
      const thread = threads.get(id);
      if (thread?.header.generation !== generation || thread.header.indexed !== indexed) return false;
      for (const weights of terms) thread.terms.add(thread.header.indexed++, weights);
      return true;
    },

    async postings(id, terms, before, limit) {
      return (threads.get(id)?.terms ?? new Postings()).find(terms, before, limit);
    },

    async list({ prefix = "", after, limit } = {}) {
      return [...threads.values()]
        .filter(({ header: { id } }) => id.startsWith(prefix) && (after === undefined || byCodePoint(id, after) > 0))
        .sort((a, b) => byCodePoint(a.header.id, b.header.id))
        .slice(0, limit)
        .map(({ header }) => ({ ...header }));
    },

    async delete(id) {
      const existed = threads.delete(id);
      tombstones.add([threadKey(id)]);
      await nextMillisecond();
      return existed;
    },

    slots,

    async expire(before) {
      tombstones.expire(before);
      const old = [...threads].filter(([, { header }]) => header.updatedAt < before);
      for (const [id] of old) threads.delete(id);
      return { threads: old.length, checkpoints: slots.expire(before) };
    },

    async close() {},
  };
}

function newThread(id: string): Thread {
  const header = { id, generation: crypto.randomUUID(), revision: 0, length: 0, indexed: 0, state: null, updatedAt: 0 };
  return { header, messages: new MemoryMessages(), keys: new Map(), terms: new Postings() };
}
