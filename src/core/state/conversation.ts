import type { Log } from "../base/events.js";
import type { Format } from "../messages/formats/format.js";
import type { Item } from "../messages/item.js";
import type { ResultMark } from "../messages/results.js";
import type { Checkpoint, Draft } from "./checkpoint.js";
import type { Note } from "./ledger.js";
import type { Posting } from "./store.js";

/** What a conversation has from its user's earlier ones. */
export interface Earlier {
  /** Stands for this conversation. */
  key: string;
  /** The notes that it opens with. They are chosen once, within so many tokens, which may take a call to the model. */
  notes(work: { tokens: number; log: Log; signal: AbortSignal | undefined }): Promise<Note[]>;
  isDeleted(key: string): boolean;
}

/** A conversation as one turn sees it, whether the caller holds it or a store does. */
export interface Conversation {
  /** Whose it is: a scope, a chat or a thread. Work on it is erased by this name, and never serves another owner. */
  owner: string;
  /** The system messages that open it. Positions and `length` leave them out. */
  system: Item[];
  length: number;
  /** The first format that its messages gave away, if that is known without reading them. */
  format: Format | undefined;
  /** The newest checkpoint that matches, and a draft that goes beyond it. */
  checkpoint: Checkpoint | undefined;
  draft: Draft | undefined;
  /** The cache mark on a record that the host carried forward. */
  recordMark?: object | undefined;
  pins: string[];
  removed: string[];
  /** Absent unless users are remembered. */
  earlier?: Earlier | undefined;
  /** Whether summarized messages are gone, so that the checkpoint cannot be done without. */
  replaced: boolean;
  /** The messages in these ranges (`from` up to but not including `to`), in order. */
  read(ranges: [from: number, to: number][]): Promise<Item[]>;
  /** Stands for the first `count` messages, and for no others. */
  hash(count: number): string;
  /** All that work on them is made of, where that is more than `hash` binds. Work is shared only where it is the same. */
  exact?(count: number): string;
  postings(terms: string[], before: number, limit: number): Promise<Posting[][]>;
  /** Keeps a summary that was written in the background, where there is a store to keep it in. */
  saveDraft?(draft: Draft): Promise<void>;
}

/** A list of messages that the caller holds, read. Ask for hashes in rising order: each starts from the nearest below. */
export interface MessageList {
  length: number;
  /** The first format that a message gave away. */
  format: Format | undefined;
  slice(from: number, to: number): Item[];
  /** Binds the words, calls and results of the first `count` messages. */
  hash(count: number): string;
  /** The same, whatever their tool results say. */
  outline(count: number): string;
  /** Binds their files and times too: all that another conversation must have in common with them to share work. */
  exact(count: number): string;
  /** What is kept of their results and attachments, to know them again. */
  marks(count: number): ResultMark[];
  /** Whether a cut there, made when the list had `lengthThen` messages, still leaves whole exchanges after it. */
  canCutAt(position: number, lengthThen: number | undefined): boolean;
  postings(terms: string[], before: number, limit: number): Posting[][];
}

/** A beginning of a conversation: its number of messages, and their hash. */
export type Beginning = [length: number, hash: string];
