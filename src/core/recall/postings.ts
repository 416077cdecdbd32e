import { asBytes, withRoom } from "../base/bytes.js";
import type { Posting } from "../state/store.js";

/** A position and the place of the term's posting before it, in four bytes each, and then a weight in eight. */
const POSTING_BYTES = 16;
const TERM_BYTES = 80;
const NONE = -1;

/** An inverted index. Its postings are bytes, since V8 lets garbage grow to four times what its heap holds. */
export class Postings {
  /** The place of each term's newest posting. */
  readonly #newest = new Map<string, number>();
  #view: DataView = new DataView(new ArrayBuffer(0));
  #end = 0;

  /** Roughly what it keeps in memory. */
  get bytes(): number {
    return this.#newest.size * TERM_BYTES + this.#view.byteLength;
  }

  /** Positions must rise. */
  add(position: number, terms: Map<string, number>): void {
    this.#view = new DataView(withRoom(asBytes(this.#view), this.#end + terms.size * POSTING_BYTES).buffer);
    for (const [term, weight] of terms) {
      this.#view.setInt32(this.#end, position);
      this.#view.setInt32(this.#end + 4, this.#newest.get(term) ?? NONE);
      this.#view.setFloat64(this.#end + 8, weight);
      this.#newest.set(term, this.#end);
      this.#end += POSTING_BYTES;
    }
  }

  /** Undoes the last `add`, given the same terms. */
  removeLast(terms: Map<string, number>): void {
    for (const term of [...terms.keys()].reverse()) {
      this.#end -= POSTING_BYTES;
      this.#newest.set(term, this.#view.getInt32(this.#end + 4));
    }
  }

  /** For each term, its newest `limit` postings below position `before`, newest first. */
  find(terms: string[], before: number, limit: number): Posting[][] {
    const view = this.#view;
    return terms.map((term) => {
      const found: Posting[] = [];
      for (let at = this.#newest.get(term) ?? NONE; at !== NONE && found.length < limit; at = view.getInt32(at + 4)) {
        if (view.getInt32(at) < before) found.push([view.getInt32(at), view.getFloat64(at + 8)]);
      }
      return found;
    });
  }
}
