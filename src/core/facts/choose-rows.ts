import { remembering } from "../base/remembering.js";
import type { Steps } from "../base/steps.js";
import type { KeptTable, Lookup, Row } from "../state/ledger.js";
import { newestRows } from "../tables/read.js";
import { createValueFinder } from "../values/find.js";

/** One row of one result. */
export interface Place {
  lookup: Lookup;
  table: KeptTable;
  row: Row;
  worth: number;
}

/** A row that has been spoken of is worth at least this much, however old it is. */
export const SPOKEN_OF = 1;
/** To name a row's identifier says more than to name its colour. */
const IDENTIFIER_WORTH = 6;
const ROWS_A_STEP = 1000;
const WORD = /[\p{L}\p{N}]+/gu;

/** Notes which cells a text mentions. It returns the same objects where nothing changes. */
export function* markingMentioned(lookups: Lookup[], text: string): Steps<Lookup[]> {
  if (lookups.length === 0) return lookups;
  const lower = text.toLowerCase();
  const words = new Set(lower.match(WORD));
  const occurs = createValueFinder(lower);
  const isMentioned = remembering((cell: string) => cell.length >= 3 && isIn(occurs, words, cell.toLowerCase()));
  const mark = (row: Row): Row => {
    let { mentioned } = row;
    for (const [at, cell] of row.cells.entries()) {
      if (isMentioned(cell) && !mentioned.includes(at)) mentioned = [...mentioned, at];
    }
    return mentioned === row.mentioned ? row : { ...row, mentioned };
  };
  const marked = lookups.map((lookup) => ({
    ...lookup,
    tables: lookup.tables.map((table) => ({ ...table, rows: [...table.rows] })),
  }));
  for (const { rows } of marked.flatMap(({ tables }) => tables)) {
    for (const [at, row] of rows.entries()) {
      rows[at] = mark(row);
      if ((at + 1) % ROWS_A_STEP === 0) yield;
    }
  }
  return marked;
}

function isIn(occurs: (value: string) => boolean, words: Set<string>, given: string): boolean {
  if (words.has(given)) return !/^(true|false|null|yes)$/.test(given);
  const [firstWord = given] = given.split(/[^\p{L}\p{N}]/u, 1);
  if (firstWord === given || (firstWord && !words.has(firstWord)) || /^group \d+$/.test(given)) return false;
  // A price of 15.50 is said as 15,50, and a time of 14:00:00 as 14:00.
  const cell = given.replace(/^(\d\d:\d\d):00$/, "$1");
  return occurs(cell) || (cell.includes(".") && occurs(cell.replace(".", ",")));
}

/** How much of a thing's worth is left once the conversation has reached message `now`. Age takes half at most. */
export function freshness(message: number, now: number): number {
  return 0.5 + 0.5 / (1 + Math.max(0, now - message) / 20);
}

/**
 * All rows, best first. A row counts for each of its cells that was mentioned, and more the fewer rows share that cell.
 * Of those that were not, a row from a short list comes before one from a long list.
 */
export function rankRows(lookups: Lookup[], now: number): Place[] {
  const places = lookups.flatMap((lookup) =>
    lookup.tables.flatMap((table) => {
      const uses = new Map<string, number>();
      const keyOf = (row: Row, at: number): string => `${at} ${row.cells[at]}`;
      for (const row of table.rows)
        for (const at of row.mentioned) uses.set(keyOf(row, at), (uses.get(keyOf(row, at)) ?? 0) + 1);
      const own = table.rows.map((row) => {
        const telling = row.mentioned.map(
          (at) => (isCode(row.cells[at]) ? IDENTIFIER_WORTH : 1) / (uses.get(keyOf(row, at)) ?? 1),
        );
        const spoken = telling.reduce((sum, part) => sum + part, 0);
        const listed = (row.cells.some(isCode) ? 0.9 : 0.3) / Math.sqrt(table.total);
        // A row that has no neighbours need not be told from them.
        const weight = table.total === 1 ? 0.3 : 2;
        return { lookup, table, row, worth: (spoken * weight + listed) * freshness(lookup.message, now) };
      });
      // An event that is shown without the newest would pass for how things stand.
      const best = own.reduce((most, { worth }) => Math.max(most, worth), 0);
      const newest = newestRows(table.rows.map(({ cells }) => cells));
      const first = newest.map((at) => ({ ...(own[at] as Place), worth: best }));
      return [...first, ...own.filter((_, at) => !newest.includes(at))];
    }),
  );
  return places.sort((a, b) => b.worth - a.worth);
}

/** Whether a cell looks like an identifier: one word, with letters and digits or with many digits. */
export function isCode(cell = ""): boolean {
  return /^(?=\S*\d)(?=\S*[A-Za-z])[\w#./-]{4,}$|^\d{5,}$/.test(cell);
}

/** The results with only these rows in them. */
export function withRows(lookups: Lookup[], rows: Set<Row>): Lookup[] {
  return lookups.map((lookup) => {
    const tables = lookup.tables.map((table) => ({ ...table, rows: table.rows.filter((row) => rows.has(row)) }));
    return { ...lookup, tables: tables.filter((table) => table.rows.length > 0) };
  });
}

const FEW_FIGURES = 2;

/** The table without its columns of figures that nobody mentioned, where it has many. Words and identifiers stay. */
export function narrow(table: KeptTable): KeptTable {
  const isFigure = (cell = ""): boolean => cell === "" || (/^[-\d][-\d.:+TZ]*$/.test(cell) && !/^\d{5,}$/.test(cell));
  const idle = table.columns.map((_, at) =>
    table.rows.every(({ cells, mentioned }) => isFigure(cells[at]) && !mentioned.includes(at)),
  );
  if (idle.filter(Boolean).length <= FEW_FIGURES || idle.every(Boolean)) return table;
  const pick = (cells: string[]): string[] => cells.filter((_, at) => !idle[at]);
  return {
    ...table,
    columns: pick(table.columns),
    rows: table.rows.map((row) => ({ ...row, cells: pick(row.cells) })),
  };
}
