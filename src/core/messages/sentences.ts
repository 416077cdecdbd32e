const CLOSERS = String.raw`[\p{Pe}\p{Pf}"'*_]{0,8}(?![\p{Pe}\p{Pf}])`;
/** Some scripts leave no space after their marks. */
const MARK = String.raw`[\p{Sentence_Terminal}…]${CLOSERS}[^\S\n]+|(?:[。！？।]{1,8}|．(?!\p{N}))${CLOSERS}[^\S\n]*`;
const BOUNDARY = new RegExp(String.raw`(?:${MARK})(?=\S)|[\n\r\u0085\u2028\u2029]\s*`, "gu");

const ENDS_SENTENCE = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"'*_\s]*$/u;
const ENDS_PARAGRAPH = /\n\s*\n\s*$/;
const LIST_ITEM = /^\s*(?:[-*•|]|\d{1,2}[.)]\s)/;
/** By their form: Sr., Dpto., ref., e.g., the 3. of a German date, and dots that trail off. */
const MAY_BE_ABBREVIATION = /(?:(?:^|[^\p{L}\d])(?:\p{Lu}\p{L}{0,3}|\p{L}{1,3}|\d{1,2})|\.)\.\s*$/u;
const STARTS_WITH_VALUE = /^\S*\d|^[\p{Lu}\p{Sc}]{2}/u;

const ENDS_IN_DOT = /\.[\p{Pe}\p{Pf}"'*_ \t]*$/u;
const STARTS_IN_LOWER_CASE = /^[^\p{L}\n]{0,20}\p{Ll}/u;
const BLANKS = /[\s\u0085]+/g;
const LINE_BREAK = /[\n\r\u0085\u2028\u2029]/;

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
  let before = "";
  for (const piece of sentences(text.trim())) {
    const goesOn = before !== "" && !isBoundary(before, piece);
    whole.push((goesOn ? whole.pop() : "") + piece);
    before = ((goesOn ? before : "") + piece).slice(-300);
  }
  return whole.map((sentence) => sentence.replace(BLANKS, (run) => (LINE_BREAK.test(run) ? " " : run)).trim());
}

function isBoundary(before: string, after: string): boolean {
  if (LIST_ITEM.test(after) || /:[*\s]*$/.test(before) || isInsideQuotes(before)) return false;
  if (ENDS_PARAGRAPH.test(before)) return true;
  if (!ENDS_SENTENCE.test(before)) return false;
  if (ENDS_IN_DOT.test(before) && STARTS_IN_LOWER_CASE.test(after)) return false;
  return !MAY_BE_ABBREVIATION.test(before) && !(/\.\s*$/.test(before) && STARTS_WITH_VALUE.test(after));
}

function isInsideQuotes(text: string): boolean {
  return /[(«“「][^)»”」]*$/.test(text) || text.split('"').length % 2 === 0;
}
