// A host may answer a repeated call with a few words, such as "unchanged, see above". It cannot know that the earlier result
// has left the window. Every short answer to a call that once had a long one is taken so, since that needs no words.
import { remembering } from "../base/remembering.js";
import { argumentsOf, keyOf, LEAST_CLEARED } from "./cleared.js";
import { type Call, type Exchange, groupExchanges, pairCalls } from "./exchanges.js";
import { hashText } from "./hash.js";
import type { Item } from "./item.js";

/** A call's hash, the first and last position of the exchange with its newest long result, and that result's key. */
export type LongResult = [call: string, first: number, last: number, key: string];

export interface Pointer {
  call: string;
  position: number;
}

interface Answer extends Pointer {
  key: string;
  isLong: boolean;
  exchange: Exchange;
}

const hashOf = remembering(
  (call: Call) => hashText(JSON.stringify([call.name, argumentsOf(call)?.sort() ?? call.text])).slice(0, 10),
  new WeakMap(),
);

/** What a failed call said is nothing to point at, and points at nothing. */
function answersIn(items: Item[]): Answer[] {
  return groupExchanges(items).flatMap((exchange) => {
    const { calls } = pairCalls(exchange);
    return exchange.flatMap((item) =>
      item.entry.parts.flatMap((part) => {
        const call = calls.get(part);
        if (!call || item.entry.role !== "tool" || (part.type === "result" && part.status)) return [];
        const isLong = part.text.length >= LEAST_CLEARED;
        return { call: hashOf(call), position: item.position, key: keyOf(item, part), isLong, exchange };
      }),
    );
  });
}

/** The short results from a position on. */
export function findPointers(items: Item[], from: number): Pointer[] {
  return answersIn(items.filter(({ position }) => position >= from)).filter(({ isLong }) => !isLong);
}

/** The keys of the long results among these messages that the pointers stand for. */
export function pointedAt(pointers: Pointer[], items: Item[]): string[] {
  const long = pointers.length > 0 ? answersIn(items).filter(({ isLong }) => isLong) : [];
  const newest = new Map(long.map((answer) => [answer.call, answer]));
  return [...new Set(pointers.flatMap(({ call }) => newest.get(call)?.key ?? []))];
}

/** Oldest first, and each call once. */
export function longResults(known: LongResult[], items: Item[]): LongResult[] {
  const found = answersIn(items)
    .filter(({ isLong }) => isLong)
    .map(
      ({ call, exchange, key }): LongResult => [call, exchange[0]?.position ?? 0, exchange.at(-1)?.position ?? 0, key],
    );
  const newest = new Map([...known, ...found].map((result) => [result[0], result]));
  return [...newest.values()].sort((a, b) => a[1] - b[1]);
}
