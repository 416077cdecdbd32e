import Papa from "papaparse";
import type { Fields } from "../../../core/base/fields.js";
import { readAppExport } from "../apps/index.js";
import { findLayout, type Layout, requireColumn } from "../common/columns.js";
import type { Conversation, ReadOptions } from "../common/conversation.js";
import { fail, lineAt, quote } from "../common/problem.js";
import type { Reading, Source } from "../common/reading.js";
import { readRecords } from "../records/read-records.js";
import { type Header, unpad } from "./table-header.js";

type Row = Source & { value: Fields; cells: string[] };

export function readTable(text: string, header: Header | undefined, reading: Reading): Conversation[] {
  if (!header) fail("noHeader", [], { line: 1, setting: "delimiter" });
  // As the keys of a record, two headings of one name must differ.
  const headings = header.headings.map((heading, at, all) => heading + " ".repeat(at - all.indexOf(heading)));
  const layout = findLayout(headings, reading.options, { line: header.line });
  const rows = readRows(text, { ...header, headings });
  Object.assign(reading, { layout, sources: rows });
  const records = rows.map(({ value }) => value);
  const exported = readAppExport(records, reading);
  if (exported) return exported;
  checkRows(rows, layout, header.delimiter, reading.options);
  const said = records.map((record) => ({ record, isRow: true }));
  return readRecords(said, reading);
}

function checkRows(rows: Row[], layout: Layout, delimiter: string, options: ReadOptions): void {
  const { headings, place } = layout;
  const roleAt = headings.indexOf(requireColumn(layout, "roleColumn", options));
  const textAt = headings.indexOf(requireColumn(layout, "textColumn", options));
  const isEmpty = (at: number): boolean => rows.length > 0 && rows.every(({ cells }) => cells[at]?.trim() === "");
  if (isEmpty(textAt)) fail("emptyText", [], { ...place, setting: headings.length > 2 ? "textColumn" : undefined });
  if (isEmpty(roleAt)) fail("emptySpeakers", [], { ...place, setting: headings.length > 2 ? "roleColumn" : undefined });
  const width = rows.reduce((least, { cells }) => Math.min(least, cells.length), Number.POSITIVE_INFINITY);
  for (const { cells, line } of rows) {
    // An unquoted delimiter cuts the text in two. Where rows omit their empty last cells, only a space gives it away.
    const next = cells[textAt + 1] ?? "";
    const isSplit = cells.length > width && next.trim() && (cells.length > headings.length || /^ \S/.test(next));
    const hasExtra = cells.slice(headings.length).some((cell) => cell.trim());
    if (isSplit || hasExtra) fail("manyCells", [quote(delimiter)], { line });
    if (cells.length <= Math.max(roleAt, textAt)) fail("fewCells", [], { line });
  }
}

/** The rows below the header, without blank ones and repeated headers. */
function readRows(text: string, { delimiter, headings, ...header }: Header): Row[] {
  const body = unpad(text.slice(header.offset), delimiter);
  const rows: Row[] = [];
  let { line } = header;
  let offset = 0;
  Papa.parse<string[]>(body, {
    delimiter,
    newline: "\n",
    step({ data: cells, errors, meta }) {
      if (errors.length > 0) fail("openQuote", [], { line });
      const isHeader = headings.every((heading, at) => heading.trim() === cells[at]?.trim());
      const value = Object.fromEntries(headings.map((heading, at) => [heading, cells[at]?.trim() ?? ""]));
      if (!isHeader && cells.some((cell) => cell.trim())) rows.push({ cells, value, text: "", line });
      line += lineAt(body.slice(offset, meta.cursor), Number.POSITIVE_INFINITY) - 1;
      offset = meta.cursor;
    },
  });
  return rows;
}
