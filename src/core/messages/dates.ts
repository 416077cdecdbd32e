// Three weeks later, "it arrives tomorrow" reads as if just said. So the user's first message of a new day carries its date.
import type { DayOf } from "../base/time.js";
import { isRequest } from "./exchanges.js";
import type { Item } from "./item.js";

const DAY_MILLISECONDS = 86_400_000;

function daysBetween(earlier: string, later: string, dayOf: DayOf): number {
  return (Date.parse(dayOf(later).slice(4)) - Date.parse(dayOf(earlier).slice(4))) / DAY_MILLISECONDS;
}

/** Adds to `known` the time of the user's first message on each later day. */
export function dayStarts(known: string[], items: Item[], dayOf: DayOf): string[] {
  const starts = [...known];
  for (const { entry } of items.filter(isRequest)) {
    const last = starts.at(-1);
    if (entry.time && (!last || daysBetween(last, entry.time, dayOf) > 0)) starts.push(entry.time);
  }
  return starts;
}

/** The text to put before each message that opens a day, by its position. The conversation's first day has none. */
export function dateMarks(starts: string[], items: Item[], dayOf: DayOf): Map<number, string> {
  const marks = new Map<number, string>();
  const waiting = new Map(starts.slice(1).map((time, at) => [time, starts[at] as string]));
  for (const { entry, position } of waiting.size > 0 ? items.filter(isRequest) : []) {
    const { time = "", parts } = entry;
    const before = waiting.get(time);
    if (!before) continue;
    waiting.delete(time);
    const days = daysBetween(before, time, dayOf);
    // A host may have carried our output forward.
    if (parts[0]?.text.startsWith(`[${dayOf(time)}, `)) continue;
    marks.set(position, `[${dayOf(time)}, ${days} ${days === 1 ? "day" : "days"} later]`);
  }
  return marks;
}
