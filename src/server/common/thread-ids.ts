import type { Store, StoredThread } from "../../core/state/store.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";

const KEY_PREFIX = "key:";
const LONGEST_ID = 256;

const prefixOf = ({ id }: Caller): string => (id ? `${KEY_PREFIX}${id}/` : "");

/** The store's id for a caller's thread. A caller without a key has the bare ids, as the command line does. */
export function storedId(caller: Caller, id: string): string {
  if (!id || id.length > LONGEST_ID || id.startsWith(KEY_PREFIX) || /[\0\p{Surrogate}]/u.test(id)) {
    const message = `A thread id must be a text of 1 to ${LONGEST_ID} characters, with no NUL, that does not start with "${KEY_PREFIX}".`;
    throw new Refusal(400, "invalid_input", message);
  }
  return prefixOf(caller) + id;
}

/** Takes the caller's id for it. What it gives has the store's. */
export async function loadThread(store: Store, caller: Caller, id: string): Promise<StoredThread> {
  const thread = await store.load(storedId(caller, id));
  if (!thread) throw new Refusal(404, "thread_not_found", "This key has no such thread. Append to it to create it.");
  return thread;
}

/** One page of the caller's threads, under the ids that the caller knows. */
export async function listCallersThreads(
  store: Store,
  caller: Caller,
  { after, limit }: { after?: string; limit: number },
): Promise<StoredThread[]> {
  const prefix = prefixOf(caller);
  const found = await store.list({ prefix, after: after ? storedId(caller, after) : undefined, limit });
  if (prefix) return found.map((thread) => ({ ...thread, id: thread.id.slice(prefix.length) }));
  // A caller without a key skips the threads of those with one, which sort together.
  const firstKeyed = found.findIndex(({ id }) => id.startsWith(KEY_PREFIX));
  if (firstKeyed < 0) return found;
  return [
    ...found.slice(0, firstKeyed),
    ...(await store.list({ after: `${KEY_PREFIX}\u{10FFFF}`, limit: limit - firstKeyed })),
  ];
}
