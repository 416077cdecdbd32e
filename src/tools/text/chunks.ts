import { clip, sliceWhole } from "../../core/messages/clip.js";
import type { CountTokens } from "../../core/messages/counter.js";
import { sentences } from "../../core/messages/sentences.js";

export interface Chunk {
  text: string;
  /** Where it starts in the whole text. */
  start: number;
}

/** Chunks of at most `size` tokens that cover the text. Each repeats up to `overlap` tokens of the one before. */
export function* splitText(text: string, size: number, overlap: number, count: CountTokens): Generator<Chunk> {
  for (let start = 0, repeated = 0; start < text.length; ) {
    const chunk = takeChunk(text, start, repeated, size, count);
    yield { text: chunk, start };
    if (start + chunk.length === text.length) return;
    const tail = overlap > 0 ? clip(sliceWhole(chunk, Math.ceil(chunk.length / 2)), overlap, count, "end") : "";
    const opening = boundariesIn(tail).flatMap((ends) => ends.filter((end) => end < tail.length).slice(0, 1));
    repeated = tail.length - (opening[0] ?? 0);
    start += chunk.length - repeated;
  }
}

function takeChunk(text: string, start: number, repeated: number, size: number, count: CountTokens): string {
  let length = size * 5;
  const take = (): string => sliceWhole(text, start, start + Math.max(2, length));
  let tokens = count(take());
  while (tokens <= size && start + length < text.length) {
    length *= 2;
    tokens = count(take());
  }
  for (length = take().length; tokens > size && length > 2; tokens = count(take())) {
    length = Math.floor((length * size) / tokens);
    // A better boundary is worth up to half of what is new in the chunk.
    const least = (length + repeated) / 2;
    length = boundariesIn(take()).flatMap((ends) => ends.slice(-1).filter((end) => end > least))[0] ?? length;
  }
  return take();
}

/** Where a text may be cut, best first: after paragraphs, sentences, lines, clauses, words. */
function boundariesIn(text: string): number[][] {
  const after = (pattern: RegExp): number[] =>
    [...text.matchAll(pattern)].map(({ index, 0: gap }) => index + gap.length);
  // A sentence may be wrapped over lines.
  const whole = sentences(text.replace(/[\r\n]/g, " ")).slice(0, -1);
  let end = 0;
  const sentenceEnds = whole.map(({ length }) => (end += length));
  return [after(/\n[^\S\n]*\n\s*/g), sentenceEnds, after(/\n/g), after(/[,;:]\s+|[，；、]/g), after(/\s+/g)];
}
