import { type Fields, fieldsOf } from "./fields.js";

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** A count since 1970 is in seconds below the first of these, and in milliseconds below the second: both are in 2286. */
const MOST_SECONDS = 1e10;
const MOST_MILLISECONDS = 1e13;
/** A smaller count would be before 2001, so it is a sequence number or an offset, and not a time. */
const LEAST_SECONDS = 1e9;
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/** A day as `dayOf` writes it. */
export const DAY = /(?:Sun|Mon|Tue|Wed|Thu|Fri|Sat) \d{4}-\d\d-\d\d/;

/** When a message says that it was sent, in ISO 8601. A form that could be read in two ways, like 03/04/2026, is not read. */
export function timeOf(message: Fields): string | undefined {
  // LangChain's classes keep a caller's own fields in `additional_kwargs`. The AI SDK shows middleware only `providerOptions`.
  const extra = fieldsOf(message.additional_kwargs ?? fieldsOf(message.providerOptions).summarizer);
  const given = message.createdAt ?? message.timestamp ?? extra.createdAt ?? extra.timestamp;
  if (typeof given === "string" && ISO.test(given)) return isRealDay(given.slice(0, 10)) ? given : undefined;
  if (typeof given !== "number" && typeof given !== "string" && !(given instanceof Date)) return undefined;
  const count = Number(given);
  const milliseconds = count < MOST_SECONDS ? count * 1000 : count;
  const isTime = milliseconds >= LEAST_SECONDS * 1000 && milliseconds < MOST_MILLISECONDS;
  return isTime ? new Date(milliseconds).toISOString() : undefined;
}

function isRealDay(date: string): boolean {
  return new Date(date).toJSON()?.startsWith(date) === true;
}

export function isTimeZone(name: unknown): boolean {
  try {
    return typeof name === "string" && Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}

/** Gives a time's day, such as "Mon 2026-03-02". */
export type DayOf = (time: string) => string;

/** The day is the one in `timeZone`. Without one, or for a time with no offset, it is the day as written. */
export function createDayOf(timeZone: string | undefined): DayOf {
  const options = { timeZone, year: "numeric", month: "2-digit", day: "2-digit" } as const;
  const zoned = timeZone && new Intl.DateTimeFormat("en-US", options);
  return (time) => {
    let [, date = "", offset] = ISO.exec(time) ?? [];
    const instant =
      zoned && offset ? Date.parse(time.replace(",", ".").replace(/T(.*[+-]\d\d)$/, "T$1:00")) : Number.NaN;
    if (zoned && !Number.isNaN(instant)) {
      const [month, day, year] = zoned.format(instant).split("/");
      date = `${year}-${month}-${day}`;
    }
    return `${WEEKDAYS[new Date(date).getUTCDay()]} ${date}`;
  };
}
