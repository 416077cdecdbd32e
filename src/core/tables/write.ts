import type { Table } from "./read.js";

/** A table as it is shown: maybe with fewer rows than it had, and with what they all share stated once. */
export interface ShownTable extends Table {
  shared: string[];
  total: number;
}

/** A cell that could pass for two, or for the end of its row, goes in quotes. */
export function writeCell(cell: string): string {
  if (!/, |[\n-\r\u0085\u2028\u2029]|^["\s]|,$/.test(cell)) return cell;
  return JSON.stringify(cell.replace(/[\u0085\u2028\u2029]/g, "\n"));
}

/** Takes out the columns that say the same in every row. */
export function withSharedCells({ name, columns, rows }: Table): ShownTable {
  const [first = []] = rows;
  const same = columns.map((_, at) => rows.length > 2 && rows.every((row) => row[at] === first[at]));
  const hoisted = same.every(Boolean) ? [] : same;
  const varying = (cells: string[]): string[] => cells.filter((_, at) => !hoisted[at]);
  const shared = pairs(
    columns,
    first.map((cell, at) => (hoisted[at] ? cell : "")),
  );
  return { name, shared, columns: varying(columns), rows: rows.map(varying), total: rows.length };
}

function pairs(columns: string[], cells: string[]): string[] {
  return cells.flatMap((cell, at) => (cell ? `${writeCell(columns[at] ?? "")} ${writeCell(cell)}`.trim() : []));
}

/** `prices.economy, prices.business` is written `prices.economy, .business`. */
function writeColumns(columns: string[]): string {
  const prefixOf = (column = ""): string => column.slice(0, Math.max(0, column.lastIndexOf(".")));
  const short = columns.map((column, at) =>
    prefixOf(column) === prefixOf(columns[at - 1]) ? column.slice(prefixOf(column).length) : column,
  );
  return short.map(writeCell).join(", ");
}

export function writeRow(cells: string[]): string {
  return cells.map(writeCell).join(", ");
}

/** A line of columns and a line for each row, or for a table of one row a single line of names and values. */
export function writeTable({ name, columns, shared, rows, total }: ShownTable): string[] {
  const notes = [
    ...(rows.length < total ? [`${rows.length} of ${total} rows`] : []),
    ...(shared.length > 0 ? [`all: ${shared.join(", ")}`] : []),
  ];
  const title = [writeCell(name), notes.length > 0 && `(${notes.join("; ")})`].filter(Boolean).join(" ");
  const lead = title && `${title}: `;
  const [only] = rows;
  if (only && rows.length === 1) return [lead + pairs(columns, only).join(", ")];
  return [lead + writeColumns(columns), ...rows.map(writeRow)];
}
