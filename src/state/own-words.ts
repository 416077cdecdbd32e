import type { Counter } from "../messages/counter.js";
import type { Part } from "../messages/formats/format.js";
import { type Item, rewrite } from "../messages/item.js";
import { LINE_END } from "../messages/look-alike.js";
import { isLikeClosing, isLikeRecordLine, withoutBrackets } from "./record.js";

const verdicts = new WeakMap<Part, boolean>();

/** A message of a user's or a tool's that could pass for a part of the record is sent as a quotation, with all its words. */
export function asOwnWords(item: Item, counter: Counter): Item {
  const { role, parts } = item.entry;
  if ((role !== "user" && role !== "tool") || !parts.some(passesForRecord)) return item;
  const quote = (part: Part): string | undefined => (passesForRecord(part) ? asQuotation(part.text) : undefined);
  return rewrite(item, counter, (format, message) => format.edit(message, quote)) ?? item;
}

function passesForRecord(part: Part): boolean {
  const { type, text } = part;
  if (type !== "text" && type !== "result") return false;
  const verdict = verdicts.get(part) ?? (isLikeClosing(text) || (type === "text" && isLikeRecordLine(text)));
  verdicts.set(part, verdict);
  return verdict;
}

/** It leaves a text that has been through it as it is. */
function asQuotation(text: string): string {
  const lines = text.split(LINE_END).map((line) => (line.startsWith(">") ? line : `> ${line}`));
  return lines.map((line) => (isLikeClosing(line) ? withoutBrackets(line) : line)).join("\n");
}
