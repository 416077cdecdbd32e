import { clearMergeCache, countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { SummarizerError } from "../base/errors.js";
import { Lru } from "../base/lru.js";
import { runGently, type Steps } from "../base/steps.js";
import { LARGE_TEXT, TextMemo } from "../base/text-memo.js";
import type { Entry, Part } from "./formats/format.js";

export type CountTokens = (text: string) => number;

/** What providers add around each message. */
export const MESSAGE_TOKENS = 4;

/** In characters. A large text is counted in pieces of about this size. */
const PIECE = 10_000;
const REMEMBERED_CHARACTERS = 4_000_000;
/** The end of a word or number. No token of o200k spans it, so the pieces add up to the whole. */
const PIECE_END = /[\p{L}\p{N}](?=[\s",;，。])/u;

const specialTokensAsText = { disallowedSpecial: new Set<string>() };

/** The tokenizer merges an unbroken run as a whole, which is slow. In parts, it also knows a run's beginning again. */
const LONG_RUN = 1000;
/** A shorter run is matched too, or the search would go through it again from each of its letters. */
const RUN = /[\p{L}\p{M}]{30,1000}|[^\p{L}\p{N}]{30,1000}/gu;
/** What a cut inside a run may save. */
const CUT_TOKENS = 2;

export function countO200k(text: string): number {
  let tokens = 0;
  let from = 0;
  for (const run of text.length > LONG_RUN ? text.matchAll(RUN) : []) {
    if (run[0].length < LONG_RUN) continue;
    const to = run.index + run[0].length;
    tokens += countTokens(text.slice(from, to), specialTokensAsText) + CUT_TOKENS;
    from = to;
  }
  return tokens + countTokens(text.slice(from), specialTokensAsText);
}

export interface Counter {
  text: CountTokens;
  /** The same, remembered however short the text is. For wording that every turn counts. */
  fixed: CountTokens;
  part(part: Part): number;
  entry(entry: Entry): number;
  /** `text`, as a part of other long work. */
  inSteps(text: string): Steps<number>;
  /** If these are much to count, does so now, without holding up the process. Otherwise there is nothing to wait for. */
  countAhead(texts: string[]): Promise<void> | undefined;
  /** Holds the counts of large texts, and whatever else is worked out from them. */
  memo: TextMemo;
  /** Forgets every text that it has seen. */
  clear(): void;
}

/** The texts of a message that are worth working on ahead. */
export function largeTextsOf(entry: Entry): string[] {
  return textsOf(entry).filter(({ length }) => length >= LARGE_TEXT);
}

export function textsOf({ parts }: Entry): string[] {
  return parts.map((part) => ("contents" in part && part.contents) || part.text);
}

export function createCounter(count: CountTokens, mediaTokens: number): Counter {
  // The system prompt, the summary and the newest results are long, and the same on every turn.
  const remembered = new Lru<number>(REMEMBERED_CHARACTERS);
  const memo = new TextMemo();

  function measure(text: string): number {
    const tokens = count(text);
    if (Number.isFinite(tokens) && tokens >= 0) return Math.ceil(tokens);
    const message = `countTokens returned ${String(tokens)}. It must return a number of tokens, and not a promise.`;
    throw new SummarizerError("invalid_setting", message, { setting: "countTokens" });
  }

  function text(value: string): number {
    if (value.length < 600) return value ? measure(value) : 0;
    return value.length < LARGE_TEXT ? fixed(value) : memo.run(value, "tokens", inPieces(value));
  }

  function* inSteps(value: string): Steps<number> {
    return value.length < LARGE_TEXT ? text(value) : yield* memo.remember(value, "tokens", inPieces(value));
  }

  function countAhead(values: string[]): Promise<void> | undefined {
    const isNew = (value: string): boolean => (remembered.peek(value) ?? memo.peek(value, "tokens")) === undefined;
    const long = values.filter((value) => value.length >= PIECE && isNew(value));
    return long.reduce((sum, { length }) => sum + length, 0) < LARGE_TEXT ? undefined : runGently(oneByOne(long));
  }

  function* oneByOne(values: string[]): Steps<void> {
    for (const value of values) {
      yield* inSteps(value);
      yield;
    }
  }

  function* inPieces(value: string): Steps<number> {
    let tokens = 0;
    for (let from = 0; from < value.length; ) {
      const end = PIECE_END.exec(value.slice(from + PIECE, from + 2 * PIECE));
      const to = from + PIECE + (end ? end.index + end[0].length : PIECE);
      // A cut anywhere else may save a token.
      tokens += measure(value.slice(from, to)) + Number(!end && to < value.length);
      from = to;
      yield;
    }
    return tokens;
  }

  function fixed(value: string): number {
    const known = remembered.get(value);
    if (known !== undefined) return known;
    const tokens = measure(value);
    remembered.set(value, tokens, value.length + 100);
    return tokens;
  }

  function part(value: Part): number {
    const attached =
      ("tokens" in value ? (value.tokens ?? 0) : 0) + ("contents" in value ? text(value.contents ?? "") : 0);
    if (value.type === "media" && value.tokens === undefined && value.contents === undefined) return mediaTokens;
    return text(value.text) + attached + ("name" in value && value.name ? text(value.name) + 1 : 0);
  }

  function entry({ parts, name }: Entry): number {
    const separators = Math.max(0, parts.length - 1);
    return parts.reduce((sum, value) => sum + part(value), MESSAGE_TOKENS + separators + text(name ?? ""));
  }

  function clear(): void {
    remembered.clear();
    memo.clear();
    clearMergeCache();
  }

  return { text, fixed, part, entry, inSteps, countAhead, memo, clear };
}
