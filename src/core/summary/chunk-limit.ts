export const LEAST_CHUNK = 64;
/** How many calls must succeed before the limit doubles. */
const LEAST_PATIENCE = 2;
const MOST_PATIENCE = 256;
/** Past this, the limit says no more than the model's window does. */
const NO_LIMIT = 10_000_000;

/**
 * The most source text, in tokens, to send to a model in one call. It falls when a request is too long, and grows back,
 * since the cause may have been a gateway or a limit by the minute. Each time that growing fails, it waits longer.
 */
export class ChunkLimit {
  tokens = Number.POSITIVE_INFINITY;
  /** The limit before the overflows that no success has yet followed. */
  #before: number | undefined;
  #successes = 0;
  #patience = LEAST_PATIENCE;
  #lastTooLong = Number.POSITIVE_INFINITY;
  #hasGrown = false;

  /** Halves it, after a chunk of this size was too long. Returns false if smaller chunks are not the cure. */
  overflowed(chunk: number): boolean {
    this.#before ??= this.tokens;
    if (Math.min(chunk, this.tokens) <= LEAST_CHUNK) {
      this.tokens = this.#before;
      this.#before = undefined;
      return false;
    }
    if (this.#hasGrown) this.#patience = Math.min(MOST_PATIENCE, this.#patience * 4);
    this.#hasGrown = false;
    this.#successes = 0;
    this.#lastTooLong = chunk;
    this.tokens = Math.floor(Math.min(chunk, this.tokens) / 2);
    return true;
  }

  succeeded(chunk: number): void {
    this.#before = undefined;
    // What was too long now fits, so that cause has gone, and the next one starts afresh.
    if (chunk >= this.#lastTooLong) this.#patience = LEAST_PATIENCE;
    if (this.tokens > NO_LIMIT || ++this.#successes < this.#patience) return;
    this.tokens *= 2;
    this.#successes = 0;
    this.#hasGrown = true;
  }
}
