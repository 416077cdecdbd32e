import type { Format } from "../messages/formats/format.js";
import type { Item } from "../messages/item.js";
import type { ResultMark } from "../messages/results.js";
import type { Posting } from "./store.js";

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
