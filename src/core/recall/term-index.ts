import type { Entry } from "../messages/formats/format.js";
import type { Posting } from "../state/store.js";
import { termsOf } from "./terms.js";

/** A typical message, in terms. It is fixed so that a weight, once stored, never has to change. */
const TYPICAL_LENGTH = 25;
const MOST_TERMS = 50_000;
const TERM_BYTES = 130;
const POSTING_BYTES = 24;

/** The terms of a message, weighted as in BM25: a repeat adds less each time, and a long message counts for less. */
export function weighTerms({ parts }: Entry): Map<string, number> {
  const terms = termsOf(parts.map((part) => (part.type === "reasoning" ? "" : part.text)).join("\n"));
  const length = [...terms.values()].reduce((sum, uses) => sum + uses, 0);
  const damping = 1.2 * (0.7 + 0.3 * Math.min(10, length / TYPICAL_LENGTH));
  const weighed = [...terms]
    .slice(0, MOST_TERMS)
    .map(([term, uses]) => [term, (uses * 2.2) / (uses + damping)] as const);
  return new Map(weighed.map(([term, weight]) => [term, Math.round(weight * 100) / 100]));
}

/** An inverted index in memory, for a history that no store holds. */
export class TermIndex {
  readonly #entries: Entry[] = [];
  /** For each term, its positions and weights in turn. Most terms of a large history occur once. */
  readonly #postings = new Map<string, number[]>();
  #count = 0;

  /** Roughly what it keeps in memory. */
  get bytes(): number {
    return this.#postings.size * TERM_BYTES + this.#count * POSTING_BYTES;
  }

  /** Indexes the first `count` messages. Histories that begin alike share their entries, and that part of the index. */
  cover(history: { entry: Entry }[], count: number): this {
    let same = Math.min(count, this.#entries.length);
    while (same > 0 && this.#entries[same - 1] !== history[same - 1]?.entry) same--;
    if (same === count) return this;
    for (const stale of this.#entries.splice(same)) {
      for (const term of weighTerms(stale).keys()) {
        this.#postings.get(term)?.splice(-2);
        this.#count--;
      }
    }
    for (const { entry } of history.slice(same, count)) {
      for (const [term, weight] of weighTerms(entry)) {
        const position = this.#entries.length;
        if (!this.#postings.get(term)?.push(position, weight)) this.#postings.set(term, [position, weight]);
        this.#count++;
      }
      this.#entries.push(entry);
    }
    return this;
  }

  postings(terms: string[], before: number, limit: number): Posting[][] {
    return terms.map((term) => {
      const flat = this.#postings.get(term) ?? [];
      const found: Posting[] = [];
      for (let at = flat.length - 2; at >= 0 && found.length < limit; at -= 2) {
        if ((flat[at] as number) < before) found.push(flat.slice(at, at + 2) as Posting);
      }
      return found;
    });
  }
}
