const LARGEST_SCALE = 3;
/** The scale moves in steps of a twentieth, and falls only for a clear difference, so that the budget holds still. */
const STEPS = 20;
const CLEAR_FALL = 0.15;

/** How many tokens the agent's provider counts for each of ours, learnt from the usage that it reports. */
export class Calibration {
  #scale = 1;

  get scale(): number {
    return this.#scale;
  }

  observe(counted: number, reported: number | undefined, maxTokens: number): void {
    // In a short request, a provider's fixed overhead would pass for a difference in vocabulary.
    if (!reported || counted * this.#scale < maxTokens / 3) return;
    const seen = Math.min(LARGEST_SCALE, Math.max(1, Math.ceil((reported / counted) * STEPS) / STEPS));
    if (seen > this.#scale || seen < this.#scale - CLEAR_FALL) this.#scale = seen;
  }
}
