import { messageOf, SummarizerError } from "../base/errors.js";
import { fieldsOf } from "../base/fields.js";
import { type DayOf, timeOf } from "../base/time.js";
import type { Counter } from "./counter.js";
import { defaultFormat, formatOf } from "./formats/detect.js";
import type { Entry, Format } from "./formats/format.js";

export const MAX_MESSAGE_CHARACTERS = 8_000_000;
export const MAX_NESTING = 100;

/** What we know of a message's content. Messages with the same content may share one. */
export interface Reading {
  entry: Entry;
  /** Absent when the message is valid in several formats. */
  format: Format | undefined;
  tokens: number;
}

/** A caller's message. `position` counts from the first message after the system prompt. */
export interface Item extends Reading {
  message: object;
  position: number;
}

function refuse(index: number, reason: string, cause?: unknown): SummarizerError {
  return new SummarizerError("invalid_message", `Message ${index} is not valid: ${reason}`, { cause });
}

/** Refuses what is not an object, or is nested too deeply to walk. Call it before anything else looks inside. */
export function checkShape(message: unknown, index: number): asserts message is object {
  if (typeof message !== "object" || message === null || Array.isArray(message)) {
    throw refuse(index, 'it must be an object such as { role: "user", content: "Hello" }.');
  }
  const check = (value: object, depth: number): void => {
    if (depth > MAX_NESTING) throw refuse(index, `it contains itself or is nested over ${MAX_NESTING} levels deep.`);
    if (ArrayBuffer.isView(value)) return;
    for (const child of Object.values(value)) if (typeof child === "object" && child) check(child, depth + 1);
  };
  check(message, 1);
}

/** `index` is the message's place in the caller's list, for errors. */
export function readEntry(message: object, index: number): Omit<Reading, "tokens"> {
  let format: Format | undefined;
  let entry: Entry;
  try {
    format = formatOf(message);
    entry = (format ?? defaultFormat).read(message);
  } catch (cause) {
    throw refuse(index, messageOf(cause), cause);
  }
  const time = timeOf(fieldsOf(message));
  if (time) entry.time = time;
  const characters = charactersOf(entry);
  if (characters > MAX_MESSAGE_CHARACTERS) {
    throw new SummarizerError(
      "message_too_large",
      `Message ${index} has ${characters} characters of text, and the limit is ${MAX_MESSAGE_CHARACTERS}. ` +
        "Store the content elsewhere and send a part of it, or a reference.",
    );
  }
  return { entry, format };
}

export function readItem(message: object, position: number, counter: Counter, index = position): Item {
  const { entry, format } = readEntry(message, index);
  return { entry, format, tokens: counter.entry(entry), message, position };
}

/** For a message that was accepted before. An earlier release stored shapes that are now refused, and they still open. */
export function rereadEntry(message: object, index: number): Omit<Reading, "tokens"> {
  try {
    return readEntry(message, index);
  } catch (refusal) {
    if (!(refusal instanceof SummarizerError) || refusal.code !== "invalid_message") throw refusal;
    try {
      return { entry: defaultFormat.read(message), format: undefined };
    } catch {
      throw refusal;
    }
  }
}

export function rereadItem(message: object, position: number, counter: Counter, index = position): Item {
  const { entry, format } = rereadEntry(message, index);
  return { entry, format, tokens: counter.entry(entry), message, position };
}

/** The item for a changed copy of its message, or `undefined` when the change leaves nothing. */
export function rewrite(
  item: Item,
  counter: Counter,
  change: (format: Format, message: object) => object | undefined,
): Item | undefined {
  const message = change(item.format ?? defaultFormat, item.message);
  return message === item.message ? item : message && rereadItem(message, item.position, counter);
}

export function addText(item: Item, text: string, side: "start" | "end", counter: Counter): Item {
  return rewrite(item, counter, (format, message) => format.addText(message, text, side)) ?? item;
}

export function charactersOf(entry: Entry): number {
  return entry.parts.reduce((sum, part) => sum + part.text.length, 0);
}

/** What the speaker wrote, without calls, results or reasoning. */
export function textOf({ parts }: Entry): string {
  return parts
    .filter(({ type }) => type === "text")
    .map(({ text }) => text)
    .join("\n");
}

export function tokensOf(items: readonly { tokens: number }[]): number {
  return items.reduce((sum, item) => sum + item.tokens, 0);
}

/** The day of each message. A reply with no time of its own is on the day of what it answers; a user's message is on none. */
export function daysOf(items: readonly Reading[], dayOf: DayOf, before?: string): (string | undefined)[] {
  let day = before;
  return items.map(({ entry }) => {
    if (entry.time) day = dayOf(entry.time);
    else if (entry.role === "user") day = undefined;
    return day;
  });
}
