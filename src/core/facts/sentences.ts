import { sliceWhole } from "../messages/clip.js";

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** The segmenter's time grows with the square of the text, so it gets this many characters at once. */
const STRETCH = 2000;
const MAY_SPLIT = /[\p{Sentence_Terminal}\n]./su;
const ENDS_SENTENCE = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"'*_\s]*$/u;
const ENDS_PARAGRAPH = /\n\s*\n\s*$/;
const LIST_ITEM = /^\s*(?:[-*•|]|\d{1,2}[.)]\s)/;
/** By their form: Sr., Dpto., ref., e.g., the 3. of a German date, and dots that trail off. */
const MAY_BE_ABBREVIATION = /(?:(?:^|[^\p{L}\d])(?:\p{Lu}\p{L}{0,3}|\p{L}{1,3}|\d{1,2})|\.)\.\s*$/u;
const STARTS_WITH_VALUE = /^\S*\d|^[\p{Lu}\p{Sc}]{2}/u;

const LINE_BREAK = /\s*[\n\r\u0085\u2028\u2029]\s*/g;

export interface Sentence {
  text: string;
  /** The numbers that a reader would give it, from 1. They differ where several were left joined. */
  first: number;
  last: number;
}

/**
 * The sentences of a message, each on one line. Where a boundary is doubtful they stay joined, since half a sentence may
 * say the opposite of the whole. So a wrapped line continues, and a list stays with the words that lead into it.
 */
export function wholeSentences(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  for (const piece of piecesOf(text)) {
    const open = sentences.at(-1);
    const isBlank = piece.trim() === "";
    if (open && (isBlank || !isBoundary(open.text.slice(-300), piece))) {
      open.text += piece;
      if (!isBlank && ENDS_SENTENCE.test(open.text.slice(-piece.length - 20, -piece.length))) open.last++;
    } else if (!isBlank) {
      const first = (open?.last ?? 0) + 1;
      sentences.push({ text: piece, first, last: first });
    }
  }
  return sentences.map((one) => ({ ...one, text: one.text.replace(LINE_BREAK, " ").trim() }));
}

function* piecesOf(text: string): Generator<string> {
  if (!MAY_SPLIT.test(text)) return yield text;
  for (let at = 0; at < text.length; ) {
    const pieces = Array.from(segmenter.segment(sliceWhole(text, at, at + STRETCH)), ({ segment }) => segment);
    // The last piece of a stretch may be cut short, so it is read again with the next.
    if (at + STRETCH < text.length && pieces.length > 1) pieces.pop();
    for (const piece of pieces) at += piece.length;
    yield* pieces;
  }
}

function isBoundary(before: string, after: string): boolean {
  if (LIST_ITEM.test(after) || /:[*\s]*$/.test(before) || isInsideQuotes(before)) return false;
  if (ENDS_PARAGRAPH.test(before)) return true;
  if (!ENDS_SENTENCE.test(before)) return false;
  if (/[!?]$/.test(before)) return false;
  return !MAY_BE_ABBREVIATION.test(before) && !(/\.\s*$/.test(before) && STARTS_WITH_VALUE.test(after));
}

function isInsideQuotes(text: string): boolean {
  return /[(«“「][^)»”」]*$/.test(text) || text.split('"').length % 2 === 0;
}
