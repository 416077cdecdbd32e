import type { SummarizerEvent, Usage } from "../../core/base/events.js";

/** A report holds a background summary's calls only once it is used. One that never is has been paid for all the same. */
export class UsageMeter {
  readonly #owed: Usage = { calls: 0, inputTokens: 0, outputTokens: 0 };

  hear(event: SummarizerEvent): void {
    if (event.type === "usage") this.#add({ ...event, calls: 1 }, 1);
  }

  /** Notes what a turn reported, and gives it back. */
  report(usage: Usage): Usage {
    this.#add(usage, -1);
    return usage;
  }

  /** For the last turn: its own usage, with all that no earlier turn reported. */
  unreported(own: Usage): Usage {
    return this.#owed.calls > own.calls ? { ...this.#owed } : own;
  }

  #add({ calls, inputTokens, outputTokens }: Usage, sign: number): void {
    this.#owed.calls += sign * calls;
    this.#owed.inputTokens += sign * inputTokens;
    this.#owed.outputTokens += sign * outputTokens;
  }
}
