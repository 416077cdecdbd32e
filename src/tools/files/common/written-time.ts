import { timeOf } from "../../../core/base/time.js";
import type { DateOrder } from "./conversation.js";

/** What one cell or timestamp says. */
export interface WrittenTime {
  /** The day that it names in each order, as 2026-03-02. Absent when it gives only the hour. */
  days?: Record<DateOrder, string | undefined>;
  /** As "10:32:00", with any offset. */
  clock?: string;
  /** A spreadsheet's count of days, which could as well be any other number. */
  isSerial?: boolean;
}

const LONGEST = 100;
const CLOCK =
  /(?:(?<=\d)t|(?<![\d:]))(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.? ?m\b\.?|h(?:rs?|oras)?\b\.?)? ?(?:(z|utc|gmt)(?![a-z]))? ?(?:([+-])(\d\d?):?(\d\d)?(?![\d/.-]))?/;
/** A zone's name after the hour. "CST" is three zones, so the time stays as written. */
const ZONE_NAME = /(?<=[\dmM]) (?:[A-Z]{1,3}T|\([\p{L} ]+\))$/u;
const WEEKDAY =
  /^(?:mon|tue|wed|thu|fri|sat|sun|lun|martes|mar(?=\W+\d+\W+(?:\d+\W+\d|[a-z]))|mie|jue|vie|sab|dom)[a-z]*/;
const DAY_HALVES: [RegExp, string][] = [
  [/(?<=\d) de la (?:manana|madrugada)\b|(?<=\b12:\d\d(?::\d\d)?) de la noche\b/, " am"],
  [/(?<=\d) (?:de la (?:tarde|noche)|del mediodia)\b/, " pm"],
];
const LINKS = /\b(?:de|del|of|at|a las?)\b|(?<=\d)(?:st|nd|rd|th)\b/g;
const MONTHS = [
  "january february march april may june july august september october november december",
  "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
].map((months) => months.split(" "));
/** Spreadsheets count days from here. The counts that are read lie between 2000 and 2100. */
const SERIAL = { start: Date.UTC(1899, 11, 30), least: 36_526, most: 73_050 };

/** Reads a date, an hour or both. Returns nothing unless all of the text is understood. */
export function readWrittenTime(written: string): WrittenTime | undefined {
  if (written.length > LONGEST) return undefined;
  const plain = written
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/\s+/g, " ");
  const lower = plain.replace(ZONE_NAME, (name) => (name === " GMT" ? name : "")).toLowerCase();
  const text = DAY_HALVES.reduce((worded, [words, half]) => worded.replace(words, half), lower);
  if (/^\d+(?:[.,]\d+)?$/.test(text) && !/^20\d{6}$/.test(text)) return readNumber(Number(text.replace(",", ".")));
  const match = CLOCK.exec(text);
  const clock = match ? readClock(match) : undefined;
  if (match && !clock) return undefined;
  const rest = text.replace(CLOCK, " ").trim().replace(WEEKDAY, "").replace(LINKS, " ");
  const parts = rest.replace(/^(20\d\d)(\d\d)(\d\d)$/, "$1 $2 $3").match(/[^\s,./|'-]+/g);
  if (!parts) return clock ? { clock } : undefined;
  const days = readDays(parts);
  return days && Object.values(days).some(Boolean) ? { days, clock } : undefined;
}

function readNumber(count: number): WrittenTime | undefined {
  const isSerial = count >= SERIAL.least && count < SERIAL.most;
  const serialTime = () => new Date(SERIAL.start + Math.round(count * 86_400) * 1000).toISOString();
  const time = isSerial ? serialTime().slice(0, 19) : timeOf({ createdAt: count });
  const [day, clock] = time?.split("T") ?? [];
  if (!day) return undefined;
  return { days: inAnyOrder(day), clock: isSerial && Number.isInteger(count) ? undefined : clock, isSerial };
}

function readClock(match: RegExpExecArray): string | undefined {
  const [, hours, minutes, seconds = "00", fraction, half, utc, sign, offsetHours = "", offsetMinutes = "00"] = match;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  if (Number(offsetHours) > 14 || Number(offsetMinutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const zone = sign ? `${sign}${pad(offsetHours)}:${offsetMinutes}` : utc && "Z";
  return `${pad(hour)}:${minutes}:${seconds}${fraction ? `.${fraction}` : ""}${zone ?? ""}`;
}

function readDays(parts: string[]): WrittenTime["days"] {
  if (parts.length !== 3) return undefined;
  const [first = "", second = "", third = ""] = parts;
  if (/^\d{4}$/.test(first)) return inAnyOrder(realDay(first, second, third));
  const monthFirst = realDay(third, first, second);
  if (monthNamed(first)) return inAnyOrder(monthFirst);
  const dayFirst = realDay(third, second, first);
  const yearFirst = third.length > 2 ? undefined : realDay(first, second, third);
  return { dmy: dayFirst, mdy: monthNamed(second) ? dayFirst : monthFirst, ymd: yearFirst };
}

function monthNamed(word: string): number {
  const numbers = MONTHS.map((months) => months.findIndex((month) => month.startsWith(word)) + 1);
  return word.length < 3 ? 0 : Math.max(...numbers);
}

function realDay(year: string, month: string, day: string): string | undefined {
  if (!/^(?:19|20)?\d\d$/.test(year)) return undefined;
  const date = `${year.padStart(4, "20")}-${pad(monthNamed(month) || month)}-${pad(day)}`;
  return /^\d{4}-\d\d-\d\d$/.test(date) ? timeOf({ createdAt: date }) : undefined;
}

function inAnyOrder(day: string | undefined): WrittenTime["days"] {
  return { dmy: day, mdy: day, ymd: day };
}

function pad(number: number | string): string {
  return String(number).padStart(2, "0");
}
