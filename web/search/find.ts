import { stemmer } from "stemmer";
import { sliceWhole } from "../../src/core/messages/clip.js";

export interface Match {
  /** The place of the text among those that were searched. */
  index: number;
  /** An excerpt. Every second piece, from the second on, is a word that matched. */
  pieces: string[];
}

type Span = [from: number, to: number];

const LETTER = "[\\p{L}\\p{N}]";
/** A number, or a script with no spaces, may stand in the middle of a word. */
const ANYWHERE = /[\d\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const MOST_WORDS = 20;
const MOST_SPANS = 50;
const [BEFORE, EXCERPT] = [60, 240];

/** Drops case and accents, and leaves every character in its place. */
function fold(text: string): string {
  return text.replace(/[\u00c0-\u04ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD").charAt(0)).toLowerCase();
}

/** Scores a text for one word of the query: 3 if it holds the word, 2 for another form, 1 for a word that it begins. */
function matcherOf(word: string): (text: string) => { score: number; spans: Span[] } {
  const stem = stemmer(word);
  const anywhere = ANYWHERE.test(word);
  // The stem of "delivery" is "deliveri", so only what they share is looked for.
  const differs = [...stem].findIndex((letter, at) => letter !== word[at]);
  const start = anywhere ? word : word.slice(0, differs < 0 ? stem.length : differs).replace(/(?<=...)i$/, "");
  const literal = start.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = new RegExp(anywhere ? literal : `(?<!${LETTER})${literal}${LETTER}*`, "gu");
  const isLetter = new RegExp(LETTER, "u");

  return (text) => {
    let score = 0;
    const spans: Span[] = [];
    for (const { 0: found, index } of text.matchAll(pattern)) {
      const end = index + found.length;
      const isWhole = found === word && !isLetter.test(text.charAt(index - 1) + text.charAt(end));
      const own = isWhole ? 3 : !anywhere && stemmer(found) === stem ? 2 : Number(found.startsWith(word));
      if (own > 0 && spans.length < MOST_SPANS) spans.push([index, end]);
      score = Math.max(score, own);
    }
    return { score, spans };
  };
}

function excerptOf(text: string, spans: Span[], centre: number): string[] {
  const near = Math.max(0, centre - BEFORE);
  const space = text.indexOf(" ", near);
  const from = near > 0 && space >= 0 && space < centre ? space + 1 : near;
  const pieces: string[] = [];
  let at = from;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < at || start >= from + EXCERPT) continue;
    pieces.push(sliceWhole(text, at, start), text.slice(start, end));
    at = end;
  }
  const to = Math.max(at, from + EXCERPT);
  pieces.push(sliceWhole(text, at, to) + (to < text.length ? "…" : ""));
  return pieces.with(0, (from > 0 ? "…" : "") + pieces[0]);
}

/** Returns a search for the texts that hold every word of a query: best first, and then newest first. */
export function searchOf(given: string[]): (query: string) => Match[] {
  const texts = given.map((text) => text.normalize("NFC"));
  const folded = texts.map(fold);
  return (query) => {
    const words = fold(query.normalize("NFC"))
      .split(/\s+/)
      .map((word) => word.replace(/^\p{P}+|\p{P}+$/gu, "") || word)
      .filter(Boolean)
      .slice(0, MOST_WORDS);
    if (words.length === 0) return [];
    const matchers = words.map(matcherOf);
    const scored = folded.flatMap((text, index) => {
      const found = matchers.map((match) => match(text));
      if (found.some(({ score }) => score === 0)) return [];
      const phrase = words.length > 1 ? text.indexOf(words.join(" ")) : -1;
      const score = found.reduce((sum, one) => sum + one.score, phrase < 0 ? 0 : 1);
      const spans = found.flatMap((one) => one.spans);
      const centre = phrase < 0 ? (spans[0]?.[0] ?? 0) : phrase;
      return [{ index, score, pieces: excerptOf(texts[index] ?? "", spans, centre) }];
    });
    return scored.sort((a, b) => b.score - a.score || b.index - a.index);
  };
}
