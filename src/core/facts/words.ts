import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { remembering } from "../base/remembering.js";
import { type Found, findValues } from "../values/find.js";

/** A sentence's words by their stems, each with how much it can say in any conversation, from 0 to 1. */
export type Words = Map<string, number>;

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
const SPACED_WORD = /[\p{L}\p{M}\p{N}]+/gu;
const NUMBER_AND_UNIT = /\d ?\p{L}{1,10}/gu;
const STEM_LETTERS = 6;

/** A tokenizer numbers its tokens from the commonest. Those below the first of these are articles and the like. */
const COMMON_TOKEN = 1000;
const RARE_TOKEN = 200_000;

export interface Wording {
  words: Words;
  /** The forms of its values. A correction repeats the form ("7 cm", then "4 cm"), and seldom the words. */
  forms: string[];
  values: Found[];
}

/** Reads a sentence, and remembers it. */
export type Read = (sentence: string) => Wording;

export function createReader(patterns: RegExp[]): Read {
  return remembering((text) => {
    const values = findValues(text, patterns);
    return { words: wordsOf(text), values, forms: formsOf(text, values) };
  });
}

/** It needs no list of words, so it works alike in every language. */
export function wordsOf(text: string): Words {
  const words: Words = new Map();
  for (const word of split(text)) {
    const known = lookUp(word);
    known.weight ??= rarityOfWord(known.word);
    words.set(known.stem, Math.max(known.weight, words.get(known.stem) ?? 0));
  }
  return words;
}

export function stemsOf(text: string): Set<string> {
  const stems = new Set<string>();
  for (const word of split(text)) stems.add(lookUp(word).stem);
  return stems;
}

function split(text: string): string[] {
  const lower = text.toLowerCase();
  if (!HAS_UNSPACED.test(lower)) return lower.match(SPACED_WORD) ?? [];
  const words: string[] = [];
  for (const word of lower.match(WORD) ?? []) {
    if (!HAS_UNSPACED.test(word)) words.push(word);
    else for (let at = 0; at < Math.max(1, word.length - 1); at++) words.push(word.slice(at, at + 2));
  }
  return words;
}

const MOST_KNOWN = 50_000;
/** V8 keeps a longer piece of a text as a view of it, which would keep the whole text in memory. */
const LONGEST_KNOWN = 12;
const knownWords = new Map<string, { word: string; stem: string; weight?: number }>();

function lookUp(given: string): { word: string; stem: string; weight?: number } {
  const known = knownWords.get(given);
  if (known) return known;
  const word = given.slice(0, 40);
  const entry = { word, stem: stemOf(word) };
  if (knownWords.size >= MOST_KNOWN) forgetWords();
  if (given.length <= LONGEST_KNOWN) knownWords.set(word, entry);
  return entry;
}

export function forgetWords(): void {
  knownWords.clear();
}

function stemOf(word: string): string {
  if (/\d/.test(word)) return word;
  const plain = /[^a-z]/.test(word) ? word.normalize("NFD").replace(/[\u0300-\u036f]/g, "") : word;
  // Four letters and a plural's ending are the same word as the four alone.
  return plain.replace(/(?<=...)e?s$|(?<=...)e$/, "").slice(0, STEM_LETTERS);
}

function rarityOfWord(word: string): number {
  if (/\d/.test(word)) return word.length <= 2 ? 0.5 : 1;
  const [first = 0, ...rest] = encode(` ${word}`);
  if (rest.length > 0) return 1;
  return Math.max(0, Math.log(first / COMMON_TOKEN) / Math.log(RARE_TOKEN / COMMON_TOKEN));
}

function formsOf(text: string, values: Found[]): string[] {
  if (values.length === 0 && !/\d/.test(text)) return [];
  const units = (text.toLowerCase().match(NUMBER_AND_UNIT) ?? []).map((found) => `# ${found.slice(1).trim()}`);
  const shapes = values.flatMap(({ kind, value }) => {
    if (kind === "amount" || kind === "link") return [];
    return kind === "id" ? `#${value.replace(/\d/g, "9").replace(/\p{L}/gu, "a")}` : `#${kind}`;
  });
  return [...new Set([...units, ...shapes])];
}

/** In how many of these sentences each stem stands. */
export function countUses(sentences: Iterable<Iterable<string>>): Map<string, number> {
  const uses = new Map<string, number>();
  for (const stems of sentences) for (const stem of stems) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  return uses;
}
