import type { Fields } from "../../core/base/fields.js";
import { timeOf } from "../../core/base/time.js";
import type { DateOrder, ReadOptions } from "./common/conversation.js";
import { fail, type Problem, quote } from "./common/problem.js";
import type { Entry, Reading } from "./common/reading.js";
import { readWrittenTime, type WrittenTime } from "./common/written-time.js";

interface Cell {
  entry: Entry;
  text: string;
  time: WrittenTime | undefined;
}

/** Marks a message whose `createdAt` was set here, and holds any that it had. A symbol survives a spread, but not JSON. */
const WRITTEN = Symbol("createdAt as written");

/** Gives messages their `createdAt`. Returns a notice if there are times that it could not give. */
export function addTimes({ entries, options, layout, app }: Reading): Problem | undefined {
  const { timeColumn, dateOrder } = options;
  if (timeColumn && entries.every(({ times }) => !times?.length))
    fail("noTimeColumn", [quote(timeColumn)], { setting: "timeColumn" });
  const rows = readCells(entries.filter(({ message }) => timeColumn !== "" && message.role !== "skip"));
  const dates = rows.flat().filter(({ time }) => time?.days);
  const order = dateOrder ?? settleOrder(dates);
  if (typeof order !== "string") return order;

  const dayOf = ({ time }: Cell): string | undefined => time?.days?.[order];
  for (const row of rows) {
    const [first, ...others] = row.filter(dayOf);
    const other = first && others.find((cell) => dayOf(cell) !== dayOf(first));
    if (first && other) return { ...noticeOf("twoTimes", first, other), setting: "timeColumn" };
  }

  const unread: Cell[] = [];
  for (const row of rows) {
    const dated = row.find(dayOf);
    const faulty = row.find(({ time }) => !time || time.days);
    if (dated) setTime(dated.entry.message, [dayOf(dated), clockOf(row)].filter(Boolean).join("T"), options);
    else if (faulty) unread.push(faulty);
  }
  const [first] = unread;
  if (!first) return undefined;
  const hasOthers = !app && (layout?.headings.length ?? 0) > 3;
  const setting = first.time ? "dateOrder" : hasOthers ? "timeColumn" : undefined;
  return { ...first.entry.place, code: "unreadDate", values: [quote(first.text), String(unread.length)], setting };
}

function noticeOf(code: Problem["code"], ...cells: [Cell, ...Cell[]]): Problem {
  return { ...cells[0].entry.place, code, values: cells.map(({ text }) => quote(text)), setting: "dateOrder" };
}

function readCells(entries: Entry[]): Cell[][] {
  const cellOf = (entry: Entry, text: string): Cell => ({ entry, text, time: readWrittenTime(text) });
  const rows = entries.map((entry) => (entry.times ?? []).filter(Boolean).map((text) => cellOf(entry, text)));
  // Among other numbers, such as the milliseconds into a call, one in the range of a spreadsheet's days is chance.
  const cells = rows.flat();
  if (cells.some(({ text, time }) => !time && /^[1-9][\d.,]*$/.test(text)))
    for (const cell of cells) if (cell.time?.isSerial) cell.time = undefined;
  return rows;
}

/** The order that the file's dates prove, as 25/03/2026 does. The order of the rows proves nothing. */
function settleOrder(dates: Cell[]): DateOrder | Problem {
  const open = dates.filter(({ time }) => time?.days?.dmy !== time?.days?.mdy);
  const dayFirst = open.find(({ time }) => !time?.days?.mdy);
  const monthFirst = open.find(({ time }) => !time?.days?.dmy);
  const short = dates.filter(({ time }) => time?.days?.ymd !== time?.days?.dmy);
  if (short[0] && looksYearFirst(short)) return noticeOf("yearInDoubt", short[0]);
  if (dayFirst && monthFirst) return noticeOf("mixedOrder", monthFirst, dayFirst);
  if (open[0] && !dayFirst && !monthFirst) return noticeOf("dayInDoubt", open[0]);
  return monthFirst ? "mdy" : "dmy";
}

/** 26/03/02 and 26/03/03 are two days of one year, or one day of two years. */
function looksYearFirst(dates: Cell[]): boolean {
  if (!dates.every(({ time }) => time?.days?.ymd)) return false;
  const count = (from: number, to: number) => new Set(dates.map(({ time }) => time?.days?.ymd?.slice(from, to))).size;
  return count(0, 4) < count(8, 10);
}

/** A date column may carry a midnight that means nothing, beside the column with the real hour. */
function clockOf(row: Cell[]): string | undefined {
  const clocks = row.flatMap(({ time }) => time?.clock ?? []);
  const hour = row.find(({ time }) => time && !time.days)?.time?.clock;
  const zoned = clocks.find((clock) => /[Z+-]/.test(clock) && !clock.startsWith("00:00:00"));
  return zoned ?? hour ?? clocks[0];
}

/** A message in one of the library's formats that already tells its time stays as it is. */
function setTime(message: Fields, createdAt: string, { timeColumn }: ReadOptions): void {
  if (timeColumn === undefined && timeOf(message)) return;
  Object.assign(message, { createdAt, [WRITTEN]: "createdAt" in message ? { createdAt: message.createdAt } : {} });
}

/** Undoes `addTimes` on a message or a copy of it. A `createdAt` that the file gave it comes back as written. */
export function withoutAddedTime(message: object): object {
  if (!(WRITTEN in message)) return message;
  const { createdAt: _added, [WRITTEN]: written, ...rest } = message as { createdAt?: string; [WRITTEN]: object };
  return { ...rest, ...written };
}
