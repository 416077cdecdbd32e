import type { Counter } from "./counter.js";
import type { Format } from "./formats/format.js";
import { type Item, readItem, rewrite } from "./item.js";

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
