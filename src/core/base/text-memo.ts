import { Lru } from "./lru.js";
import { runGently, runNow, type Steps } from "./steps.js";

/** In characters. Work on a shorter text takes a few milliseconds, and is simply done again. */
export const LARGE_TEXT = 50_000;
/** What is worked out from a text takes about ten times its size. */
export const MEMO_CHARACTERS = 8_000_000;
const MOST_RESULTS = 12;

/** Remembers what has been worked out from recent large texts, so that a result which every turn resends is paid for once. */
export class TextMemo {
  readonly #texts = new Lru<Lru<unknown>>(MEMO_CHARACTERS);

  /**
   * The steps are taken only if their result is not known. `name` tells this work from other work on the same text.
   * Work that is repeated for many texts at once can be remembered for shorter ones, `from` so many characters.
   */
  *remember<Value>(text: string, name: string, steps: Steps<Value>, from = LARGE_TEXT): Steps<Value> {
    if (text.length < from) return yield* steps;
    const value = (this.#resultsOf(text).get(name) as Value | undefined) ?? (yield* steps);
    this.#resultsOf(text).set(name, value);
    return value;
  }

  run<Value>(text: string, name: string, steps: Steps<Value>): Value {
    return runNow(this.remember(text, name, steps));
  }

  /** Does the work of a later `run` now, without holding up the process. */
  async runAhead(text: string, name: string, steps: Steps<unknown>): Promise<void> {
    if (text.length < LARGE_TEXT || this.peek(text, name) !== undefined) return;
    await runGently(this.remember(text, name, steps));
  }

  peek(text: string, name: string): unknown {
    return this.#texts.get(text)?.get(name);
  }

  clear(): void {
    this.#texts.clear();
  }

  #resultsOf(text: string): Lru<unknown> {
    const results = this.#texts.get(text) ?? new Lru(MOST_RESULTS);
    this.#texts.set(text, results, text.length);
    return results;
  }
}
