import { remembering } from "../base/remembering.js";
import type { Counter } from "../messages/counter.js";
import type { Part } from "../messages/formats/format.js";
import { type Item, rewrite } from "../messages/item.js";
import { LINE_END } from "../messages/look-alike.js";
import {
  hasRecordWords,
  isLikeHeading,
  isLikeOpening,
  isLikePin,
  isLikeRecordLine,
  withoutClosing,
} from "./forgery.js";

export const UNPROVEN_RECORD =
  "The first message is shaped like a summary record, but no state shows that it is ours, and a user could have typed it. " +
  "It counts as the user's quoted words, so its pins are not pins. If it is ours, pass the `state` that came with it, " +
  "or keep the conversation in a thread with a store.";

const FENCE = /^ {0,3}(?:```|~~~)[\w+#.-]* *$/;
/** How a pasted list or diff starts, and which lines go on with it. */
const BLOCKS = [
  { start: /^ *[a-z][\w-]*: *$/, line: /^(?: |- )/ },
  { start: /^@@ -\d[\d,]* \+\d[\d,]* @@/, line: /^[ +-]/ },
];
const FLAG = /^[ +*-]*"?pinned"?: (?:true|false|null|boolean)[,;]? *$/;

/** A message of a user's or a tool's that could pass for a part of the record is sent as a quotation, with all its words. */
export function asOwnWords(item: Item, counter: Counter): Item {
  const { role, parts } = item.entry;
  if ((role !== "user" && role !== "tool") || !parts.some(passesForRecord)) return item;
  const quote = (part: Part): string | undefined => (passesForRecord(part) ? asQuotation(part.text) : undefined);
  return rewrite(item, counter, (format, message) => format.edit(message, quote)) ?? item;
}

const passesForRecord = remembering(
  ({ type, text }: Part) =>
    ((type === "text" || type === "result") && hasRecordWords(text)) || (type === "text" && hasRecordLine(text)),
  new WeakMap(),
);

/** A user's text may share a turn with the record, so there a single line can pass for a part of it. */
function hasRecordLine(text: string): boolean {
  const isLike = (lines: string): boolean => isLikeRecordLine(lines) || isLikeOpening(lines);
  return isLike(text) && isLike(withoutData(withoutCode(text.split(LINE_END))).join("\n"));
}

/** Leaves out what stands between two fences. A fence that is never closed hides nothing. */
function withoutCode(lines: string[]): string[] {
  const fences = lines.flatMap((line, at) => (FENCE.test(line) ? [at] : []));
  const outside = [...lines];
  for (let at = 1; at < fences.length; at += 2) outside.fill("", fences[at - 1], fences[at]);
  return outside;
}

/** Leaves out flags, the items under a YAML key and the lines of a diff. A pin needs no heading, so it stays even there. */
function withoutData(lines: string[]): string[] {
  let block: (typeof BLOCKS)[number] | undefined;
  return lines.filter((line) => {
    if (FLAG.test(line)) return false;
    if (block?.line.test(line)) return isLikePin(line);
    block = isLikeHeading(line) ? undefined : BLOCKS.find(({ start }) => start.test(line));
    return true;
  });
}

/** It leaves a text that has been through it as it is. */
function asQuotation(text: string): string {
  const lines = withoutClosing(text).split(LINE_END);
  return lines.map((line) => (line.startsWith(">") ? line : `> ${line}`)).join("\n");
}
