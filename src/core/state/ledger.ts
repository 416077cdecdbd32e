/**
 * What code has kept of the summarized messages. It holds more than the record shows, since what matters changes as the
 * conversation goes on. Messages are numbered from 1, in the order in which they were added.
 */
export interface Ledger {
  /** How many messages have been added, and how many times the speaker has changed. */
  messages: number;
  turns: number;
  /** Who spoke last, and the day of the last message. */
  speaker?: string;
  day?: string;
  /** Each list is oldest first. */
  notes: Note[];
  quotes: Quote[];
  lookups: Lookup[];
  values: Value[];
  /** The messages that `facts.pin` chose. */
  pinned: string[];
  /** Only under the agent preset. */
  requests?: UserMessage[] | undefined;
  files?: UsedFile[] | undefined;
  /** Whether values that were said or used were dropped to keep it small. */
  overflowed?: boolean;
  /** The `key` of the conversation whose earlier notes it was given. */
  openedFor?: string;
}

/** A line that the summary model wrote. It stays word for word until it is dropped. */
export interface Note {
  text: string;
  day?: string | undefined;
  /** A standing request, constraint, promise or identifier, which is the last to go. */
  isFirm?: boolean;
  /** The tool that it speaks for, if nobody said it. */
  tool?: string;
  /** The sentences that it was written from, by their `removalKey`. */
  sources: string[];
  /** Whether it was carried over from an earlier conversation of the user's. */
  isEarlier?: boolean;
  /** The keys of the earlier conversations that it tells of. It goes when any of them is deleted. */
  from?: string[];
}

/** A whole sentence of the user's or the assistant's, from a stretch that the notes do not stand for. */
export interface Quote {
  /** Its message's number, and its own within that message, from 1. */
  message: number;
  sentence: number;
  turn: number;
  /** `user` or `assistant`, with the message's name in brackets if it has one. */
  speaker: string;
  text: string;
  day?: string;
  /** The sentences without which it could mislead, by `idOf`. If one of them is gone, it goes too. */
  needs: string[];
  /** Likewise, the later sentences about the same thing, each with how alike the two are. */
  later: [id: string, likeness: number][];
  /** How likely it is to be wanted again, as against the other quotes, and its size. */
  worth: number;
  tokens: number;
}

/** A tool's result. */
export interface Lookup {
  message: number;
  day?: string;
  /** The tool, what it was asked about, and any status that it gave. */
  heading: string;
  /** The identifier that it is about, if it has one. */
  subject?: string;
  /** What it says of how the call went, for a heading that stands without its rows. All of it, if it is small. */
  outcome?: string;
  failed?: boolean;
  /** Whether its arguments say more than what to look up, so that the call is likely to have done something. */
  isAction?: boolean;
  /** A hash of the call, to know it when it is made again. */
  call: string;
  tables: KeptTable[];
}

export interface KeptTable {
  /** Its key in the result. Empty for the result's own fields. */
  name: string;
  columns: string[];
  /** The columns that say the same in every row of the result, as `name value`. */
  shared: string[];
  rows: Row[];
  /** How many rows the result had. */
  total: number;
}

export interface Row {
  cells: string[];
  /** The columns whose cell the user or the assistant has mentioned, or passed to a tool. */
  mentioned: number[];
}

/** An identifier, address or other value that means something with no sentence around it. */
export interface Value {
  text: string;
  /** Its key, or the word before it. */
  label: string;
  /** A speaker, or a tool with what it was asked about. */
  source: string;
  /** The last message that held it. */
  message: number;
  worth: number;
  /** The sentence that it was first said in, if no tool has given it. */
  quote?: string;
}

/** A whole message of the user's. */
export interface UserMessage {
  /** Its place among the user's messages, from 1, and its number among all. */
  number: number;
  message: number;
  speaker: string;
  text: string;
  day?: string;
  /** Those of its line in the record. */
  tokens: number;
}

export interface UsedFile {
  /** The tool's name, with what it was asked to do and any status. */
  tool: string;
  path: string;
  /** Whether the call looks as if it changed the file. */
  changes?: boolean;
}

export function emptyLedger(): Ledger {
  return {
    messages: 0,
    turns: 0,
    notes: [],
    quotes: [],
    lookups: [],
    values: [],
    pinned: [],
  };
}

export function idOf({ message, sentence }: Pick<Quote, "message" | "sentence">): string {
  return `${message}.${sentence}`;
}
