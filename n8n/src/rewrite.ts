import { decodeStored, encodeMessage } from "../../src/core/messages/formats/codec.js";
import type { Store } from "../../src/core/state/store.js";

/** Stores a message of a history that is being written again. */
export type Restore = (message: object) => Promise<unknown>;

/**
 * The Chat Memory Manager reads a history, clears it and adds messages one by one, and a thread would date them all
 * today. Call this before the clearing. The messages of `history` get back the times they had, and any other gets none.
 */
export async function beginRewrite(store: Store, id: string, history: object[]): Promise<Restore> {
  const length = (await store.load(id))?.length ?? 0;
  const rows = length > 0 ? await store.read(id, [[0, length]]) : [];
  // The same words may have been said on several days.
  const timesByText = new Map<string, (string | undefined)[]>();
  for (const { message, appendedAt } of await decodeStored(rows.map(({ json }) => json))) {
    const text = encodeMessage(message);
    const known = timesByText.get(text) ?? [];
    known.push(appendedAt);
    timesByText.set(text, known);
  }
  const times = new Map(history.map((message) => [message, timesByText.get(encodeMessage(message))?.shift()]));
  return (message) => store.append(id, [encodeMessage(message, times.get(message))]);
}
