import type { CountTokens } from "./counter.js";
import { withoutOpenSentence } from "./sentences.js";

/** Ordinary text never packs more into a token, so the search for a cut need not look further. */
export const MOST_CHARACTERS_PER_TOKEN = 12;

/** Past this size, the last few tokens are not worth counting the text over and over for. */
const EXACT_UP_TO = 400;

/** `slice`, moved inward where it would split a surrogate pair: providers refuse half an emoji. */
export function sliceWhole(text: string, from: number, to = text.length): string {
  const splits = (at: number): boolean => at > 0 && (text.codePointAt(at - 1) ?? 0) > 0xffff;
  return text.slice(splits(from) ? from + 1 : Math.max(0, from), splits(to) ? to - 1 : Math.max(0, to));
}

/** The largest whole number from 0 to `most` that `fits`, or 0. */
export function largest(most: number, fits: (value: number) => boolean): number {
  let low = 0;
  let high = Math.floor(most);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A length up to `most` that fits, found by proportion in a few counts. */
function estimate(most: number, tokens: number, measure: (length: number) => number): number {
  let length = Math.min(most, 2 * tokens);
  let size = measure(length);
  for (let round = 0; size > tokens ? length > 0 : round < 3 && length < most && size < 0.98 * tokens; round++) {
    length = Math.min(most, Math.floor((length * tokens * 0.995) / Math.max(1, size)));
    size = measure(length);
  }
  return length;
}

/** As much of one side of the text as fits. It does not leave half a word, which could read as another value. */
export function clip(text: string, tokens: number, count: CountTokens, side: "start" | "end" = "start"): string {
  const take = (length: number): string =>
    side === "start" ? sliceWhole(text, 0, length) : sliceWhole(text, text.length - length);
  const most = Math.min(text.length, tokens * MOST_CHARACTERS_PER_TOKEN);
  const measure = (length: number): number => count(take(length));
  const length =
    tokens > EXACT_UP_TO ? estimate(most, tokens, measure) : largest(most, (size) => measure(size) <= tokens);
  const piece = take(length);
  if (piece.length === text.length) return text;
  const next = side === "start" ? text[piece.length] : text[text.length - piece.length - 1];
  if (!/[\w@.-]/.test(next ?? "")) return piece;
  const whole =
    side === "start" ? piece.replace(/(?<![\w@.-])[\w@.-]{1,40}$/, "") : piece.replace(/^[\w@.-]{1,40}/, "");
  return whole && count(whole) <= tokens ? whole : piece;
}

/** Cuts at the end of a sentence, unless that would give up more than half of what fits. */
export function clipAtSentence(text: string, tokens: number, count: CountTokens): string {
  if (count(text) <= tokens) return text;
  const piece = clip(text, tokens, count).trimEnd();
  const whole = withoutOpenSentence(piece);
  return whole.length * 2 >= piece.length && count(whole) <= tokens ? whole : piece;
}
