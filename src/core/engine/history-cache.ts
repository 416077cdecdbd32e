import { Lru } from "../base/lru.js";
import { hashText } from "../messages/hash.js";
import { countUnchanged, type Snapshot } from "../messages/snapshot.js";

export interface CachedHistory {
  /** Its key in the cache. */
  id: string;
  snapshot: Snapshot;
  rows: { bytes: number }[];
  index: { bytes: number };
}

interface Found<History> {
  known: History | undefined;
  same: number;
}

const CACHE_BYTES = 64_000_000;
/** Histories are filed under their first 8, 16, 32… messages, and each filing names this many at most. */
const LEAST_MESSAGES = 8;
const MOST_ALIKE = 4;
const MOST_FILINGS = 100_000;

/** Recent histories, found by how they begin. Those that begin alike and then differ each have an entry. */
export class HistoryCache<History extends CachedHistory> {
  readonly #histories = new Lru<History>(CACHE_BYTES);
  readonly #filings = new Lru<string[]>(MOST_FILINGS);
  #lastId = 0;

  newId(): string {
    return String(++this.#lastId);
  }

  /** The history that has most messages in common with these, and how many. `keys` are from `filingKeys`. */
  find(messages: unknown[], keys: string[]): Found<History> {
    let best: Found<History> = { known: undefined, same: 0 };
    for (const id of new Set(keys.toReversed().flatMap((key) => this.#filings.get(key) ?? []))) {
      const known = this.#histories.peek(id);
      const same = known ? countUnchanged(messages, known.snapshot) : 0;
      if (same > best.same) best = { known, same };
      if (same * 2 > messages.length && same === known?.rows.length) break;
    }
    return best;
  }

  clear(): void {
    this.#histories.clear();
    this.#filings.clear();
  }

  /** Call it again once the history's index has grown. */
  keep(history: History, keys: string[]): void {
    if (keys.length === 0) return;
    this.#histories.set(history.id, history, (history.rows.at(-1)?.bytes ?? 0) + history.index.bytes);
    for (const key of keys) {
      const others = this.#filings.get(key)?.filter((id) => id !== history.id) ?? [];
      this.#filings.set(key, [history.id, ...others.slice(0, MOST_ALIKE - 1)]);
    }
  }
}

/** The keys of the two longest beginnings of a history. A few of its messages stand for each, since a match is checked anyway. */
export function filingKeys(length: number, seed: string, sample: (position: number) => string): string[] {
  if (length < LEAST_MESSAGES) return [];
  const longest = 2 ** Math.floor(Math.log2(length));
  const keyOf = (count: number): string =>
    hashText([seed, count, ...[0, count / 2, count - 2, count - 1].map(sample)].join());
  return [longest / 2, longest].filter((count) => count >= LEAST_MESSAGES).map(keyOf);
}
