import { Queues } from "../base/async.js";
import { Lru } from "../base/lru.js";
import { remembering } from "../base/remembering.js";
import { type Counter, type CountTokens, createCounter } from "../messages/counter.js";
import type { Store } from "../state/store.js";
import type { Answers } from "../summary/extend.js";
import type { DraftJob } from "./drafts.js";
import { createListReader, type ListReader } from "./list-reader.js";

export interface Readers {
  counter: Counter;
  readList: ListReader;
  forgetLists(): void;
}

const MOST_DRAFTS = 2000;
const MOST_RUNS = 500;
const MOST_HASHES = 20_000;

/** What summarizers share, so that a server that makes one for each caller still has one bound on memory. */
export class SharedCaches {
  /** The keys of both start with the conversation's owner. */
  readonly drafts = new Lru<DraftJob>(MOST_DRAFTS);
  readonly answers = new Lru<Answers>(MOST_RUNS);
  /** The `newId` at which each owner was last erased. */
  readonly erasures = new Lru<number>(MOST_HASHES);
  /** The records that were lately written into lists, by the hash of their text and of whose they were. */
  readonly records = new Lru<true>(MOST_HASHES);
  #lastId = 0;

  /** Summarizers that count alike get the same ones, by their `countTokens` and then their `mediaTokens`. */
  readonly readers = remembering(
    (countTokens: CountTokens) =>
      remembering((mediaTokens: number): Readers => {
        const counter = createCounter(countTokens, mediaTokens);
        return { counter, ...createListReader(counter) };
      }),
    new WeakMap(),
  );
  /** One queue for each thread, so that this process prepares a thread one call at a time. */
  readonly threadQueues = remembering((_: Store) => new Queues(), new WeakMap());

  newId(): number {
    return ++this.#lastId;
  }

  /** Stops and drops the summaries of this owner's that are not saved yet. */
  forgetWork(owner: string): void {
    for (const job of this.drafts.clear(`${owner} `)) job.stop();
    this.answers.clear(`${owner} `);
  }
}
