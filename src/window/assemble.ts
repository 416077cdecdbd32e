import type { Format } from "../formats/format.js";
import { type Item, readItem, rewrite } from "../history/item.js";
import type { Counter } from "../tokens/counter.js";
import { isRequest } from "./exchanges.js";

export interface Parts {
  system: Item[];
  /** The summary and facts, written out. Empty when there are none. */
  record: string;
  role: "user" | "system";
  items: Item[];
  format: Format;
}

export function addText(item: Item, text: string, side: "start" | "end", counter: Counter): Item {
  return rewrite(item, counter, (format, message) => format.addText(message, text, side)) ?? item;
}

/**
 * The one shape that every provider's ordering rules accept: the system prompt; one user turn with the record, joined
 * to the first kept message when that is a user's; then the rest.
 */
export function assemble({ system, record, role, items, format }: Parts, counter: Counter): Item[] {
  if (!record) return [...system, ...items];
  const alone = (): Item => readItem(format.create(role, record), -1, counter);
  if (role === "system") {
    const last = system.at(-1);
    return [...system.slice(0, -1), last ? addText(last, record, "end", counter) : alone(), ...items];
  }
  const [first, ...rest] = items;
  if (first && isRequest(first)) return [...system, addText(first, record, "start", counter), ...rest];
  return [...system, alone(), ...items];
}

export function hasBoundThinking({ entry }: Item): boolean {
  return entry.parts.some((part) => "bound" in part && part.bound);
}

/**
 * Removes Anthropic's thinking from the messages before a position. Its signature covers all that preceded it, so
 * after any change there the request gets a 400: https://platform.claude.com/docs/build-with-claude/preserved-thinking
 */
export function dropBoundThinking(items: Item[], before: number, counter: Counter): Item[] {
  if (!items.some(hasBoundThinking)) return items;
  return items.flatMap((item) => {
    if (item.position >= before || !hasBoundThinking(item)) return [item];
    const kept = rewrite(item, counter, (format, message) =>
      format.edit(message, (part) => (part.type === "reasoning" && part.bound ? null : undefined)),
    );
    // A turn of nothing but thinking still has to stand between the two user turns around it.
    return [kept ?? readItem((item.format as Format).create("assistant", "…"), item.position, counter)];
  });
}
