import type { Part } from "../../messages/formats/format.js";
import { hashText } from "../../messages/hash.js";
import type { Item } from "../../messages/item.js";

/** What is kept of a tool result to know it again. It holds none of its text. */
export type ResultMark = [position: number, callId: string, text: string, characters: number];

export interface Result {
  mark: ResultMark;
  part: Part & { type: "result" };
  /** Whether the assistant has spoken since. Only such a result is ever blanked. */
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

const hashes = new WeakMap<Part, [callId: string, text: string]>();

export function resultsOf(items: Item[]): Result[] {
  const lastReply = items.findLast(({ entry }) => entry.role === "assistant")?.position ?? -1;
  const results: Result[] = [];
  for (const { entry, position } of items) {
    for (const part of entry.parts) {
      if (part.type !== "result") continue;
      const mark: ResultMark = [position, ...hashesOf(part), part.text.length];
      results.push({ mark, part, isOld: position < lastReply });
    }
  }
  return results;
}

function hashesOf(part: Result["part"]): [string, string] {
  const callId = part.id ?? "";
  const known = hashes.get(part) ?? [hashText(callId).slice(0, 8), hashText(part.text).slice(0, 16)];
  hashes.set(part, known);
  return known;
}

export function compareResults(results: Result[], seen: ResultMark[]): Comparison {
  const uses = new Map<string, number>();
  for (const { mark } of results) uses.set(mark[2], (uses.get(mark[2]) ?? 0) + 1);
  const blanked: number[] = [];
  for (const [index, result] of results.entries()) {
    const [position, callId, text] = result.mark;
    const before = seen[index];
    if (!before) break;
    if (before[0] === position && before[2] === text) continue;
    const isSameCall = before[0] === position && before[1] === callId;
    if (!isSameCall || !result.isOld || !isBlank(result, before, (uses.get(text) ?? 0) > 1)) {
      return { differsAt: Math.min(position, before[0]), blanked };
    }
    blanked.push(index);
  }
  return { differsAt: Number.POSITIVE_INFINITY, blanked };
}

/** Another customer's result is no placeholder: it takes a note in brackets, a repeated one, or a call that can only be this one. */
function isBlank({ part: { text, id = "" } }: Result, before: ResultMark, isRepeated: boolean): boolean {
  if (id.length >= RANDOM_ID && text.length <= before[3] / 2) return true;
  if (text.length > LONGEST_PLACEHOLDER) return false;
  return isRepeated || /^(|\.{3}|…|[[(<]+(\p{L}|\.{3}|…)[^{}"]*[\])>]+)$/u.test(text.trim());
}
