import { type Fields, isFields } from "../base/fields.js";
import type { Steps } from "../base/steps.js";
import { findValues } from "../values/find.js";
import { readCsv } from "./csv.js";

/** A part of a tool's result, with its keys stated once. */
export interface Table {
  /** Its key in the result. Empty for the result's own fields, or for a result that is a list. */
  name: string;
  columns: string[];
  rows: string[][];
}

/** A number that parsing would change: a long id, which it rounds, or 15.50. */
const FRAGILE_NUMBER = /\d{16}|\.\d*0[\s,\]}]|\d[eE][+-]?\d+[\s,\]}]/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;
/** Past these, a result is not a table in any useful sense. */
const DEEPEST = 32;
const MOST_COLUMNS = 200;
const MOST_TABLES = 200;

/** ISO 8601, or seconds or milliseconds since 1970. */
const SORTED_TIME = /^(\d{4}[-/]\d\d[-/]\d\d|1\d{9}(\d{3})?$)/;
/** The first column of a table whose rows belong to the rows of another, or to the groups of a list of lists. */
const PARENT = "of";

/** A JSON or CSV text as tables that hold all that it says, or `undefined` for any other text. */
export function* tablesOf(text: string): Steps<Table[] | undefined> {
  const root = parseJson(text);
  if (root === undefined) return csvAsTables(text);
  const builder = new TableBuilder();
  yield;
  builder.add(root);
  yield;
  return builder.finish();
}

function csvAsTables(text: string): Table[] | undefined {
  const [columns, ...rows] = readCsv(text) ?? [];
  return columns && [{ name: "", columns: columns.map((name) => name.trim()), rows }];
}

function parseJson(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    const parsed: unknown = JSON.parse(text);
    if (!FRAGILE_NUMBER.test(text)) return parsed;
    return JSON.parse(text.replace(STRING_OR_NUMBER, (all, number) => (number ? `"${number}"` : all)));
  } catch {
    return undefined;
  }
}

function isScalar(value: unknown): boolean {
  return typeof value !== "object" || value === null;
}

/** An object that is keyed by identifiers, such as `{ "card_17": {…}, "card_52": {…} }`, is a list of rows. */
function isKeyedList(node: Fields): boolean {
  const entries = Object.entries(node);
  return entries.length > 0 && entries.every(([key, value]) => isFields(value) && /\d/.test(key));
}

type Cells = Map<string, string>;

class TableBuilder {
  readonly #tables = new Map<string, Cells[]>();
  #tooComplex = false;

  add(root: unknown): void {
    if (isFields(root) && !isKeyedList(root)) this.#addRow("", root, new Map(), 0, true);
    else this.#addList("", root as Fields | unknown[], undefined, 0);
  }

  finish(): Table[] | undefined {
    const tables: Table[] = [];
    for (const [name, all] of this.#tables) {
      const rows = all.filter((cells) => cells.size > 0);
      const names = new Set<string>();
      for (const cells of rows) for (const column of cells.keys()) names.add(column);
      if (this.#tooComplex || names.size > MOST_COLUMNS) return undefined;
      const columns = [...names];
      if (rows.length > 0)
        tables.push({ name, columns, rows: rows.map((cells) => columns.map((column) => cells.get(column) ?? "")) });
    }
    return tables.length > 0 ? tables : undefined;
  }

  #addList(name: string, list: Fields | unknown[], parent: string | undefined, depth: number): void {
    for (const [key, child] of Object.entries(list)) {
      const cells: Cells = new Map(parent === undefined ? [] : [[PARENT, parent]]);
      if (Array.isArray(child) && !child.every(isScalar) && depth < DEEPEST) {
        this.#addList(name, child, `${parent ?? "group"} ${Number(key) + 1}`, depth + 1);
        continue;
      }
      if (!Array.isArray(list) && !Object.values(child as Fields).includes(key)) cells.set("key", key);
      this.#addRow(name, isFields(child) ? child : { value: child }, cells, depth + 1);
    }
  }

  #addRow(name: string, node: Fields, cells: Cells, depth: number, isOnlyRow = false): void {
    this.#tooComplex ||= depth > DEEPEST || this.#tables.size > MOST_TABLES;
    if (this.#tooComplex) return;
    const rows = this.#tables.get(name) ?? [];
    this.#tables.set(name, rows);
    rows.push(cells);
    const lists: [key: string, list: Fields | unknown[]][] = [];
    const groups: [key: string, group: Fields][] = [];

    const flatten = (fields: Fields, prefix: string, level: number): void => {
      for (const [key, given] of Object.entries(fields)) {
        // Text that is JSON again, as MCP tools return it, is read as such.
        const value = (typeof given === "string" && parseJson(given)) || given;
        const column = prefix + key;
        if (isScalar(value)) addCell(cells, column, String(value));
        else if (Array.isArray(value) && value.every(isScalar))
          addCell(cells, column, `[${value.map(String).join("; ")}]`);
        else if (Array.isArray(value) || isKeyedList(value as Fields)) lists.push([column, value as unknown[]]);
        else if (level > DEEPEST) this.#tooComplex = true;
        else if (depth === 0 && Object.keys(value as Fields).length > 0) groups.push([column, value as Fields]);
        else if (Object.keys(value as Fields).length === 0) addCell(cells, column, "{}");
        else flatten(value as Fields, `${column}.`, level + 1);
      }
    };
    flatten(node, "", depth);

    // Each object in the result's own fields is a table of one row, so that it can be shown or left out alone.
    for (const [key, group] of groups) this.#addRow(key, group, new Map(), 1, true);
    if (lists.length === 0) return;
    const own = isOnlyRow ? undefined : rowName(cells, rows.length);
    for (const [key, list] of lists) this.#addList(name ? `${name}.${key}` : key, list, own, depth + 1);
  }
}

/** A column that is taken keeps its cell. */
function addCell(cells: Cells, column: string, cell: string): void {
  if (cells.has(column)) addCell(cells, `${column}_`, cell);
  else cells.set(column, cell);
}

/** The places of the rows that may be the newest, in a table of events. Where its dates do not sort, they are its ends. */
export function newestRows(rows: string[][]): number[] {
  const [first = [], last = []] = [rows[0], rows.at(-1)];
  const isTime = (cell = ""): boolean => SORTED_TIME.test(cell) || findValues(cell.slice(0, 40))[0]?.kind === "date";
  const column = first.findIndex((cell, at) => cell !== last[at] && isTime(cell) && isTime(last[at]));
  if (column < 0) return [];
  if (!SORTED_TIME.test(first[column] ?? "")) return [rows.length - 1, 0];
  const timeOf = (at: number): string => (SORTED_TIME.test(rows[at]?.[column] ?? "") ? (rows[at]?.[column] ?? "") : "");
  return [rows.reduce((best, _, at) => (timeOf(at) >= timeOf(best) ? at : best), 0)];
}

/** How the rows of a nested list refer to the row that holds them: by its identifier, or else by a number that it is given. */
function rowName(cells: Cells, number: number): string {
  for (const [column, cell] of cells) if (/(^|[_\s-])id$|Id$|^key$/.test(column) && cell) return cell;
  addCell(cells, "row", `row ${number}`);
  return `row ${number}`;
}
