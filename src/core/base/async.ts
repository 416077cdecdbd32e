/** Rejects as soon as the signal aborts, even if the work ignores it. */
export function abortable<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    if (signal.aborted) abort();
  });
}

/** A signal that any request can abort. On workerd 1.20250718, `abort` throws in any but the one that made it. */
export function stoppable(): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  let abortInOwnRequest = (): void => {};
  new Promise<void>((resolve) => (abortInOwnRequest = resolve)).then(() => controller.abort());
  function stop(): void {
    try {
      controller.abort();
    } catch {
      abortInOwnRequest();
    }
  }
  return { signal: controller.signal, stop };
}

export async function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    await abortable(new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** In milliseconds: how often work shows that it is alive, and how long a silence means that it is not. */
const BEAT = 500;
const FATAL_SILENCE = 3000;
/** A process that stalls or is suspended falls silent too. So a waiter must see this many of its own beats go by. */
const MISSED_BEATS = 3;

/**
 * Work that another request may wait for. On workerd, a request's timers and I/O end with it, and a promise of its own
 * then hangs or fails whoever awaits it. So a waiter uses its own promise and timer, and the work's timer shows that it lives.
 */
export class Watched {
  #isOver = false;
  #beatAt = Date.now();
  readonly #waiters = new Set<() => void>();

  constructor(work: Promise<unknown>) {
    const timer = setInterval(() => (this.#beatAt = Date.now()), BEAT);
    // It must not keep a Node process running. Other runtimes' timers are numbers.
    timer.unref?.();
    const end = (): void => {
      clearInterval(timer);
      this.#end();
    };
    work.then(end, end);
  }

  /** Whether it has settled, or been found dead. */
  get isOver(): boolean {
    return this.#isOver;
  }

  /** Whether it has shown no life for so long. A few seconds' silence never counts. */
  isSilentFor(milliseconds: number): boolean {
    return Date.now() - this.#beatAt >= Math.max(milliseconds, FATAL_SILENCE);
  }

  /** Resolves once it is over, however long live work takes. */
  async wait(signal?: AbortSignal): Promise<void> {
    if (this.#isOver) return;
    let lastSeen = this.#beatAt;
    let missed = 0;
    const timer = setInterval(() => {
      missed = this.#beatAt === lastSeen ? missed + 1 : 0;
      lastSeen = this.#beatAt;
      if (missed >= MISSED_BEATS && this.isSilentFor(FATAL_SILENCE)) this.#end();
    }, BEAT);
    try {
      await abortable(new Promise<void>((resolve) => this.#waiters.add(resolve)), signal);
    } finally {
      clearInterval(timer);
    }
  }

  #end(): void {
    this.#isOver = true;
    for (const wake of this.#waiters) wake();
    this.#waiters.clear();
  }
}

interface Place {
  work: Watched;
  /** The place before it, until its own turn has come. */
  ahead: Place | undefined;
}

/** Runs the work for each key one piece at a time, in the order asked. Work whose request has died is passed. */
export class Queues {
  readonly #last = new Map<string, Place>();

  run<Value>(key: string, work: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    const takeTurn = async (): Promise<Value> => {
      try {
        signal?.throwIfAborted();
        // One that gave up or died while it waited leaves the one before it still to wait for.
        for (; place.ahead; place.ahead = place.ahead.ahead) await place.ahead.work.wait(signal);
        return await work();
      } finally {
        this.#leave(key, place);
      }
    };
    const result = Promise.resolve().then(takeTurn);
    const place: Place = { work: new Watched(result), ahead: this.#last.get(key) };
    this.#last.set(key, place);
    return result;
  }

  #leave(key: string, place: Place): void {
    if (this.#last.get(key) !== place) return;
    let { ahead } = place;
    while (ahead?.work.isOver) ahead = ahead.ahead;
    if (ahead) this.#last.set(key, ahead);
    else this.#last.delete(key);
  }
}
