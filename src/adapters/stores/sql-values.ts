import { hashOf } from "./shared.js";

const BATCH_ROWS = 5_000;
const BATCH_CHARACTERS = 4_000_000;

/** The text itself, or its hash if an index could not hold it: PostgreSQL's take 2,704 bytes of valid UTF-8, no NUL. */
export function indexable(text: string): string {
  if (text.length <= 256 && !/^#|[\0\p{Surrogate}]/u.test(text)) return text;
  return `#${hashOf(text)}`;
}

/** Each text once, as rows of one column. */
export function distinct(texts: string[]): string[][] {
  return Array.from(new Set(texts), (text) => [indexable(text)]);
}

/** The nearest bound that a `bigint` column can be compared with. Callers pass `Infinity` for "no end". */
export function bound(value: number): number {
  return Math.min(Math.max(Math.ceil(value), 0), Number.MAX_SAFE_INTEGER);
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
