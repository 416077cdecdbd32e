const CLOSERS = String.raw`[\p{Pe}\p{Pf}"'*_]{0,8}(?![\p{Pe}\p{Pf}])`;
/** A dot ends nothing after "Dr." or "e.g.", or before a word in lower case. */
const DOT = String.raw`\.(?<!(?:^|[\s.(])(?:\p{Lu}\p{Ll}{1,3}|\p{L})\.)${CLOSERS}[^\S\n]+(?![^\p{L}\n]{0,20}\p{Ll})`;
/** Chinese and Japanese leave no space after theirs. */
const OTHER_MARK = String.raw`(?!\.)\p{Sentence_Terminal}${CLOSERS}[^\S\n]+|[。！？][。！？]{0,8}${CLOSERS}[^\S\n]*`;
const BOUNDARY = new RegExp(String.raw`(?:${DOT}|${OTHER_MARK})(?=\S)|[\n\r\u0085\u2028\u2029]\s*`, "gu");

const ENDS_SENTENCE = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"'*_\s]*$/u;
const ENDS_PARAGRAPH = /\n\s*\n\s*$/;
const LIST_ITEM = /^\s*(?:[-*•|]|\d{1,2}[.)]\s)/;
/** By their form: Sr., Dpto., ref., e.g., the 3. of a German date, and dots that trail off. */
const MAY_BE_ABBREVIATION = /(?:(?:^|[^\p{L}\d])(?:\p{Lu}\p{L}{0,3}|\p{L}{1,3}|\d{1,2})|\.)\.\s*$/u;
const STARTS_WITH_VALUE = /^\S*\d|^[\p{Lu}\p{Sc}]{2}/u;

const LINE_BREAK = /\s*[\n\r\u0085\u2028\u2029]\s*/g;

/** Where the next sentence or line starts, from a place on. */
export function nextSentence(text: string, from: number): number {
  BOUNDARY.lastIndex = from;
  return BOUNDARY.test(text) ? BOUNDARY.lastIndex : text.length;
}

/** Sentences and lines, each with the space that follows it, so that they join back into the text. */
export function sentences(text: string): string[] {
  const pieces: string[] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = nextSentence(text, from);
    pieces.push(text.slice(from, to));
  }
  return pieces;
}

export function withoutOpenSentence(text: string): string {
  return ENDS_SENTENCE.test(text) ? text : sentences(text).slice(0, -1).join("").trimEnd();
}

/**
 * The sentences of a message, each on one line. Where a boundary is doubtful they stay joined, since half a sentence may
 * say the opposite of the whole. So a wrapped line continues, and a list stays with the words that lead into it.
 */
export function wholeSentences(text: string): string[] {
  const whole: string[] = [];
  for (const piece of sentences(text.trim())) {
    const open = whole.at(-1);
    if (open && !isBoundary(open.slice(-300), piece)) whole[whole.length - 1] += piece;
    else whole.push(piece);
  }
  return whole.map((sentence) => sentence.replace(LINE_BREAK, " ").trim());
}

function isBoundary(before: string, after: string): boolean {
  if (LIST_ITEM.test(after) || /:[*\s]*$/.test(before) || isInsideQuotes(before)) return false;
  if (ENDS_PARAGRAPH.test(before)) return true;
  if (!ENDS_SENTENCE.test(before)) return false;
  return !MAY_BE_ABBREVIATION.test(before) && !(/\.\s*$/.test(before) && STARTS_WITH_VALUE.test(after));
}

function isInsideQuotes(text: string): boolean {
  return /[(«“「][^)»”」]*$/.test(text) || text.split('"').length % 2 === 0;
}
