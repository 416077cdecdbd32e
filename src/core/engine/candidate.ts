import { type Clearing, clearItems } from "../messages/cleared.js";
import { dateMarks, dayStarts } from "../messages/dates.js";
import { groupExchanges } from "../messages/exchanges.js";
import { type Item, tokensOf } from "../messages/item.js";
import { findPointers, longResults, type Pointer, pointedAt } from "../messages/pointers.js";
import { definedIds, missingIds, neededIds } from "../messages/references.js";
import type { PlanContext } from "../plan/budget.js";
import type { Pointed } from "../plan/choose-repeats.js";
import { isNote } from "../plan/hold.js";
import { liveBeforeCut } from "../plan/request.js";
import { canClear } from "../plan/steering.js";
import type { Candidate } from "../plan/window.js";
import type { Digest, View } from "../state/checkpoint.js";
import type { Conversation } from "../state/conversation.js";
import { positionsOf } from "../state/held.js";

/** How many messages before the cut are searched for the call of a late result. */
const SEARCHED = 2000;

export function readAt(conversation: Conversation, positions: number[]): Promise<Item[]> {
  const sorted = [...new Set(positions)].sort((a, b) => a - b);
  return conversation.read(sorted.map((position) => [position, position + 1]));
}

interface Source {
  digest: Digest;
  view: View | undefined;
  /** Those after the cut, and maybe some before it. */
  messages: Item[];
  clearing: Clearing | undefined;
}

type Context = PlanContext & { conversation: Conversation };

/** Dates are added last, so that no history holds them. Until then, their messages only count them. */
export async function readCandidate(source: Source, context: Context): Promise<Candidate> {
  const candidate = await readMessages(source, context);
  const { digest, earlier, tail } = candidate;
  const starts = dayStarts(digest.held.days ?? [], tail, context.dayOf);
  const dates = dateMarks(starts, [...earlier, ...tail], context.dayOf);
  if (dates.size === 0) return candidate;
  const counted = (item: Item): Item => {
    const date = dates.get(item.position);
    return date ? { ...item, tokens: item.tokens + context.counter.text(date) + 1 } : item;
  };
  return { ...candidate, dates, earlier: earlier.map(counted), tail: tail.map(counted) };
}

/** Reads the messages before the cut that the planner may want, since it does no I/O itself. */
async function readMessages(
  { digest, view, messages, clearing }: Source,
  { conversation, settings, counter }: Context,
): Promise<Candidate> {
  const { held, firstKept } = digest;
  const originals = messages.filter(({ position }) => position >= firstKept);
  const before = clearing?.before ?? 0;
  const pointers = canClear({ settings, conversation }) ? findPointers(originals, before) : [];
  const isCleared = (key: string): boolean => Number.parseInt(key, 10) < before;
  const spared = [...new Set([...(clearing?.spared ?? []), ...pointedAt(pointers, originals).filter(isCleared)])];
  const tail = clearItems(originals, { before, spared }, counter);
  const changed = tail.filter((item, at) => item !== originals[at]).length;
  const tokens = tokensOf(originals) - tokensOf(tail);
  const cleared = changed > 0 ? { clearing: { before, spared }, originals, messages: changed, tokens } : undefined;
  if (firstKept === 0) return { digest, view, tail, cleared, earlier: [], needed: [], pointed: [] };
  const pointed = pointedBeforeCut(pointers, digest, originals);
  const request = settings.summaryRole === "system" ? held : liveBeforeCut(digest, tail);
  const repeated = view ? positionsOf(view.repeats) : [];
  const earlier = await readAt(conversation, [
    ...request.asked,
    ...request.added,
    ...held.standing,
    ...held.marked,
    ...(held.steering ?? []),
    ...pointed.map(({ position }) => position),
    ...repeated,
  ]);

  const repeatedCalls = earlier.filter(({ position }) => view?.repeats.standing.includes(position));
  return { digest, view, tail, cleared, earlier, pointed, needed: await readNeeded(conversation, tail, repeatedCalls) };
}

function pointedBeforeCut(pointers: Pointer[], { held, firstKept }: Digest, tail: Item[]): Pointed[] {
  const results = pointers.length > 0 ? longResults(held.long ?? [], tail) : [];
  return pointers.flatMap(({ call, position: pointer }) => {
    const [, first = firstKept, last = 0, key = ""] = results.find(([one]) => one === call) ?? [];
    const length = first < firstKept ? last - first + 1 : 0;
    return Array.from({ length }, (_, at) => ({ position: first + at, pointer, key }));
  });
}

/** The exchanges before `items` that they refer to. The history is searched only if some are not among `known`. */
export async function readNeeded(conversation: Conversation, items: Item[], known: Item[] = []): Promise<Item[]> {
  const { needed, isWhole } = findNeeded(items, known);
  const first = items[0]?.position ?? 0;
  return isWhole ? needed : findNeeded(items, await conversation.read([[Math.max(0, first - SEARCHED), first]])).needed;
}

/** The newest exchanges among `before` that hold what `tail` refers to, and what those refer to in turn. */
function findNeeded(tail: Item[], before: Item[]): { needed: Item[]; isWhole: boolean } {
  const ids = missingIds(tail);
  const needed: Item[] = [];
  for (const exchange of groupExchanges(before.filter((item) => !isNote(item))).reverse()) {
    if (ids.size === 0) break;
    const found = definedIds(exchange).filter((id) => ids.delete(id));
    if (found.length === 0) continue;
    needed.unshift(...exchange);
    for (const id of neededIds(exchange)) ids.add(id);
  }
  return { needed, isWhole: ids.size === 0 };
}

/** A cache mark that has left with its message moves to the record, unless the host has since moved it elsewhere. */
export function markOfRecord(
  { digest, earlier }: Pick<Candidate, "digest" | "earlier">,
  { repeats }: View,
  { recordMark }: Conversation,
): object | undefined {
  const sentAgain = [...repeats.asked, ...repeats.standing];
  const left = earlier.filter(({ position }) => digest.held.marked.includes(position) && !sentAgain.includes(position));
  return recordMark ?? left.find(({ entry }) => entry.cacheMark)?.entry.cacheMark;
}
