import { type Fields, fieldsOf, isFields, stringOf } from "../../../core/base/fields.js";
import { type Place, quote } from "../common/problem.js";
import { layoutOf, type Reading, tally } from "../common/reading.js";

/** Keys that hold a message's own parts, or a copy of another message. */
const OWN =
  /^(content|parts|tool.*|input|output|action|kwargs|attachments|root|(quoted|referenced|last|reply_?to).*)$/i;

/** Whether a value has a speaker and a text. With a "name" for its speaker, it is more likely a form's field. */
export function isMessage(value: unknown, reading: Reading): boolean {
  const { roleColumn, textColumn } = layoutOf(fieldsOf(value), reading);
  return textColumn.some((key) => !isFields(fieldsOf(value)[key])) && roleColumn.some((key) => key !== "name");
}

/** Counts what looks like a message within a record, or beside a list of them, where no reader looks. */
export function countUnread(record: Fields, reading: Reading, place: Place): void {
  const { answer, textColumn } = layoutOf(record, reading);
  const waiting = Object.entries(record).filter(([key]) => !textColumn.includes(key));
  for (const [key, value] of waiting) {
    const isAnswer = answer.includes(key) && /\p{L}/u.test(stringOf(value));
    if (!isAnswer && (typeof value !== "object" || OWN.test(key))) continue;
    if (isAnswer || isMessage(value, reading)) tally(reading, "unreadText", { ...place, values: [quote(key)] });
    for (const [name, inner] of Object.entries(value ?? {})) waiting.push([Array.isArray(value) ? key : name, inner]);
  }
}

/** Gives a notice if an API's answer says that there is more. */
export function notePages({ has_more, next_page, previous_page, meta, pages }: Fields, reading: Reading): void {
  const isPart = has_more || next_page || previous_page || fieldsOf(meta).has_more || fieldsOf(pages).next;
  if (isPart || Number(fieldsOf(meta).totalPages) > 1) tally(reading, "morePages");
}
