import { valuesLeftOut } from "../facts/left-out.js";
import type { Part } from "../formats/format.js";
import { type Item, rewrite, tokensOf } from "../history/item.js";
import { clip, largest } from "../tokens/clip.js";
import type { Counter } from "../tokens/counter.js";
import { groupExchanges, pairCalls } from "./exchanges.js";

const BARE_MARKER = "[…shortened…]";

/** The start and end of a text, around a marker that lists the exact values of the rest. The same for the same input. */
export function shortenText(text: string, tokens: number, counter: Counter): string {
  const build = (most: number): string => {
    const free = most - counter.text(`\n[…shortened from ${text.length} characters. Values left out: …]\n`);
    if (free < 8) return clip(text, most - counter.text(BARE_MARKER), counter.text) + BARE_MARKER;
    const ends = (both: number): [string, string] => [
      clip(text, Math.ceil(both * 0.6), counter.text),
      clip(text, Math.floor(both * 0.4), counter.text, "end"),
    ];
    const values = valuesLeftOut(text, ends(free * 0.4).join("\n"), Math.floor(free * 0.6), counter.text);
    const [start, end] = ends(free - counter.text(values));
    return `${start}\n[…shortened from ${text.length} characters${values && `. Values left out: ${values}`}…]\n${end}`;
  };
  for (let most = tokens; most > 0; ) {
    const short = build(most);
    const excess = counter.text(short) - tokens;
    if (excess <= 0) return short;
    most -= excess;
  }
  return BARE_MARKER;
}

function shortenPart(part: Part, tokens: number, counter: Counter): string {
  if (part.type === "media") return `[${part.kind} left out: no room]`;
  if (part.type !== "call") return shortenText(part.text, tokens, counter);
  // Arguments must stay a JSON object, and escaping makes the text longer.
  return JSON.stringify({ shortened: shortenText(part.text, Math.floor(tokens * 0.7), counter) });
}

/**
 * Brings messages down to `tokens` by giving all their large parts the same size, or as near as it can. Reasoning,
 * calls that have yet to run, and what the user wrote beside results stay as they are.
 */
export function shortenItems(items: Item[], tokens: number, counter: Counter): Item[] {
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
    const short = items.map((item) => {
      const change = (part: Part): string | undefined => {
        if (!canShrink(part, item) || sizeOf(part) <= Math.max(cap, smallest)) return undefined;
        if (part.type === "media") mediaRoom -= sizeOf(part);
        return part.type === "media" && mediaRoom >= 0 ? undefined : shortenPart(part, cap, counter);
      };
      return rewrite(item, counter, (format, message) => format.edit(message, change)) ?? item;
    });
    if (cap === 0 || tokensOf(short) <= tokens) return short;
    cap = Math.floor(cap * 0.8);
  }
}
