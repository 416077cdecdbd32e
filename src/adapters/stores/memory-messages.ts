import { largest } from "../../core/messages/clip.js";
import type { StoredMessage } from "../../core/state/store.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A thread's messages. They are bytes, since V8 lets garbage grow to four times what its heap holds. */
export class MemoryMessages {
  /** In rising order, and where each one's bytes end. */
  readonly #positions: number[] = [];
  readonly #ends: number[] = [];
  #bytes: Uint8Array = new Uint8Array(0);

  add({ position, json }: StoredMessage): void {
    const [start, bytes] = [this.#ends.at(-1) ?? 0, encoder.encode(json)];
    if (start + bytes.length > this.#bytes.length) {
      const grown = new Uint8Array(Math.ceil((start + bytes.length) * 1.5));
      grown.set(this.#bytes);
      this.#bytes = grown;
    }
    this.#bytes.set(bytes, start);
    this.#positions.push(position);
    this.#ends.push(start + bytes.length);
  }

  read(from: number, to: number): StoredMessage[] {
    const first = this.#countBelow(from);
    return this.#positions.slice(first, this.#countBelow(to)).map((position, step) => {
      const bytes = this.#bytes.subarray(this.#ends[first + step - 1], this.#ends[first + step]);
      return { position, json: decoder.decode(bytes) };
    });
  }

  #countBelow(position: number): number {
    return largest(this.#positions.length, (count) => (this.#positions[count - 1] as number) < position);
  }
}
