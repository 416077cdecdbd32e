import type { CountTokens } from "../messages/counter.js";

/** Models keep to a length in words far better than to one in tokens. This many fit in most languages. */
export function wordsIn(tokens: number): number {
  return Math.max(1, Math.floor(tokens * 0.55));
}

/** A summary has more names and numbers than the chat around them, which take more tokens, and a model may run a little over. */
const MARGIN = 0.7;
const MOST_WORDS_A_TOKEN = 0.78;
const LEAST_SAMPLE_TOKENS = 30;

/** So many tokens as "180 words", or as characters for a language with no spaces, going by a sample of the text. */
export function lengthIn(tokens: number, text: string, count: CountTokens): string {
  const sample = text.slice(0, 2000);
  const size = count(sample);
  if (size < LEAST_SAMPLE_TOKENS) return `${wordsIn(tokens)} words`;
  const unspaced = sample.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu)?.length ?? 0;
  if (unspaced > sample.length / 2) return `${Math.ceil((tokens * MARGIN * sample.length) / size)} characters`;
  const wordsAToken = Math.min(MOST_WORDS_A_TOKEN, sample.split(/\s+/).length / size);
  return `${Math.max(1, Math.floor(tokens * MARGIN * wordsAToken))} words`;
}
