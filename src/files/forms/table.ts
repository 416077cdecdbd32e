import Papa from "papaparse";
import { readAppExport } from "../apps/index.js";
import { candidates, findColumn, pickedColumns, requireColumn } from "../common/columns.js";
import { type Conversation, group, INTERNAL_NOTE } from "../common/conversation.js";
import { idOf } from "../common/item.js";
import { fail, lineAt, locate, quote } from "../common/problem.js";
import type { Reading } from "../common/reading.js";
import { timeColumns, timeText } from "../common/time-columns.js";
import { internalNotes } from "./internal-notes.js";
import { type Header, unpad } from "./table-header.js";

interface Row {
  cells: string[];
  line: number;
}

export function readTable(text: string, header: Header | undefined, reading: Reading): Conversation[] {
  if (!header) fail("noHeader", [], { line: 1, setting: "delimiter" });
  const { headings, line } = header;
  const { options } = reading;
  reading.headings = headings;
  reading.columns = pickedColumns(headings, options);
  const rows = readRows(text, header);

  if (!options.roleColumn && candidates(headings, "roleColumn", options).length === 0) {
    const items = rows.map(({ cells, line }) => {
      const value = Object.fromEntries(headings.map((heading, at) => [heading, cells[at]?.trim()]));
      return { value, source: "", line, path: [] };
    });
    const exported = readAppExport(items, reading);
    if (exported) return exported;
  }

  const [roleAt, textAt, idAt] = locate(
    () => ({ line }),
    (): [number, number, number] => {
      const role = requireColumn(headings, "roleColumn", options);
      const text = requireColumn(headings, "textColumn", options);
      const id = (options.conversationColumn ? requireColumn : findColumn)(headings, "conversationColumn", options);
      return [headings.indexOf(role), headings.indexOf(text), id === undefined ? -1 : headings.indexOf(id)];
    },
  );
  const isEmpty = (at: number): boolean => rows.length > 0 && rows.every(({ cells }) => cells[at]?.trim() === "");
  const hasOthers = headings.length > 2;
  if (isEmpty(textAt)) fail("emptyText", [], { line, setting: hasOthers ? "textColumn" : undefined });
  if (isEmpty(roleAt)) fail("emptySpeakers", [], { line, setting: hasOthers ? "roleColumn" : undefined });
  // A spreadsheet's merged cell gives the id of a lone conversation only on its first row.
  const hasIds = idAt >= 0 && rows.slice(1).some(({ cells }) => cells[idAt]?.trim());
  const notes = internalNotes(
    headings,
    rows.map(({ cells }) => cells),
  );
  const timeHeadings = timeColumns(headings, options);
  const width = rows.reduce((least, { cells }) => Math.min(least, cells.length), Number.POSITIVE_INFINITY);

  /** Whether an unquoted delimiter cut the text in two. */
  function isSplit(cells: string[]): boolean {
    if (cells.slice(headings.length).some((cell) => cell.trim())) return true;
    if (cells.length === width || !cells[textAt + 1]?.trim()) return false;
    // Where rows omit their empty last cells, only the space after the delimiter gives it away.
    return cells.length > headings.length || /^ \S/.test(cells[textAt + 1] ?? "");
  }

  const entries = rows.map(({ cells, line }) => {
    const place = () => ({ line });
    if (isSplit(cells)) fail("manyCells", [quote(header.delimiter)], { line });
    const [name, content] = [roleAt, textAt].map((at) => cells[at]?.trim());
    if (name === undefined || content === undefined) fail("fewCells", [], { line });
    const id = locate(place, () => idOf((hasIds ? cells : rows[0]?.cells)?.[idAt]));
    if (hasIds && !id && name) fail("noId", [], { line, setting: "conversationColumn" });
    const message = { role: undefined, content };
    reading.spoken.push({ message, name: notes.has(cells) ? INTERNAL_NOTE : name, place });
    const texts = headings.flatMap((heading, at) =>
      timeHeadings.includes(heading) ? timeText(heading, cells[at]) : [],
    );
    if (texts.length > 0) reading.stamps.push({ message, texts, place });
    return { id, message, cells };
  });
  reading.ungrouped = { headings, rows: entries };
  return group(entries);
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
      const isHeader = headings.every((heading, at) => heading === cells[at]?.trim());
      if (!isHeader && cells.some((cell) => cell.trim())) rows.push({ cells, line });
      line += lineAt(body.slice(offset, meta.cursor), Number.POSITIVE_INFINITY) - 1;
      offset = meta.cursor;
    },
  });
  return rows;
}
