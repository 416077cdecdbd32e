import { type Data, type Message, shuffled, withoutSystem } from "./data.js";

const RUN = 26;

/** An endless chat: the airline chats and short runs of the others, shuffled, over and over. */
export class LongChat {
  readonly #lap: Message[];

  constructor({ airline, locomo, crosswoz }: Data) {
    const runs = [...locomo, ...crosswoz].flatMap(({ messages }) =>
      Array.from({ length: Math.ceil(messages.length / RUN) }, (_, run) => messages.slice(run * RUN, (run + 1) * RUN)),
    );
    this.#lap = shuffled([...airline.map((chat) => withoutSystem(chat).messages), ...runs], 1).flat();
  }

  /** Each lap's texts end in one more space, so that no cache of whole texts can serve a later one. */
  at(index: number): Message {
    const message = this.#lap[index % this.#lap.length] as Message;
    const padding = " ".repeat(Math.floor(index / this.#lap.length));
    return { ...message, ...(message.content && { content: message.content + padding }) };
  }

  /** The first index from this one on with a message of that role. */
  find(role: Message["role"], from: number): number {
    let index = from;
    while (this.at(index).role !== role) index++;
    return index;
  }

  /** Parsed from JSON, as a host's messages are. */
  slice(from: number, to: number): Message[] {
    return JSON.parse(JSON.stringify(Array.from({ length: to - from }, (_, step) => this.at(from + step))));
  }
}
