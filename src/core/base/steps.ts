/** Long work that yields wherever it can be interrupted, so that one piece of code serves callers that can wait and those that cannot. */
export type Steps<Value> = Generator<void, Value>;

/** In milliseconds. */
const LONGEST_RUN = 20;

export function runNow<Value>(steps: Steps<Value>): Value {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** A request may have to be accepted, read and answered, each in a turn of the event loop of its own. */
const LOOP_TURNS = 3;

/** Lets the rest of the process have a turn: a server's other requests, for one. */
export async function giveWay(): Promise<void> {
  // Two tasks that wait on timers can keep each other's due, so that Node never gets to its sockets.
  const later = globalThis.setImmediate ?? setTimeout;
  for (let turn = 0; turn < LOOP_TURNS; turn++) await new Promise((resolve) => later(resolve));
}

/** Gives way at the start, at the end, and every few milliseconds between. */
export async function runGently<Value>(steps: Steps<Value>): Promise<Value> {
  for (let resumed = Number.NEGATIVE_INFINITY; ; ) {
    if (performance.now() - resumed > LONGEST_RUN) {
      await giveWay();
      resumed = performance.now();
    }
    const step = steps.next();
    if (!step.done) continue;
    await giveWay();
    return step.value;
  }
}
