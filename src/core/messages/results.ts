// Some clients blank a tool's result once it is old. Where the conversation is named, its summary then still holds.

import { remembering } from "../base/remembering.js";
import { unsigned } from "./files.js";
import type { Entry, Part } from "./formats/format.js";
import { hashText } from "./hash.js";
import type { Item } from "./item.js";

/** What is kept of a result or an attachment to know it again: the hash of its text and then of its files, and its length. */
export type ResultMark = [content: string, characters: number];

interface Result {
  mark: ResultMark;
  text: string;
  isAttachment: boolean;
}

const TEXT_HASH = 16;
const LONGEST_PLACEHOLDER = 200;
/** Nothing, or a few words in brackets. */
const NOTE = /^(|\.{3}|…|[[(<]+(\p{L}|\.{3}|…)[^{}"<>[\]]*[\])>]+)$/u;
const JSON_DATA = /^\s*(\{.*\}|\[\s*([[{"\d].*)?\])\s*$/s;

const resultsOf = remembering(({ parts }: Entry): Result[] => {
  const firstResult = parts.findIndex(({ type }) => type === "result");
  return parts.flatMap(({ type, text }, at): Result[] => {
    const isAttachment = type === "media" && (firstResult < 0 || at < firstResult);
    return type === "result" || isAttachment ? [{ mark: [contentOf(parts, at), text.length], text, isAttachment }] : [];
  });
}, new WeakMap());

export function marksOf(entry: Entry): ResultMark[] {
  return resultsOf(entry).map(({ mark }) => mark);
}

/** Whether these messages' results and attachments are those that were `seen`, but for results that are now blank. */
export function areSameOrBlank(items: Item[], seen: ResultMark[]): boolean {
  const changed = items
    .flatMap(({ entry }) => resultsOf(entry))
    .map((result, at) => ({ ...result, before: seen[at] }))
    .filter(({ mark, before }) => mark[0] !== before?.[0]);
  const uses = new Map<string, number>();
  for (const { text } of changed) uses.set(text, (uses.get(text) ?? 0) + 1);

  return changed.every(({ mark: [content], text, isAttachment, before }) => {
    if (!before || isAttachment || content.length > TEXT_HASH) return false;
    const hasLostFiles = before[0].startsWith(content);
    const isCutShort = text.length <= before[1] / 2 && !JSON_DATA.test(text);
    const isPlaceholder = text.length <= LONGEST_PLACEHOLDER && (NOTE.test(text.trim()) || uses.get(text) !== 1);
    return hasLostFiles || isCutShort || isPlaceholder;
  });
}

/** A result's files are the media up to the next result. Stored state depends on this hash: it must not change. */
function contentOf(parts: Part[], at: number): string {
  const next = parts.findIndex(({ type }, index) => index > at && type === "result");
  const files = parts.slice(at, next < 0 ? undefined : next).flatMap((part) => {
    if (part.type === "media") return [[part.text, part.address && unsigned(part.address), part.contents]];
    return part.type === "result" && part.contents ? [[part.contents]] : [];
  });
  const ofFiles = files.length > 0 ? hashText(JSON.stringify(files)).slice(0, TEXT_HASH) : "";
  return hashText(parts[at]?.text ?? "").slice(0, TEXT_HASH) + ofFiles;
}
