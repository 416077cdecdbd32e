import type { StoredThread } from "../../core/state/store.js";
import { hashOf } from "./shared.js";
import type { Row } from "./sql-driver.js";

const BATCH_ROWS = 5_000;
const BATCH_CHARACTERS = 4_000_000;

export function toRecord(row: Row): StoredThread {
  return {
    id: String(row.id),
    generation: String(row.generation),
    revision: Number(row.revision),
    length: Number(row.length),
    indexed: Number(row.indexed),
    state: row.state === null ? null : String(row.state),
    updatedAt: Number(row.updated_at),
  };
}

/** The text itself, or its hash if an index could not hold it: PostgreSQL's take 2,704 bytes of valid UTF-8, no NUL. */
export function indexable(text: string): string {
  if (text.length <= 256 && !/^#|[\0\p{Surrogate}]/u.test(text)) return text;
  return `#${hashOf(text)}`;
}

/** Each text once, as rows of one column. */
export function distinct(texts: string[]): string[][] {
  return Array.from(new Set(texts), (text) => [indexable(text)]);
}

/** Each text with its place in the list, as rows to look up. */
export function numbered(texts: string[]): (string | number)[][] {
  return texts.map((text, slot) => [slot, indexable(text)]);
}

/** JSON as it was before `Dialect.padding` was put before it. */
export function unpadded(value: unknown, padding: string): string {
  const text = String(value);
  return text.startsWith(padding) ? text.slice(padding.length) : text;
}

/** The nearest bound that a `bigint` column can be compared with. Callers pass `Infinity` for "no end". */
export function bound(value: number): number {
  return Math.min(Math.max(Math.ceil(value), 0), Number.MAX_SAFE_INTEGER);
}

/** The same positions, as ranges that are in order and do not overlap. */
export function disjoint(ranges: [from: number, to: number][]): number[][] {
  let end = 0;
  return ranges
    .toSorted(([a], [b]) => a - b)
    .flatMap(([from, to]) => {
      const start = Math.max(bound(from), end);
      end = Math.max(bound(to), start);
      return start < end ? [[start, end]] : [];
    });
}

/** Splits rows so that no statement's parameter grows with the size of the write. */
export function* batches<Item extends (string | number)[]>(rows: Item[]): Generator<Item[]> {
  let [start, characters] = [0, 0];
  for (const [index, row] of rows.entries()) {
    for (const value of row) characters += String(value).length;
    const end = index + 1;
    if (end === rows.length || end - start === BATCH_ROWS || characters >= BATCH_CHARACTERS) {
      yield rows.slice(start, end);
      [start, characters] = [end, 0];
    }
  }
}
