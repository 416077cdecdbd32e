import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { remembering } from "../base/remembering.js";
import { type Found, findValues } from "../values/find.js";

/** A sentence's words by their stems, each with how much it can say in any conversation, from 0 to 1. */
export type Words = Map<string, number>;

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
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

/** Reads the words of sentences. It needs no list of them, so it works alike in every language. */
export class WordReader {
  readonly #patterns: RegExp[];
  readonly #weigh = remembering((word: string) => ({ stem: stemOf(word), weight: rarityOfWord(word) }));
  readonly #sentences = new Map<string, Wording>();

  constructor(patterns: RegExp[]) {
    this.#patterns = patterns;
  }

  read(text: string): Wording {
    const known = this.#sentences.get(text);
    if (known) return known;
    const words: Words = new Map();
    for (const word of wordsOf(text)) {
      const { stem, weight } = this.#weigh(word);
      words.set(stem, Math.max(weight, words.get(stem) ?? 0));
    }
    const values = findValues(text, this.#patterns);
    const wording = { words, values, forms: formsOf(text, values) };
    this.#sentences.set(text, wording);
    return wording;
  }

  /** Or a long backlog would keep every one in memory. */
  forgetSentences(): void {
    this.#sentences.clear();
  }
}

function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const word of text.toLowerCase().match(WORD) ?? []) {
    if (!IS_UNSPACED.test(word)) words.push(word.slice(0, 40));
    else for (let at = 0; at < Math.max(1, word.length - 1); at++) words.push(word.slice(at, at + 2));
  }
  return words;
}

function stemOf(word: string): string {
  if (/\d/.test(word)) return word;
  const plain = /[^a-z]/.test(word) ? word.normalize("NFD").replace(/[\u0300-\u036f]/g, "") : word;
  // Four letters and a plural's ending are the same word as the four alone.
  return plain.replace(/(?<=...)e?s$|(?<=...)e$/, "").slice(0, STEM_LETTERS);
}

export function stemsOf(text: string): Set<string> {
  return new Set(wordsOf(text).map(stemOf));
}

function rarityOfWord(word: string): number {
  if (/\d/.test(word)) return word.length <= 2 ? 0.5 : 1;
  const [first = 0, ...rest] = encode(` ${word}`);
  if (rest.length > 0) return 1;
  return Math.max(0, Math.log(first / COMMON_TOKEN) / Math.log(RARE_TOKEN / COMMON_TOKEN));
}

function formsOf(text: string, values: Found[]): string[] {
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
