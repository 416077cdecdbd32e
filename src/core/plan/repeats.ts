import { fieldsOf } from "../base/fields.js";
import { clearItems } from "../messages/cleared.js";
import type { Counter } from "../messages/counter.js";
import { type Exchange, isRequest } from "../messages/exchanges.js";
import { defaultFormat } from "../messages/formats/detect.js";
import { mergeUpdates } from "../messages/formats/updates.js";
import { addText, type Item, rereadItem } from "../messages/item.js";
import { userWords } from "../messages/user-words.js";
import { shortenItems } from "../shorten/messages.js";
import type { Repeats } from "../state/held.js";
import type { PlanContext } from "./budget.js";
import { groupStanding, isCompaction, isNote } from "./hold.js";
import { REPEAT_SHARES } from "./shares.js";
import { canClear, isKept } from "./steering.js";

type Shorten = (group: Exchange) => Item[];

/**
 * Puts what is repeated before the messages after the cut: a provider's compaction, the request, any settings, and then the rest in
 * its order. `earlier` holds the messages that `repeats` names.
 */
export function withRepeats(
  { repeats, earlier, tail }: { repeats: Repeats; earlier: Item[]; tail: Item[] },
  counter: Counter,
  shorten: Shorten = (group) => group,
): Item[] {
  if (earlier.length === 0) return tail;
  const at = (positions: number[]): Item[] => earlier.filter(({ position }) => positions.includes(position));
  const groups = groupStanding(at(repeats.standing));
  const rest = groups.filter((group) => !isCompaction(group)).flatMap(shorten);
  const update = asOneUpdate(
    rest.filter(({ entry }) => entry.sets),
    counter,
  );
  const others = rest.filter(({ entry }) => !entry.sets);
  const request = joined(at(repeats.asked), at(repeats.added), counter);
  return [
    ...groups.filter(isCompaction).flat(),
    ...request,
    ...update,
    ...withNotesAfterUser(withReply(others, tail, counter), tail),
  ];
}

/** A call that is repeated only so that later messages stay valid has been summarized, so its results can be short. */
export function withCallsShortened(group: Exchange, only: string[], context: PlanContext): Item[] {
  if (group.some((item) => isNote(item) || item.entry.standing)) return group;
  const hasOne = group.some(({ position }) => only.some((key) => key.startsWith(`${position}.`)));
  const thinned = hasOne
    ? clearItems(group, { before: Number.POSITIVE_INFINITY, spared: only }, context.counter)
    : group;
  if (hasOne && isKept(group, context)) return thinned;
  const share = canClear(context) ? REPEAT_SHARES.callInRun : REPEAT_SHARES.call;
  return shortenItems(thinned, Math.floor(context.budget.room * share), context.counter);
}

/** Some models take no user turn straight after a result, so a mark stands for the reply that was summarized. */
function withReply(repeated: Item[], [next]: Item[], counter: Counter): Item[] {
  const at = repeated.findLastIndex((item) => !isNote(item));
  const last = repeated[at];
  if (last?.entry.role !== "tool" || !next || !isRequest(next)) return repeated;
  const reply = (last.format ?? defaultFormat).create("assistant", "…");
  return repeated.toSpliced(at + 1, 0, rereadItem(reply, last.position, counter));
}

function asOneUpdate(updates: Item[], counter: Counter): Item[] {
  const last = updates.at(-1);
  if (!last || updates.length === 1) return updates;
  return [rereadItem(updates.map(({ message }) => fieldsOf(message)).reduce(mergeUpdates), last.position, counter)];
}

function joined(asked: Item[], added: Item[], counter: Counter): Item[] {
  const last = asked.at(-1) ?? added.find(isRequest);
  if (!last) return [];
  const wordsOf = (items: Item[]): string[] => items.map(userWords).filter(Boolean);
  const before = wordsOf(added.filter(({ position }) => position < last.position));
  const after = wordsOf(added.filter(({ position }) => position > last.position));
  const begun = before.reduceRight((item, words) => addText(item, words, "start", counter), last);
  return [...asked.slice(0, -1), after.reduce((item, words) => addText(item, words, "end", counter), begun)];
}

/** Anthropic takes a system message only between a user's turn and the reply to it, so a note waits for the next reply. */
function withNotesAfterUser(repeated: Item[], tail: Item[]): Item[] {
  const last = repeated.findLastIndex((item) => !isNote(item));
  const firstOther = tail.findIndex((item) => !isRequest(item));
  const place = firstOther < 0 ? tail.length : firstOther;
  return [...repeated.slice(0, last + 1), ...tail.toSpliced(place, 0, ...repeated.slice(last + 1))];
}
