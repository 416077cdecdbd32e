import type { Column, GivenRole, ReadOptions } from "./conversation.js";
import type { Locator, Problem } from "./problem.js";
import type { ProblemCode } from "./problem-texts.js";

/** A message whose role depends on who its speaker is. */
export interface Spoken {
  message: { role?: unknown; content?: unknown };
  name: string;
  place: Locator;
  /** The role that the file itself gives. */
  role?: GivenRole | undefined;
  /** It is a transcript's `Label:`, which may not be a speaker. */
  mayBeText?: boolean;
  /** The name reads as a sentence, so the line may be an app's notice that holds a colon. */
  mayBeNotice?: boolean;
}

/** What a file says of one message's time. */
export interface Stamp {
  message: object;
  /** One for each time column. */
  texts: string[];
  place: Locator;
}

/** What a reader gathers beside the messages. Roles and dates are settled at the end, as they need the whole file. */
export interface Reading {
  options: ReadOptions;
  /** The app whose export the file is. */
  app?: string;
  spoken: Spoken[];
  stamps: Stamp[];
  /** The headings or keys that columns can be picked from, and those that were. */
  headings: string[];
  columns: Partial<Record<Column, string | undefined>>;
  /** The rows of a table or a list, which are searched for a conversation column if the file gives no ids. */
  ungrouped?: { headings: string[]; rows: { message: { role?: unknown }; cells: string[] }[] };
  notices: Problem[];
}

export function startReading(options: ReadOptions): Reading {
  return { options, spoken: [], stamps: [], headings: [], columns: {}, notices: [] };
}

/** Gives a message the time that an app wrote for it, if there is one. */
export function stamp<Message extends object>(
  reading: Reading,
  message: Message,
  time: unknown,
  place: Locator,
): Message {
  if (time && (typeof time === "string" || typeof time === "number"))
    reading.stamps.push({ message, texts: [String(time)], place });
  return message;
}

/** Counts what is left out of the conversation. One notice gives the count, and the place of the first. */
export function leaveOut(reading: Reading, code: ProblemCode, count: number, more: () => Partial<Problem>): void {
  if (count <= 0) return;
  const notice = reading.notices.find((known) => known.code === code);
  if (notice) notice.values = [String(Number(notice.values[0]) + count)];
  else reading.notices.push({ code, values: [String(count)], ...more() });
}
