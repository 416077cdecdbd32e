interface Work {
  whose: string;
  isReply: boolean;
  done: Promise<unknown>;
}

/**
 * Keeps a user's requests and the filing of their replies in order. A request finds the replies that ended before it,
 * and a reply is never filed in the middle of a request. Requests do not wait for each other.
 */
export class ReplyOrder {
  readonly #running = new Set<Work>();

  request<Value>(whose: string, prepare: () => Promise<Value>): Promise<Value> {
    return this.#run(whose, false, prepare);
  }

  reply(whose: string, file: () => Promise<void>): Promise<void> {
    return this.#run(whose, true, file);
  }

  async idle(): Promise<void> {
    await Promise.all(Array.from(this.#running, ({ done }) => done));
  }

  #run<Value>(whose: string, isReply: boolean, start: () => Promise<Value>): Promise<Value> {
    const before = [...this.#running].filter((other) => other.whose === whose && (isReply || other.isReply));
    const result = Promise.all(before.map(({ done }) => done)).then(start);
    const leave = (): boolean => this.#running.delete(work);
    const work: Work = { whose, isReply, done: result.then(leave, leave) };
    this.#running.add(work);
    return result;
  }
}
