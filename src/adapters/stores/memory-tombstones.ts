const CAPACITY = 10_000;

/** When each key of `tombstone-keys.ts` was last erased. */
export class MemoryTombstones {
  /** Oldest first. */
  readonly #times = new Map<string, number>();
  /** The time of the newest one that did not fit. It stands in for all of those, whatever their keys. */
  #forgottenAt = -Infinity;

  add(keys: string[]): void {
    for (const key of keys) {
      const erasedAt = Math.max(Date.now(), this.#times.get(key) ?? 0);
      this.#times.delete(key);
      this.#times.set(key, erasedAt);
    }
    for (const [key, erasedAt] of this.#times) {
      if (this.#times.size <= CAPACITY) return;
      this.#times.delete(key);
      this.#forgottenAt = Math.max(this.#forgottenAt, erasedAt);
    }
  }

  hasSince(keys: string[], time: number): boolean {
    return keys.some((key) => (this.#times.get(key) ?? this.#forgottenAt) >= time);
  }

  expire(before: number): void {
    for (const [key, erasedAt] of this.#times) {
      if (erasedAt < before) this.#times.delete(key);
    }
  }
}
