import { type Exchange, opensWithUser } from "../messages/exchanges.js";
import { type Item, tokensOf } from "../messages/item.js";
import { isTyped, userWords } from "../messages/user-words.js";
import { type Digest, summaryOf } from "../state/checkpoint.js";
import type { Repeats } from "../state/held.js";
import type { PlanContext } from "./budget.js";
import { groupStanding, isCompaction, isNote } from "./hold.js";
import { withCallsShortened } from "./repeats.js";
import { liveBeforeCut } from "./request.js";
import { MOST_HELD, REPEAT_SHARES } from "./shares.js";
import { steeringCalls } from "./steering.js";

export interface Messages {
  digest: Digest;
  /** The messages after the cut. */
  tail: Item[];
  /** Those before it that the digest holds, or that its view repeats. */
  earlier: Item[];
  /** The exchanges before it that these refer to, such as the call of a result that came late. */
  needed: Item[];
  /** Those among `earlier` whose result a later, short one may only point at. */
  pointed: Pointed[];
}

export interface Pointed {
  position: number;
  pointer: number;
  key: string;
}

/** Chooses what a new view repeats. With `least`, it is only what no window can do without. */
export function chooseRepeats(messages: Messages, context: PlanContext, least = false): Repeats {
  const { digest, tail, earlier } = messages;
  const { budget, counter, settings } = context;
  const summary = Math.min(budget.summary, counter.fixed(summaryOf(digest)));
  const forTail = Math.min(tokensOf(tail), budget.room * REPEAT_SHARES.tail);
  const free = least ? 0 : budget.room - budget.frame - summary - forTail;

  const groups = standingByNeed(messages);
  const { named, helpful, only } = callsToRepeat(messages, context);
  const lacksOpener = settings.summaryRole === "system" && !opensWithUser([...groups, ...helpful, tail].flat());
  const wanted = lacksOpener ? digest.held : liveBeforeCut(digest, tail);
  const request = earlier.filter(({ position }) => wanted.asked.includes(position) || wanted.added.includes(position));
  const { kept, tokens, leftOut } = chooseRequest(
    request,
    wanted.added,
    { free, mustKeep: lacksOpener || !tail.some(isTyped) },
    context,
  );

  const sizeOf = (group: Exchange): number => tokensOf(withCallsShortened(group, only, context));
  const compaction = fitting(groups.filter(isCompaction), free - tokens, sizeOf);
  const left = (free - tokens - tokensOf(compaction.flat())) * REPEAT_SHARES.standing;
  const heads = new Set<number | undefined>();
  const distinct = [...groups, ...named, ...helpful].filter(
    ([head]) => !heads.has(head?.position) && heads.add(head?.position),
  );
  const others = fitting(
    distinct.filter((group) => !isCompaction(group)),
    left,
    sizeOf,
  );
  const standing = [...compaction, ...others].flat().map(({ position }) => position);

  const isSent = (position: number): boolean => kept.some((item) => item.position === position);
  const repeats = {
    asked: wanted.asked.filter(isSent),
    added: wanted.added.filter(isSent),
    standing,
    ...(only.length > 0 && { only }),
  };
  const lacking = (positions: number[]): number => positions.filter((position) => !standing.includes(position)).length;
  const lost = {
    requests: leftOut,
    standing: lacking([...digest.held.standing, ...named.flat().map(({ position }) => position)]),
    calls: lacking(messages.needed.map(({ position }) => position)),
  };
  return lost.requests + lost.standing + lost.calls > 0 ? { ...repeats, leftOut: lost } : repeats;
}

/** The calls before the cut that `keepTools` names, and those that a run is better off with. A later call may have outdated one. */
function callsToRepeat(
  { digest, earlier, tail, pointed }: Messages,
  context: PlanContext,
): Record<"named" | "helpful", Exchange[]> & { only: string[] } {
  const held = earlier.filter(({ position }) => digest.held.steering?.includes(position));
  const steering = steeringCalls([...held, ...tail], context).filter(
    ({ exchange: [head] }) => head && held.includes(head),
  );
  const asked = earlier.filter((item) => !isNote(item) && pointed.some(({ position }) => position === item.position));
  return {
    named: steering
      .filter(({ call }) => context.settings.keepTools.includes(call.name))
      .map(({ exchange }) => exchange),
    helpful: [...groupStanding(asked).reverse(), ...steering.map(({ exchange }) => exchange)],
    only: [...new Set([...steering.flatMap(({ keys }) => keys), ...pointed.map(({ key }) => key)])],
  };
}

/** All of the request if it fits. If not, its first message and then its newest, which leave room to go on. */
function chooseRequest(
  request: Item[],
  added: number[],
  { free, mustKeep }: { free: number; mustKeep: boolean },
  { counter }: PlanContext,
): { kept: Item[]; tokens: number; leftOut: number } {
  const isJoined = (item: Item): boolean => item !== request[0] && added.includes(item.position);
  const sizeOf = (item: Item): number => (isJoined(item) ? counter.text(userWords(item)) + 1 : item.tokens);
  const sum = (items: Item[]): number => items.reduce((total, item) => total + sizeOf(item), 0);
  // A host may send the same words with every screenshot.
  const newest = new Map(request.filter(isJoined).map((item) => [userWords(item), item]));
  const distinct = request.filter((item) => !isJoined(item) || newest.get(userWords(item)) === item);

  let kept = distinct;
  if (sum(distinct) > free) {
    const ranked = firstThenNewest(distinct);
    const must = mustKeep ? ranked.slice(0, 2) : [];
    kept = [...must, ...fitting(ranked.slice(must.length), free * REPEAT_SHARES.request - sum(must), sizeOf)];
  }
  return { kept, tokens: sum(kept), leftOut: distinct.length - kept.length || Number(distinct.length >= MOST_HELD) };
}

/** What later messages refer to goes first. Of the rest, the oldest is often the host's real prompt. */
function standingByNeed({ digest, earlier, needed }: Messages): Exchange[] {
  const isNeeded = ({ position }: Item): boolean => needed.some((item) => item.position === position);
  const held = earlier.filter((item) => digest.held.standing.includes(item.position) && !isNeeded(item));
  return [...groupStanding(needed).reverse(), ...firstThenNewest(groupStanding(held))];
}

function firstThenNewest<Value>(values: Value[]): Value[] {
  return [...values.slice(0, 1), ...values.slice(1).reverse()];
}

function fitting<Value>(values: Value[], tokens: number, sizeOf: (value: Value) => number): Value[] {
  let left = tokens;
  return values.filter((value) => {
    const size = sizeOf(value);
    if (size > left) return false;
    left -= size;
    return true;
  });
}
