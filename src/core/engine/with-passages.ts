import type { Format } from "../messages/formats/format.js";
import { addText, type Item, rereadItem } from "../messages/item.js";
import type { PlanContext } from "../plan/context.js";

interface WithPassages {
  items: Item[];
  /** The request's cache mark, where only the record is there to take it. */
  freedMark?: object;
}

/**
 * Puts recalled passages at the start of the live request. They are gone on the next turn, so a cache that is written up
 * to a mark after them is never read. The request's mark therefore moves to the nearest message before that can take it.
 */
export function withPassages(
  given: Item[],
  live: Item | undefined,
  passages: string,
  { counter, settings, format }: Pick<PlanContext, "counter" | "settings"> & { format: Format },
): WithPassages {
  const at = live ? given.indexOf(live) : -1;
  if (!live || at < 0 || !passages) return { items: given };
  const request = addText(live, passages, "start", counter);
  const items = given.with(at, request);
  const mark = live.entry.cacheMark;
  const bare = mark && (request.format ?? format).unmark?.(request.message);
  if (!mark || !bare) return { items };
  const unmarked = items.with(at, rereadItem(bare, request.position, counter));

  for (let before = at - 1; before >= 0; before--) {
    const { entry, message, position, format: own = format } = items[before] as Item;
    if (entry.cacheMark) return { items: unmarked };
    const marked = own.markEnd?.(message, mark) ?? message;
    if (marked !== message) return { items: unmarked.with(before, rereadItem(marked, position, counter)) };
  }
  return settings.summaryRole === "user" ? { items: unmarked, freedMark: mark } : { items };
}
