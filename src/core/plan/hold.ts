import { dayStarts } from "../messages/dates.js";
import { type Exchange, groupExchanges } from "../messages/exchanges.js";
import { canonical } from "../messages/hash.js";
import type { Item } from "../messages/item.js";
import { longResults } from "../messages/pointers.js";
import { definedIds } from "../messages/references.js";
import type { Held } from "../state/held.js";
import type { PlanContext } from "./budget.js";
import { followRequest, withinLimit } from "./request.js";
import { MOST_LONG_RESULTS } from "./shares.js";
import { canClear, steeringCalls } from "./steering.js";

/** Anthropic allows four. */
const MOST_MARKS = 4;
/** A request that is repeated may have been written over several days. */
const MOST_DAYS = 4;

/** Notes what may have to be repeated of the messages that leave. `earlier` are those that `held` names as standing or steering. */
export function hold(held: Held, earlier: Item[], leaving: Item[], context: PlanContext): Held {
  const among = (positions: number[] = []): Item[] => earlier.filter(({ position }) => positions.includes(position));
  const standing = among(held.standing);
  const steering = [
    ...new Set(steeringCalls([...among(held.steering), ...leaving], context).flatMap(({ exchange }) => exchange)),
  ];
  const days = dayStarts(held.days ?? [], leaving, context.dayOf).slice(-MOST_DAYS);
  const marked = leaving.filter(({ entry }) => entry.cacheMark).map(({ position }) => position);
  const hadSource = held.hadSource || leaving.some(({ entry }) => entry.citable);
  // A replaced thread has deleted those that did not fit. Their positions stay, so that the report goes on saying so.
  const deleted = held.standing.filter((position) => !standing.some((item) => item.position === position));
  const lasting = withinLimit(whatLasts([...standing, ...leaving])).flatMap((group) =>
    group.map(({ position }) => position),
  );
  return {
    ...followRequest(held, leaving),
    standing: [...deleted.slice(0, 1), ...lasting].sort((a, b) => a - b),
    marked: [...held.marked, ...marked].slice(-MOST_MARKS),
    ...(hadSource && { hadSource }),
    ...(days.length > 0 && { days }),
    ...(steering.length > 0 && { steering: steering.map(({ position }) => position) }),
    ...(canClear(context) && { long: longResults(held.long ?? [], leaving).slice(-MOST_LONG_RESULTS) }),
  };
}

/** Messages in groups that stay or go as one, in order: each system message alone, and the rest by exchange. */
export function groupStanding(items: Item[]): Exchange[] {
  const notes = items.filter(isNote).map((note) => [note]);
  const groups = [...notes, ...groupExchanges(items.filter((item) => !isNote(item)))];
  return groups.sort((a, b) => (a[0]?.position ?? 0) - (b[0]?.position ?? 0));
}

export function isNote({ entry }: Item): boolean {
  return entry.role === "system";
}

export function isCompaction(group: Exchange): boolean {
  return group.some(({ entry }) => entry.standing === "compaction");
}

function whatLasts(items: Item[]): Exchange[] {
  const groups = groupStanding(items);
  const compaction = groups.findLast(isCompaction);
  const newestNotes = new Set(
    new Map(items.filter(isNote).flatMap((note) => keysOf(note).map((key) => [key, note]))).values(),
  );
  const open = openIds(items);
  return groups.filter(
    (group) =>
      group === compaction ||
      group.some((item) =>
        isNote(item) ? newestNotes.has(item) && !item.entry.expires : item.entry.standing === "tools",
      ) ||
      (open.size > 0 && definedIds(group).some((id) => open.has(id))),
  );
}

/** A note that is said again is held once, and a setting by its last update. One that is more than text may differ in fields that we do not read. */
function keysOf({ entry, message }: Item): string[] {
  if (entry.sets) return entry.sets;
  const isText = entry.parts.length > 0 && entry.parts.every(({ type }) => type === "text");
  return [isText ? canonical(entry) : JSON.stringify(message)];
}

/** The calls that are still running, and the requests for approval that have no answer. */
function openIds(items: Item[]): Set<string> {
  const open = new Set<string>();
  const asked = new Set(items.flatMap(({ entry }) => entry.approvals ?? []).map(({ id }) => id));
  for (const { entry } of items) {
    for (const id of entry.refersTo ?? []) if (asked.has(id)) open.delete(id);
    for (const { id } of entry.approvals ?? []) open.add(id);
    for (const part of entry.parts) {
      if (part.type !== "result" || !part.id) continue;
      if (part.status === "running") open.add(part.id);
      else open.delete(part.id);
    }
  }
  return open;
}
