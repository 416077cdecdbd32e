import {
  type Posting,
  type Store,
  type StoredMessage,
  type StoredThread,
  threadDeleted,
} from "../../core/state/store.js";
import { MemorySlots } from "./memory-slots.js";
import { MemoryTombstones } from "./memory-tombstones.js";
import { byCodePoint, disjoint, nextMillisecond } from "./shared.js";
import { threadKey } from "./tombstone-keys.js";

interface Thread {
  header: StoredThread;
  /** In order of position. */
  messages: StoredMessage[];
  /** The length that each idempotency key was answered with. */
  keys: Map<string, number>;
  /** Each term's postings, in order of position. A pair for each would take five times the memory. */
  terms: Map<string, { positions: number[]; weights: number[] }>;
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
      for (const json of messages) thread.messages.push({ position: header.length++, json });
      header.updatedAt = Date.now();
      if (key !== undefined) thread.keys.set(key, header.length);
      return { length: header.length, repeated: false };
    },

    async read(id, ranges) {
      const messages = threads.get(id)?.messages ?? [];
      const indexOf = (position: number) => countWhile(messages, (message) => message.position < position);
      const found = disjoint(ranges).flatMap(([from, to]) => messages.slice(indexOf(from), indexOf(to)));
      return found.map((message) => ({ ...message }));
    },

    async commit({ id, generation, revision }, state, removal) {
      const thread = threads.get(id);
      if (thread?.header.generation !== generation || thread.header.revision !== revision) return false;
      Object.assign(thread.header, { state, revision: revision + 1, updatedAt: Date.now() });
      if (removal) {
        const { from, to } = removal;
        const keep = new Set(removal.keep);
        thread.messages = thread.messages.filter(
          ({ position }) => position < from || position >= to || keep.has(position),
        );
        thread.terms.clear();
        thread.header.indexed = 0;
      }
      return true;
    },

    async index({ id, generation, indexed }, terms) {
      const thread = threads.get(id);
      if (thread?.header.generation !== generation || thread.header.indexed !== indexed) return false;
      for (const weights of terms) {
        const position = thread.header.indexed++;
        for (const [term, weight] of weights) {
          const postings = thread.terms.get(term) ?? { positions: [], weights: [] };
          thread.terms.set(term, postings);
          postings.positions.push(position);
          postings.weights.push(weight);
        }
      }
      return true;
    },

    async postings(id, terms, before, limit) {
      return terms.map((term) => {
        const { positions = [], weights = [] } = threads.get(id)?.terms.get(term) ?? {};
        const end = countWhile(positions, (position) => position < before);
        const newest = positions.slice(Math.max(0, end - limit), end).reverse();
        return newest.map((position, age): Posting => [position, weights[end - 1 - age] as number]);
      });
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
  return { header, messages: [], keys: new Map(), terms: new Map() };
}

/** The number of leading items that pass, by binary search: none that passes may follow one that fails. */
function countWhile<Item>(items: Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
