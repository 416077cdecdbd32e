import type { Posting } from "../state/store.js";

/** A position and the place of the term's posting before it, in four bytes each, and then a weight in eight. */
const POSTING_BYTES = 16;
const PAGE_BYTES = 1024 * POSTING_BYTES;
const TERM_BYTES = 80;
const NONE = -1;

/** An inverted index. Its postings are bytes, since V8 lets garbage grow to four times what its heap holds. */
export class Postings {
  /** The place of each term's newest posting. */
  readonly #newest = new Map<string, number>();
  readonly #pages: DataView[] = [];
  #end = 0;

  /** Roughly what it keeps in memory. */
  get bytes(): number {
    return this.#newest.size * TERM_BYTES + this.#pages.length * PAGE_BYTES;
  }

  /** Positions must rise. */
  add(position: number, terms: Map<string, number>): void {
    for (const [term, weight] of terms) {
      if (this.#end === this.#pages.length * PAGE_BYTES) this.#pages.push(new DataView(new ArrayBuffer(PAGE_BYTES)));
      const [page, at] = this.#locate(this.#end);
      page.setInt32(at, position);
      page.setInt32(at + 4, this.#newest.get(term) ?? NONE);
      page.setFloat64(at + 8, weight);
      this.#newest.set(term, this.#end);
      this.#end += POSTING_BYTES;
    }
  }

  /** Undoes the last `add`, given the same terms. */
  removeLast(terms: Map<string, number>): void {
    for (const term of [...terms.keys()].reverse()) {
      this.#end -= POSTING_BYTES;
      const [page, at] = this.#locate(this.#end);
      this.#newest.set(term, page.getInt32(at + 4));
    }
  }

  /** For each term, its newest `limit` postings below position `before`, newest first. */
  find(terms: string[], before: number, limit: number): Posting[][] {
    return terms.map((term) => {
      const found: Posting[] = [];
      for (let place = this.#newest.get(term) ?? NONE; place !== NONE && found.length < limit; ) {
        const [page, at] = this.#locate(place);
        if (page.getInt32(at) < before) found.push([page.getInt32(at), page.getFloat64(at + 8)]);
        place = page.getInt32(at + 4);
      }
      return found;
    });
  }

  #locate(place: number): [page: DataView, at: number] {
    return [this.#pages[Math.floor(place / PAGE_BYTES)] as DataView, place % PAGE_BYTES];
  }
}
