import { fieldsOf } from "../base/fields.js";
import { timeOf } from "../base/time.js";
import type { DateOrder, ReadOptions } from "./common/conversation.js";
import { fail, type Problem, quote } from "./common/problem.js";
import type { ProblemCode } from "./common/problem-texts.js";
import type { Reading, Stamp } from "./common/reading.js";
import { readWrittenTime, type WrittenTime } from "./common/written-time.js";

interface Cell {
  stamp: Stamp;
  text: string;
  time: WrittenTime | undefined;
}

/** Marks a message whose `createdAt` was set here, and holds any that it had. A symbol survives a spread, but not JSON. */
const WRITTEN = Symbol("createdAt as written");

/** Gives messages their `createdAt`, and a notice if there are times that it could not give. */
export function addTimes(reading: Reading): void {
  const notice = reading.options.timeColumn === "" ? undefined : setTimes(reading);
  if (notice) reading.notices.push(notice);
}

function setTimes({ stamps, options, headings, app }: Reading): Problem | undefined {
  const { timeColumn, dateOrder } = options;
  if (timeColumn !== undefined && stamps.every(({ texts }) => texts.length === 0))
    fail("noTimeColumn", [quote(timeColumn)], { setting: "timeColumn" });
  const rows = readCells(stamps);
  const dates = rows.flat().filter(({ time }) => time?.days);
  const order = dateOrder ?? settleOrder(dates);
  if (typeof order !== "string") return order;

  const dayOf = ({ time }: Cell): string | undefined => time?.days?.[order];
  for (const row of rows) {
    const [first, ...others] = row.filter(dayOf);
    const other = first && others.find((cell) => dayOf(cell) !== dayOf(first));
    if (!first || !other) continue;
    return { ...noticeOf("twoTimes", first, other), setting: "timeColumn" };
  }

  const unread: Cell[] = [];
  for (const row of rows) {
    const dated = row.find(dayOf);
    const faulty = row.find(({ time }) => !time || time.days);
    if (dated) setTime(dated.stamp.message, [dayOf(dated), clockOf(row)].filter(Boolean).join("T"), options);
    else if (faulty) unread.push(faulty);
  }
  const [first] = unread;
  if (!first) return undefined;
  const hasOthers = !app && headings.length > 3;
  const setting = first.time ? "dateOrder" : hasOthers ? "timeColumn" : undefined;
  return { ...first.stamp.place(), code: "unreadDate", values: [quote(first.text), String(unread.length)], setting };
}

function noticeOf(code: ProblemCode, ...cells: [Cell, ...Cell[]]): Problem {
  return { ...cells[0].stamp.place(), code, values: cells.map(({ text }) => quote(text)), setting: "dateOrder" };
}

function readCells(stamps: Stamp[]): Cell[][] {
  const rows = stamps.map((stamp) =>
    stamp.texts.filter(Boolean).map((text): Cell => ({ stamp, text, time: readWrittenTime(text) })),
  );
  // Among other numbers, such as the milliseconds into a call, one in the range of a spreadsheet's days is chance.
  const cells = rows.flat();
  if (cells.some(({ text, time }) => !time && /^[1-9][\d.,]*$/.test(text))) {
    for (const cell of cells) if (cell.time?.isSerial) cell.time = undefined;
  }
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
function setTime(message: object, createdAt: string, { timeColumn }: ReadOptions): void {
  const fields = fieldsOf(message);
  if (timeColumn === undefined && timeOf(fields)) return;
  Object.assign(message, { createdAt, [WRITTEN]: "createdAt" in fields ? { createdAt: fields.createdAt } : {} });
}

/** Undoes `addTimes` on a message or a copy of it. A `createdAt` that the file gave it comes back as written. */
export function withoutAddedTime(message: object): object {
  if (!(WRITTEN in message)) return message;
  const { createdAt: _added, [WRITTEN]: written, ...rest } = message as { createdAt?: string; [WRITTEN]: object };
  return { ...rest, ...written };
}
