import type { Entry } from "../messages/formats/format.js";
import { Postings } from "./postings.js";
import { termsOf } from "./terms.js";

/** A typical message, in terms. It is fixed so that a weight, once stored, never has to change. */
const TYPICAL_LENGTH = 25;
const MOST_TERMS = 50_000;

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

/** The index of a history that no store holds. */
export class TermIndex extends Postings {
  readonly #entries: Entry[] = [];

  /** Indexes the first `count` messages. Histories that begin alike share their entries, and that part of the index. */
  cover(history: { entry: Entry }[], count: number): this {
    let same = Math.min(count, this.#entries.length);
    while (same > 0 && this.#entries[same - 1] !== history[same - 1]?.entry) same--;
    if (same === count) return this;
    for (const stale of this.#entries.splice(same).reverse()) this.removeLast(weighTerms(stale));
    for (const { entry } of history.slice(same, count)) this.add(this.#entries.push(entry) - 1, weighTerms(entry));
    return this;
  }
}
