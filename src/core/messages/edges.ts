// How a long text began and ended. Most formats have no mark for a failure: a tool says so in its first line or its last.
import { nextSentence } from "./sentences.js";

/** In characters. */
const LONGEST_EDGE = 60;
const LONGEST_LAST_STATEMENT = 1000;
/** A word, or a number with its groups, as in "1 250 000" and "10:30". */
const WORD = /(?:[\p{L}\p{M}\p{N}\p{Surrogate}_.,@/+=-]|(?<=\p{N})[^\S\n](?=\p{N})|(?<=\p{N})['’:](?=\p{N}))+/gu;
/** In a JSON string too, and in a progress bar. */
const LINE_BREAK = /[\n\r]|\\[nr]/g;
/** No statement starts after "Dr." or "e.g.". */
const TITLE = /(?:^|[\s.(])(?:\p{Lu}\p{Ll}{1,3}|\p{L})\. +$/u;
const FIELD = /(?<=[,{] ?)(?=["'][^"']*["']:)/g;

export function edgesOf(text: string): string {
  const whole = text.trim();
  return `"${startOf(whole)} … ${endOf(whole)}"`.replace(/\p{Surrogate}/gu, "").replace(/\s+/g, " ");
}

/** The start of the first line. No word or number is shown in part. */
function startOf(text: string): string {
  const [line = ""] = text.slice(0, LONGEST_EDGE + 2).split("\n");
  const words = [...line.matchAll(WORD)];
  const split = words.find(({ 0: word, index }) => index + word.length > LONGEST_EDGE);
  return line.slice(0, Math.min(split?.index ?? LONGEST_EDGE, LONGEST_EDGE));
}

/** It opens where a statement does, since the end of "was not approved" alone would say the opposite. */
function endOf(text: string): string {
  const tail = text.slice(-LONGEST_LAST_STATEMENT);
  const starts = statementsOf(tail);
  const fitting = starts.find((index) => tail.length - index <= LONGEST_EDGE);
  if (fitting !== undefined) return tail.slice(fitting);
  if (starts.length === 0) return lastWordsOf(tail);
  const last = tail.slice(starts.at(-1));
  return last.length <= 2 * LONGEST_EDGE ? last : `${startOf(last)} … ${lastWordsOf(last)}`;
}

/** Where the last line that has words starts, and each sentence and field in it. */
function statementsOf(tail: string): number[] {
  const lineStarts = Array.from(tail.matchAll(LINE_BREAK), ({ 0: mark, index }) => index + mark.length);
  const hasWords = (index: number): boolean => /[\p{L}\p{N}]/u.test(tail.slice(index).replace(LINE_BREAK, ""));
  const line = lineStarts.findLast(hasWords);
  const within = Array.from(tail.matchAll(FIELD), ({ index }) => index);
  for (let at = nextSentence(tail, 0); at < tail.length; at = nextSentence(tail, at)) {
    if (hasWords(at) && !TITLE.test(tail.slice(0, at))) within.push(at);
  }
  const starts = line === undefined ? within : [line, ...within.filter((index) => index > line)];
  return starts.sort((a, b) => a - b);
}

function lastWordsOf(text: string): string {
  const end = text.slice(-LONGEST_EDGE - 2);
  const cut = end.length - LONGEST_EDGE;
  const split = [...end.matchAll(WORD)].find(({ 0: word, index }) => index < cut && index + word.length > cut);
  return end.slice(split ? split.index + split[0].length : cut);
}
