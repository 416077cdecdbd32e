// A chat is found by its outline, which leaves out what tools returned and what files hold. Those are compared here.
import { unsigned } from "../../messages/files.js";
import type { Part } from "../../messages/formats/format.js";
import { hashText } from "../../messages/hash.js";
import type { Item } from "../../messages/item.js";
import type { MessageList } from "../list-reader.js";

/**
 * What is kept of a tool result or an attachment to know it again, as hashes. `content` is that of its text, followed by
 * that of its files. `blank` is the content that the client has since put in its place.
 */
export type ResultMark = [position: number, callId: string, content: string, characters: number, blank?: string];

export interface Result {
  mark: ResultMark;
  text: string;
  callId: string;
  /** Whether it is a tool's, and the assistant has spoken since. Only such a result is ever blanked. */
  isOld: boolean;
}

/** How a request's results stand to those that a chat has seen. */
export interface Comparison {
  /** The position of the first one that says something else now. */
  differsAt: number;
  /** The indexes of those before it that were blanked. */
  blanked: number[];
}

const LONGEST_PLACEHOLDER = 200;
/** OpenAI's and Anthropic's call ids are random and longer than this, so two conversations never share one. */
const RANDOM_ID = 20;
const TEXT_HASH = 16;
const NOTE = /^(|\.{3}|…|[[(<]+(\p{L}|\.{3}|…)[^{}"<>[\]]*[\])>]+)$/u;
const IDENTIFIER = /\p{L}[-_#]?\d/u;

const hashes = new WeakMap<Part, [callId: string, content: string]>();

export function resultsOf(items: Item[]): Result[] {
  const lastReply = items.findLast(({ entry }) => entry.role === "assistant")?.position ?? -1;
  const results: Result[] = [];
  for (const { entry, position } of items) {
    const { parts } = entry;
    const firstResult = parts.findIndex(({ type }) => type === "result");
    for (const [at, part] of parts.entries()) {
      const isAttachment = part.type === "media" && (firstResult < 0 || at < firstResult);
      if (part.type !== "result" && !isAttachment) continue;
      const callId = (part.type === "result" && part.id) || "";
      const known = hashes.get(part) ?? [hashText(callId).slice(0, 8), contentOf(parts, at)];
      hashes.set(part, known);
      const isOld = !isAttachment && position < lastReply;
      results.push({ mark: [position, ...known, part.text.length], text: part.text, callId, isOld });
    }
  }
  return results;
}

/** A result's files are the media up to the next result. */
function contentOf(parts: Part[], at: number): string {
  const next = parts.findIndex(({ type }, index) => index > at && type === "result");
  const files = parts.slice(at, next < 0 ? undefined : next).flatMap((part) => {
    if (part.type === "media") return [[part.text, part.address && unsigned(part.address), part.contents]];
    return part.type === "result" && part.contents ? [[part.contents]] : [];
  });
  const ofFiles = files.length > 0 ? hashText(JSON.stringify(files)).slice(0, TEXT_HASH) : "";
  return hashText(parts[at]?.text ?? "").slice(0, TEXT_HASH) + ofFiles;
}

/** `isLikelySame` says that the request names the chat's customer, or goes on from its last request. */
export function compareResults(results: Result[], seen: ResultMark[], isLikelySame: boolean): Comparison {
  const uses = new Map<string, number>();
  for (const { mark } of results) uses.set(mark[2], (uses.get(mark[2]) ?? 0) + 1);
  const blanked: number[] = [];
  for (const [index, result] of results.entries()) {
    const [position, callId, content] = result.mark;
    const before = seen[index];
    if (!before) break;
    if (before[0] === position && before[2] === content) continue;
    const isSameCall = before[0] === position && before[1] === callId;
    const isRepeated = (uses.get(content) ?? 0) > 1;
    if (!isSameCall || !result.isOld || !isBlank(result, before, { isRepeated, isLikelySame })) {
      return { differsAt: Math.min(position, before[0]), blanked };
    }
    blanked.push(index);
  }
  return { differsAt: Number.POSITIVE_INFINITY, blanked };
}

/** Another customer's result is no placeholder: it takes a bare note, a repeated one, or a call that can only be this one. */
function isBlank(
  { text, callId, mark: [, , content] }: Result,
  [, , original, characters, blank]: ResultMark,
  { isRepeated, isLikelySame }: { isRepeated: boolean; isLikelySame: boolean },
): boolean {
  if (content === blank) return true;
  const isOwnCall = callId.length >= RANDOM_ID;
  if (content.length > TEXT_HASH || !(isOwnCall || isLikelySame)) return false;
  const hasLostFiles = original.startsWith(content);
  if (hasLostFiles || (isOwnCall && text.length <= characters / 2)) return true;
  if (text.length > LONGEST_PLACEHOLDER) return false;
  return isRepeated || (NOTE.test(text.trim()) && !IDENTIFIER.test(callId ? text.replaceAll(callId, "") : text));
}

/** The marks of a request that goes on from a chat: a blanked result keeps the mark of what it said. */
export function marksOf(results: Result[], seen: ResultMark[] = [], blanked: number[] = []): ResultMark[] {
  const wasBlanked = new Set(blanked);
  return results.map(({ mark }, index) => {
    const before = wasBlanked.has(index) && seen[index];
    return before ? [before[0], before[1], before[2], before[3], mark[2]] : mark;
  });
}

/** The list with hashes that take in these results, so that no summary fits messages whose results were others. */
export function withResults(list: MessageList, marks: ResultMark[]): MessageList {
  const known = new Map<number, string>();
  function hash(length: number): string {
    const contents = marks.filter(([position]) => position < length).map(([, , content]) => content);
    return contents.length > 0 ? hashText(`${list.hash(length)} ${contents}`) : list.hash(length);
  }
  return { ...list, hash: (length) => known.get(length) ?? (known.set(length, hash(length)).get(length) as string) };
}
