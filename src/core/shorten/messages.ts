import { runNow, type Steps } from "../base/steps.js";
import { largest } from "../messages/clip.js";
import type { Counter } from "../messages/counter.js";
import { groupExchanges, pairCalls } from "../messages/exchanges.js";
import type { Part } from "../messages/formats/format.js";
import { type Item, rewrite, tokensOf } from "../messages/item.js";
import { shorteningResult } from "./result.js";
import { BARE_MARKER, REMEMBERED_FROM, shorteningText } from "./text.js";

export function* shorteningPart(part: Part, tokens: number, counter: Counter): Steps<string> {
  if (part.type === "media" && part.contents) {
    const name = `[file ${part.text}]\n`;
    return name + (yield* shorteningResult(part.contents, tokens - counter.text(name), counter));
  }
  if (part.type === "media")
    return `[${[part.kind, part.text, part.address].filter(Boolean).join(" ")} left out: no room]`;
  if (part.type === "result") return yield* shorteningResult(part.text, tokens, counter);
  if (part.type !== "call") return yield* shorteningText(part.text, tokens, counter);
  // Arguments must stay a JSON object, and escaping makes the text longer.
  return JSON.stringify({ shortened: yield* shorteningText(part.text, Math.floor(tokens * 0.7), counter) });
}

/**
 * Brings messages down to `tokens` by giving all their large parts the same size, or as near as it can. Reasoning,
 * calls that have yet to run, and what the user wrote beside results stay as they are.
 */
export function shortenItems(items: Item[], tokens: number, counter: Counter): Item[] {
  return runNow(shorteningItems(items, tokens, counter));
}

export function* shorteningItems(items: Item[], tokens: number, counter: Counter): Steps<Item[]> {
  if (tokensOf(items) <= tokens) return items;
  const pending = groupExchanges(items).some((exchange) => pairCalls(exchange).unanswered.size > 0);
  const canShrink = (part: Part, { entry }: Item): boolean =>
    part.type === "result" ||
    part.type === "media" ||
    (part.type === "text" && entry.role !== "tool") ||
    (part.type === "call" && !pending);
  const sizeOf = (part: Part): number => (part.type === "media" ? counter.part(part) : counter.text(part.text));
  const sizes = items.flatMap((item) => item.entry.parts.filter((part) => canShrink(part, item)).map(sizeOf));
  const sum = (cap: number): number => sizes.reduce((total, size) => total + Math.min(size, cap), 0);
  const fixed = tokensOf(items) - sum(Number.POSITIVE_INFINITY);
  const smallest = counter.text(JSON.stringify({ shortened: BARE_MARKER }));

  let cap = largest(tokens, (value) => fixed + sum(value) <= tokens);
  for (;;) {
    // Media cannot be cut to size, so as many as fit stay whole, and the rest become a note.
    let mediaRoom = cap * items.flatMap(({ entry }) => entry.parts.filter(({ type }) => type === "media")).length;
    const short: Item[] = [];
    for (const item of items) {
      const isTooLarge = (part: Part): boolean => canShrink(part, item) && sizeOf(part) > Math.max(cap, smallest);
      // An edit cannot wait, so the long work is done first, and remembered.
      for (const part of item.entry.parts) {
        if (part.text.length >= REMEMBERED_FROM && isTooLarge(part)) yield* shorteningPart(part, cap, counter);
        yield;
      }
      const change = (part: Part): string | undefined => {
        if (!isTooLarge(part)) return undefined;
        if (part.type === "media") mediaRoom -= sizeOf(part);
        return part.type === "media" && mediaRoom >= 0 ? undefined : runNow(shorteningPart(part, cap, counter));
      };
      short.push(rewrite(item, counter, (format, message) => format.edit(message, change)) ?? item);
    }
    if (cap === 0 || tokensOf(short) <= tokens) return short;
    cap = Math.floor(cap * 0.8);
  }
}
