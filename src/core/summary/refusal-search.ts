/** Past this many in one run, it is not a message here and there that the model will not take. */
const MOST_PASSED = 8;

/** Finds the line that makes a model refuse a chunk, by halves, so that one message cannot stop all later summaries. */
export class RefusalSearch {
  readonly #takesHarmless: () => Promise<boolean>;
  /** The next so many lines hold one that was refused. */
  #suspects = 0;
  #passed = 0;

  /** `takesHarmless` says whether the model answers when it is shown none of the new lines. */
  constructor(takesHarmless: () => Promise<boolean>) {
    this.#takesHarmless = takesHarmless;
  }

  /** Whether the next lines hold one that was refused. */
  get isOn(): boolean {
    return this.#suspects > 0;
  }

  /** The most lines to put in the next chunk. */
  get mostLines(): number {
    return this.isOn ? Math.ceil(this.#suspects / 2) : Number.POSITIVE_INFINITY;
  }

  accepted(lines: number): void {
    this.#suspects = Math.max(0, this.#suspects - lines);
  }

  /**
   * What to do with a chunk of so many lines that was refused. Nothing, if the model would refuse anything. A run that
   * has yet to advance does not give up, since the next would start at the same place.
   */
  async refused(lines: number, hasAdvanced: boolean): Promise<"split" | "pass" | undefined> {
    const isNew = !this.isOn;
    if (hasAdvanced && this.#passed >= MOST_PASSED) return undefined;
    // It is asked again before a line is passed, in case the model has gone down since.
    if ((isNew || lines === 1) && !(await this.#takesHarmless())) return undefined;
    // One refusal may be chance, so even a single line gets a second try.
    this.#suspects = lines > 1 || isNew ? lines : 0;
    if (this.isOn) return "split";
    this.#passed++;
    return "pass";
  }
}
