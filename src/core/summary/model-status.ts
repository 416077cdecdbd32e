import { Lru } from "../base/lru.js";
import { ChunkLimit } from "./chunk-limit.js";

const SHORTEST_PAUSE = 5000;
const LONGEST_PAUSE = 15 * 60_000;
const MOST_PLACES = 500;

/** What has been learnt about one summary model from its answers and its failures. */
export class ModelStatus {
  readonly chunkLimit = new ChunkLimit();
  /** How many times its output cap had to be raised, since it reasons before it writes, and the most that it allows. */
  raises = 0;
  mostRaises = Number.POSITIVE_INFINITY;
  /** Whether it has ever answered in the form, and how many answers in a row have lacked that. */
  knowsForm = false;
  formless = 0;
  /** The input tokens that it reported for a request that it truncated. */
  truncatesAt: number | undefined;
  readonly #failuresAt = new Lru<number>(MOST_PLACES);
  #costlyFailures = 0;
  #pausedUntil = 0;

  /** Whether it is being left alone after a failure. */
  get paused(): boolean {
    return Date.now() < this.#pausedUntil;
  }

  /** Notes a failure at one place in one conversation, and says how many there have been. */
  countFailure(place: string): number {
    const count = (this.#failuresAt.get(place) ?? 0) + 1;
    this.#failuresAt.set(place, count);
    return count;
  }

  succeeded(): void {
    this.#costlyFailures = 0;
    this.#pausedUntil = 0;
  }

  /**
   * `cost` is the time that the failure took, unless it was quick. The pause grows with it, so a dead model takes a
   * shrinking part of the turns' time.
   */
  failed(cost: number | undefined, retryAfter = 0): void {
    const pause = cost === undefined ? 0 : Math.max(SHORTEST_PAUSE, 10 * cost) * 2 ** this.#costlyFailures++;
    this.#pausedUntil = Date.now() + Math.min(LONGEST_PAUSE, Math.max(pause, retryAfter));
  }
}
