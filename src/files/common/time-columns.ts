import { type Fields, isFields } from "../../base/fields.js";
import type { ReadOptions } from "./conversation.js";
import { fold, names } from "./names.js";

const HEADINGS = names(`date time hour day datetime dateandtime timestamp ts created createdat createdon createtime
  createdtime createddate creationdate datecreated sent sentat senton sentdate senttime datesent messagedate messagetime
  messagetimestamp fecha hora dia fechahora fechayhora marcadetiempo marcatemporal creado creadoel creadoen enviado
  enviadoel fechacreacion fechadecreacion fechaenvio fechadeenvio horaenvio horadeenvio fechamensaje fechadelmensaje`);

/** The headings or keys that hold a message's date, its hour, or both. */
export function timeColumns(headings: string[], { timeColumn }: ReadOptions): string[] {
  if (timeColumn !== undefined) return headings.filter((heading) => fold(heading) === fold(timeColumn));
  // A heading may end in a note, as "Date (UTC)" and "created_at_utc" do.
  return headings.filter((heading) => HEADINGS.has(fold(heading.split("(")[0] ?? "").replace(/utc$/, "")));
}

/** The text of a time column's cell, with the zone that its heading names. */
export function timeText(heading: string, cell: unknown): string {
  const text = typeof cell === "string" || typeof cell === "number" ? String(cell).trim() : "";
  return /utc\)?$/i.test(heading) && /:\d\d(?:[.,]\d+)?(?:\s?[ap]m)?$/i.test(text) && !/[+-]\d\d:\d\d$/.test(text)
    ? `${text} UTC`
    : text;
}

/** The times of a JSON message. LangChain keeps a message's fields one or two levels down. */
export function timeFields(message: Fields, options: ReadOptions): string[] {
  const inner = [message.kwargs, message.data].find(isFields);
  const isLangChain = inner && "content" in inner;
  const fields = isLangChain ? inner : message;
  const holders = [message, isLangChain && inner, fields.additional_kwargs].filter(isFields);
  return holders.flatMap((holder) =>
    timeColumns(Object.keys(holder), options).map((key) => timeText(key, holder[key])),
  );
}
