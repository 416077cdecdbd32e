import type { Lru } from "../base/lru.js";
import type { Written } from "./writer.js";

/** The answers of one run of chunks, by the hash of what was asked. */
export type Answers = Map<string, Written>;

/**
 * Answers that were paid for and have yet to be saved in a digest. If the turn is aborted, a later chunk fails or the
 * store cannot be written, the next turn finds them here.
 */
export class PaidAnswers {
  readonly #runs: Lru<Answers>;
  readonly #id: number;

  /** `runs` is shared with other summarizers, and `id` keeps this one's apart. */
  constructor(runs: Lru<Answers>, id: number) {
    this.#runs = runs;
    this.#id = id;
  }

  /** `start` is the conversation's owner, and its hash up to and including the first message to read. */
  of(start: string): Answers {
    const key = `${start} ${this.#id}`;
    const answers = this.#runs.get(key) ?? new Map();
    this.#runs.set(key, answers);
    return answers;
  }

  forget(starts: string[]): void {
    for (const start of starts) this.#runs.delete(`${start} ${this.#id}`);
  }
}
