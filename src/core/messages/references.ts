// A result, an approval or a programmatic call may come turns after what it refers to, and is invalid without it.

import type { Counter } from "./counter.js";
import { type Exchange, groupExchanges, pairCalls } from "./exchanges.js";
import { defaultFormat } from "./formats/detect.js";
import { type Item, readItem, rewrite } from "./item.js";
import { transcribe } from "./transcript.js";

export function definedIds(items: readonly Item[]): string[] {
  return items.flatMap(({ entry }) => [
    ...(entry.approvals ?? []).map(({ id }) => id),
    ...entry.parts.flatMap((part) => (part.type === "call" && part.id ? [part.id] : [])),
  ]);
}

/** The ids that an exchange refers to and does not hold. With `byPlace`, a result may answer a call of another id. */
export function neededIds(exchange: Exchange, { byPlace = false } = {}): string[] {
  const own = new Set(definedIds(exchange));
  const needed = exchange.flatMap(({ entry }) => entry.refersTo ?? []);
  for (const { entry } of exchange) {
    for (const part of entry.parts) {
      if (part.type !== "result" || !part.id || own.has(part.id)) continue;
      if (!byPlace || entry.role === "assistant" || !pairCalls(exchange).calls.has(part)) needed.push(part.id);
    }
  }
  return needed.filter((id) => !own.has(id));
}

/** The ids that these messages need and do not hold. */
export function missingIds(items: readonly Item[]): Set<string> {
  const needed = items.some(mayRefer) ? groupExchanges(items).flatMap((exchange) => neededIds(exchange)) : [];
  const defined = new Set(needed.length > 0 ? definedIds(items) : []);
  return new Set(needed.filter((id) => !defined.has(id)));
}

function mayRefer({ entry }: Item): boolean {
  return entry.refersTo !== undefined || entry.parts.some(({ type }) => type === "result");
}

/** Turns each exchange that lacks what it refers to into plain text. Returns the same list if there is none. */
export function withOrphansAsText(items: Item[], counter: Counter): Item[] {
  if (missingIds(items).size === 0) return items;
  const defined = new Set<string>();
  const valid = groupExchanges(items).flatMap((exchange) => {
    if (neededIds(exchange, { byPlace: true }).some((id) => !defined.has(id))) return asText(exchange, counter);
    for (const id of definedIds(exchange)) defined.add(id);
    return exchange;
  });
  return valid.length === items.length && valid.every((item, at) => item === items[at]) ? items : valid;
}

function asText(exchange: Exchange, counter: Counter): Item[] {
  const pairing = pairCalls(exchange);
  return exchange.flatMap((item) => {
    const { entry, format = defaultFormat, position } = item;
    if (entry.role === "user" || entry.role === "system") return item;
    const text = transcribe(entry, pairing).replace(/^Assistant: /, "");
    return text ? readItem(format.create(entry.role === "tool" ? "user" : "assistant", text), position, counter) : [];
  });
}

/**
 * Takes the citations out of the messages before a position, or before any source, and keeps their text. A citation points at its source by
 * place, so once a source has left or changed it would be refused, or point at another.
 */
export function dropCitations(items: Item[], before: number, counter: Counter): Item[] {
  if (!items.some(({ entry }) => entry.cites)) return items;
  const firstSource = items.find(({ entry }) => entry.citable)?.position ?? Number.POSITIVE_INFINITY;
  return items.map((item) => {
    if (!item.entry.cites || item.position >= Math.max(before, firstSource)) return item;
    return rewrite(item, counter, (format, message) => format.dropCitations?.(message) ?? message) ?? item;
  });
}
