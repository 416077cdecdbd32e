import { Lru } from "../base/lru.js";
import type { CheckpointOwner } from "../state/store.js";

/** The characters of checkpoints to keep. One that is forgotten costs a summary, never a message. */
const CAPACITY = 32_000_000;
const MOST_TOMBSTONES = 10_000;

interface Entry {
  json: string;
  scope: string | undefined;
  updatedAt: number;
}

export class MemoryCheckpoints {
  readonly #entries = new Lru<Entry>(CAPACITY);
  /** When each scope was last erased. */
  readonly #tombstones = new Map<string, number>();
  /** When the tombstones last overflowed. It stands in for all of them. */
  #overflowedAt = -Infinity;

  find(keys: string[]): Map<string, string> {
    const found = new Map<string, string>();
    for (const key of keys) {
      const entry = this.#entries.get(key);
      if (entry) found.set(key, entry.json);
    }
    return found;
  }

  save(key: string, json: string, owner?: CheckpointOwner): void {
    if (owner && owner.startedAt <= (this.#tombstones.get(owner.scope) ?? this.#overflowedAt)) return;
    this.#entries.set(key, { json, scope: owner?.scope, updatedAt: Date.now() }, key.length + json.length);
  }

  delete(keys: string[]): void {
    for (const key of keys) this.#entries.delete(key);
  }

  erase(scope: string): number {
    if (this.#tombstones.size >= MOST_TOMBSTONES) {
      this.#tombstones.clear();
      this.#overflowedAt = Date.now();
    }
    this.#tombstones.set(scope, Date.now());
    return this.#deleteWhere((entry) => entry.scope === scope);
  }

  expire(before: number): number {
    for (const [scope, erasedAt] of this.#tombstones) if (erasedAt < before) this.#tombstones.delete(scope);
    return this.#deleteWhere(({ updatedAt }) => updatedAt < before);
  }

  #deleteWhere(matches: (entry: Entry) => boolean): number {
    const keys = [...this.#entries.entries()].filter(([, entry]) => matches(entry)).map(([key]) => key);
    this.delete(keys);
    return keys.length;
  }
}
