import { runNow, type Steps } from "../base/steps.js";
import type { Mention } from "../facts/mentions.js";
import { identifiersIn, scan } from "../facts/scan.js";
import type { Counter } from "../messages/counter.js";
import { newestRows, type Table, tablesOf } from "../tables/read.js";
import { type ShownTable, withSharedCells, writeRow, writeTable } from "../tables/write.js";
import { listLeftOut, REMEMBERED_FROM, shorteningText, valuesRoom } from "./text.js";

const WHOLE = "[…shortened to tables, with nothing left out…]";

const SURELY_OVER = 100;

function cutMarker(values: string): string {
  return `[…shortened to tables, with rows left out${values && `. Values left out: ${values}`}…]`;
}

/** All that a JSON or CSV result says, as tables. Any other text stays as it is. */
export function asTables(text: string): string {
  return runNow(tablesOf(text))?.map(withSharedCells).flatMap(writeTable).join("\n") ?? text;
}

/** A tool's result in so many tokens. JSON and CSV become tables, which are cut only between rows. */
export function shorteningResult(text: string, tokens: number, counter: Counter): Steps<string> {
  return counter.memo.remember(text, `result in ${tokens}`, shortening(text, tokens, counter), REMEMBERED_FROM);
}

function* shortening(text: string, tokens: number, counter: Counter): Steps<string> {
  const { tables } = scan(text, [], counter.memo);
  const short = tables && (yield* shortenTables(tables, yield* identifiersIn(text, counter.memo), tokens, counter));
  return short ?? (yield* shorteningText(text, tokens, counter));
}

export function leavesNothingOut(shortened: string): boolean {
  return shortened.startsWith(WHOLE);
}

function* shortenTables(
  tables: Table[],
  identifiers: Mention[],
  tokens: number,
  counter: Counter,
): Steps<string | undefined> {
  const shown = tables.map(withSharedCells);
  const costOf = rememberingCosts(counter);
  const all = yield* firstRows(shown, tokens - counter.text(`${WHOLE}\n`), costOf);
  if (all.every(({ rows, total }) => rows.length === total)) {
    const whole = [WHOLE, ...shown.flatMap(writeTable)].join("\n");
    if ((yield* counter.inSteps(whole)) <= tokens) return whole;
  }

  const free = tokens - counter.text(`\n${cutMarker("…")}`);
  let forRows = free;
  for (let round = 0; round < 20 && forRows > 0; round++) {
    const kept = (yield* firstRows(shown, forRows, costOf)).filter(({ rows }) => rows.length > 0);
    // One long text in a wrapper is not a table to cut between rows.
    if (kept.length === 0 || leavesOutMainText(shown, kept)) return undefined;
    const rows = kept.flatMap(writeTable).join("\n");
    const size = kept.reduce((sum, table) => sum + table.tokens, 0);
    yield;
    const marker = cutMarker(listLeftOut(identifiers, rows, Math.max(free - size, valuesRoom(free)), counter));
    yield;
    const short = `${rows}\n${marker}`;
    // The parts are counted first, since that spares counting a long text that is going to be cut again.
    const ofParts = size + counter.text(marker) - tokens;
    const excess = ofParts > SURELY_OVER ? ofParts : (yield* counter.inSteps(short)) - tokens;
    if (excess <= 0) return short;
    forRows = Math.min(forRows, size) - excess;
  }
  return undefined;
}

/** Whether a table of one row is missing although it is most of the result. */
function leavesOutMainText(all: ShownTable[], kept: ShownTable[]): boolean {
  const sizeOf = ({ rows }: ShownTable): number => rows.reduce((sum, row) => sum + row.join("").length, 0);
  const missing = all.filter(({ name, total }) => total === 1 && !kept.some((table) => table.name === name));
  const total = all.reduce((sum, table) => sum + sizeOf(table), 0);
  return missing.some((table) => sizeOf(table) > Math.max(1000, total / 2));
}

type RowCost = (table: ShownTable, row: string[], isFirst: boolean) => number;

/** A table's first row pays for its heading. */
function rememberingCosts(counter: Counter): RowCost {
  const costs = new Map<string[], number>();
  return (table, row, isFirst) => {
    const write = (): string => (isFirst ? writeTable({ ...table, rows: [row] }).join("\n") : writeRow(row));
    const cost = costs.get(row) ?? counter.text(`${write()}\n`);
    costs.set(row, cost);
    return cost;
  };
}

/** The rows that fit, taken from each table in turn, so that a long list does not push out a short one. Of events, the newest goes first. */
function* firstRows(tables: ShownTable[], tokens: number, costOf: RowCost): Steps<(ShownTable & { tokens: number })[]> {
  const kept = tables.map((table) => ({ ...table, rows: [] as string[][], tokens: 0 }));
  const orders = tables.map(({ rows }) => [
    ...new Set([...newestRows(rows).map((at) => rows[at] as string[]), ...rows]),
  ]);
  let free = tokens;
  let open = tables.map((_, at) => at);
  for (let index = 0; open.length > 0; index++) {
    open = open.filter((at) => {
      const table = tables[at] as ShownTable;
      const row = orders[at]?.[index];
      // No token holds more characters than this, so a huge cell need not be counted.
      if (!row || row.join("").length > free * 12) return false;
      const cost = costOf(table, row, index === 0);
      const own = kept[at];
      if (cost > free || !own) return false;
      free -= cost;
      own.rows.push(row);
      own.tokens += cost;
      return true;
    });
    yield;
  }
  return kept.map((table, at) => {
    const taken = new Set(table.rows);
    return { ...table, rows: tables[at]?.rows.filter((row) => taken.has(row)) ?? [] };
  });
}
