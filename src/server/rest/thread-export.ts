import type { Fields } from "../../core/base/fields.js";
import { memoryOf } from "../../core/engine/stored-summary.js";
import { decodeStored, encodeMessage } from "../../core/messages/formats/codec.js";
import { checkShape, readEntry } from "../../core/messages/item.js";
import type { Store, StoredThread } from "../../core/state/store.js";
import { writeState } from "../../core/state/stored.js";
import type { Exchange } from "../common/exchange.js";
import { storedId } from "../common/thread-ids.js";
import { Refusal } from "../http/refusal.js";

interface Posted {
  messages: Fields[];
  times?: (string | null)[] | undefined;
  pins?: string[] | undefined;
  key: string | undefined;
  user: string | undefined;
}

/** When each message was appended. A history that a summary has replaced has no such list. */
export async function timesOf(store: Store, { id, length }: StoredThread): Promise<Posted["times"]> {
  const rows = await store.read(id, [[0, length]]);
  if (rows.length < length) return undefined;
  return (await decodeStored(rows.map(({ json }) => json))).map(({ appendedAt }) => appendedAt ?? null);
}

/** Appends messages. Those of an export keep their times, beside them as before, and bring its pins. */
export async function appendOrImport(
  { store, summarizers, caller }: Exchange,
  callersId: string,
  { messages, times, pins = [], key, user }: Posted,
): Promise<{ length: number; repeated: boolean }> {
  const id = storedId(caller, callersId);
  const thread = summarizers.withoutModel.thread<Fields>(id, { store, user, scope: caller.id }).since(caller.arrivedAt);
  // Pins that would be refused are refused before anything is stored.
  if (pins.length > 0) summarizers.withoutModel.correct(writeState(memoryOf(await store.load(id))), { pin: pins });
  const timed = times && withTimes(messages, times);
  // These go straight to the store, so the thread must first say whose it is.
  if (timed) await thread.appendAll([]);
  const appended = timed
    ? await store.append(id, timed, key, caller.arrivedAt)
    : await thread.appendAll(messages, { key });
  if (pins.length > 0) await thread.correct({ pin: pins });
  return appended;
}

function withTimes(messages: Fields[], times: (string | null)[]): string[] {
  if (times.length !== messages.length) {
    const message = `There are ${messages.length} messages and ${times.length} times. Give one for each, or leave "times" out.`;
    throw new Refusal(400, "invalid_input", message);
  }
  return messages.map((message, index) => {
    checkShape(message, index);
    readEntry(message, index);
    return encodeMessage(message, times[index] ?? undefined);
  });
}
