import type { Counter } from "./counter.js";
import { type Item, rewrite } from "./item.js";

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
