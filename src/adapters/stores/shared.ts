import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Of the slots that share a mark, the number that `find` gives. */
export const SLOTS_PER_MARK = 8;

/** The order of UTF-8 bytes, which the databases use. `<` differs: it puts emoji before U+E000 to U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

export function hashOf(value: string | (string | null)[]): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(value))));
}

/** Work that began in the millisecond of an erasure is refused. After this wait, new work has a later time. Fake timers must advance. */
export function nextMillisecond(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 2));
}

/** The same positions, as ranges that are in order and do not overlap. */
export function disjoint(ranges: [from: number, to: number][]): [from: number, to: number][] {
  let end = 0;
  return ranges
    .toSorted(([a], [b]) => a - b)
    .flatMap(([from, to]): typeof ranges => {
      const start = Math.max(from, end);
      end = Math.max(to, start);
      return start < end ? [[start, end]] : [];
    });
}
