import { SummarizerError } from "../base/errors.js";
import type { SlotStore } from "./slot-store.js";

/** A thread as its store holds it. Positions count from 0 and are never reused or renumbered. */
export interface StoredThread {
  id: string;
  /** Random, and new each time that the id is created, so that work begun before a delete cannot land after it. */
  generation: string;
  /** Goes up with each `commit`. Appends leave it alone. */
  revision: number;
  /** The number of messages ever appended, which is the next position. */
  length: number;
  /** The number of leading positions in the recall index. */
  indexed: number;
  /** The summarizer's state as JSON, or null before the first `commit`. */
  state: string | null;
  /** The time of the last append or commit, in milliseconds since 1970. */
  updatedAt: number;
}

export interface StoredMessage {
  position: number;
  json: string;
}

/** One message that holds a search term, and the term's weight in it. */
export type Posting = [position: number, weight: number];

/** Deletes the messages from `from` up to but not including `to`, except for `keep`. */
export interface Removal {
  from: number;
  to: number;
  keep: number[];
}

/**
 * Where conversations are kept. Each method is atomic, is durable once it resolves, and holds no lock afterwards.
 * Messages and state are opaque JSON text.
 *
 * `startedAt` is when the caller's work began, in milliseconds since 1970. A method that is given it rejects with
 * `thread_deleted`, and stores nothing, if the id was deleted at or after that time, even if it is in use again. That check and the
 * write are one atomic step, also for a thread that does not exist yet.
 */
export interface Store {
  load(id: string, startedAt?: number): Promise<StoredThread | undefined>;
  /** Creates the thread if need be. A `key` that this thread has seen stores nothing, and gets the first `length`. */
  append(
    id: string,
    messages: string[],
    key?: string,
    startedAt?: number,
  ): Promise<{ length: number; repeated: boolean }>;
  /** The messages that exist in these ranges (`from` up to but not including `to`), in order, each once. */
  read(id: string, ranges: [from: number, to: number][]): Promise<StoredMessage[]>;
  /**
   * Saves the state and makes the removal, together, if `generation` and `revision` still hold; else returns false.
   * A removal also empties the thread's recall index.
   */
  commit(thread: StoredThread, state: string, removal?: Removal): Promise<boolean>;
  /**
   * Adds the terms of the messages from position `thread.indexed` on, one map for each, if `generation` and `indexed`
   * still hold; else returns false.
   */
  index(thread: StoredThread, terms: Map<string, number>[]): Promise<boolean>;
  /** For each term, its newest `limit` postings below position `before`, newest first. */
  postings(id: string, terms: string[], before: number, limit: number): Promise<Posting[][]>;
  /** Threads whose id starts with the literal `prefix`, in order of code points, from the one past `after`. */
  list(options?: { prefix?: string; after?: string; limit?: number }): Promise<StoredThread[]>;
  /**
   * Removes all that is held for the thread, and returns whether there was one. Either way it notes the time, for
   * `startedAt`. Work that begins once it has resolved is accepted.
   */
  delete(id: string): Promise<boolean>;
  /** Conversations that a client keeps and resends: the server's chats, and lists that are prepared with a store. */
  slots: SlotStore;

  /** Removes the threads and slots last written before this time, and counts slots as `checkpoints`. It is atomic for each thread. */
  expire(before: number): Promise<{ threads: number; checkpoints: number }>;
  close(): Promise<void>;
}

export function threadDeleted(): SummarizerError {
  const message =
    "The thread was deleted after this call began, so nothing of it is kept. A new call starts it afresh.";
  return new SummarizerError("thread_deleted", message);
}
