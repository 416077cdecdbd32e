import { setImmediate } from "node:timers/promises";

/** Time that passes only when it is told to, so that waiting is measured the same on any machine. */
export class Clock {
  now = 0;
  readonly #timers: { due: number; wake(): void }[] = [];
  #onTimer = (): void => {};

  sleep(duration: number): Promise<void> {
    return new Promise((wake) => {
      this.#timers.push({ due: this.now + duration, wake });
      this.#timers.sort((a, b) => a.due - b.due);
      this.#onTimer();
    });
  }

  async advance(duration: number): Promise<void> {
    const end = this.now + duration;
    await setImmediate();
    for (let timer = this.#timers[0]; timer && timer.due <= end; timer = this.#timers[0]) {
      this.#timers.shift();
      this.now = timer.due;
      timer.wake();
      await setImmediate();
    }
    this.now = end;
  }

  /** Awaits work, and lets time pass only while it is unfinished and something sleeps. */
  async run<Value>(work: Promise<Value>): Promise<Value> {
    let finished = false;
    const finish = (): void => {
      finished = true;
      this.#onTimer();
    };
    work.then(finish, finish);
    for (await setImmediate(); !finished; await setImmediate()) {
      const [timer] = this.#timers;
      if (timer) await this.advance(timer.due - this.now);
      else {
        await new Promise<void>((resolve) => {
          this.#onTimer = resolve;
        });
      }
    }
    return work;
  }
}
