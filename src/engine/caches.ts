import { Queues } from "../base/async.js";
import { Lru } from "../base/lru.js";
import { type Counter, type CountTokens, createCounter } from "../messages/counter.js";
import type { Checkpoint, Draft } from "../state/checkpoint.js";
import type { Store } from "../state/store.js";
import type { Answers } from "../summary/paid-answers.js";
import type { DraftJob } from "./drafts.js";
import { createListReader, type ListReader } from "./list-reader.js";

export interface Readers {
  counter: Counter;
  readList: ListReader;
  forgetLists(): void;
}

export interface StoreCaches {
  /** Checkpoints of conversations with no id, by owner and hash, as this process last saw them in the store. */
  checkpoints: Lru<{ keyPrefix: string; saved: Checkpoint | Draft }>;
  /** One queue for each thread, so that this process prepares a thread one call at a time. */
  threadQueues: Queues;
}

const CHECKPOINT_CHARACTERS = 16_000_000;
const MOST_DRAFTS = 2000;
const MOST_RUNS = 500;

/** What summarizers share, so that a server that makes one for each caller still has one bound on memory. */
export class SharedCaches {
  /** The keys of both start with the conversation's owner. */
  readonly drafts = new Lru<DraftJob>(MOST_DRAFTS);
  readonly answers = new Lru<Answers>(MOST_RUNS);
  /** The turns that are running now on conversations with no id. Erasing their owner marks them. */
  readonly running = new Set<{ owner: string; erased: boolean }>();
  #lastId = 0;
  readonly #readers = new WeakMap<CountTokens, Map<number, Readers>>();
  readonly #stores = new WeakMap<Store, StoreCaches>();

  newId(): number {
    return ++this.#lastId;
  }

  /** Stops and drops the summaries of this owner's that are not saved yet. */
  forgetWork(owner: string): void {
    for (const job of this.drafts.clear(`${owner} `)) job.stop();
    this.answers.clear(`${owner} `);
  }

  /** Summarizers that count alike get the same ones. */
  readers(countTokens: CountTokens, mediaTokens: number): Readers {
    const byMediaTokens = this.#readers.get(countTokens) ?? new Map<number, Readers>();
    this.#readers.set(countTokens, byMediaTokens);
    let readers = byMediaTokens.get(mediaTokens);
    if (!readers) {
      const counter = createCounter(countTokens, mediaTokens);
      readers = { counter, ...createListReader(counter) };
      byMediaTokens.set(mediaTokens, readers);
    }
    return readers;
  }

  forStore(store: Store): StoreCaches {
    let caches = this.#stores.get(store);
    if (!caches) {
      caches = { checkpoints: new Lru(CHECKPOINT_CHARACTERS), threadQueues: new Queues() };
      this.#stores.set(store, caches);
    }
    return caches;
  }
}
