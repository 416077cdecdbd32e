import { positionsOf } from "../../state/held.js";
import type { Settings } from "../../state/settings.js";
import type { Removal, Store, StoredThread } from "../../state/store.js";
import { type Memory, stringifyState } from "../../state/stored.js";
import { deletes } from "../replace.js";
import type { Slot } from "../slot.js";
import { memoryOf } from "../stored-summary.js";
import type { Outcome } from "../turn.js";

/** The summary, the cut and any deletion of history are saved in one step. `stored` is absent until the first append. */
export function threadSlot(store: Store, id: string, stored: StoredThread | undefined, settings: Settings): Slot {
  const memory = memoryOf(stored);

  async function reload(): Promise<Slot | undefined> {
    const now = await store.load(id);
    if (now?.generation !== stored?.generation) return undefined;
    return now?.revision === stored?.revision ? slot : threadSlot(store, id, now, settings);
  }

  const slot: Slot = {
    memory,
    reload,
    async commit(next, outcome) {
      // With nothing to save, what was read must still be whole: another process may have deleted a part of it.
      if (next === memory)
        return reload().then((now) => !!now && now.memory.thread?.removed === memory.thread?.removed);
      const removal = deletes(outcome?.checkpoint?.digest, settings) ? removalOf(next) : undefined;
      return stored !== undefined && store.commit(stored, stringifyState(next), removal);
    },
  };
  return slot;
}

/** `system` is the number of system messages that open the thread. */
export function memoryAfter(memory: Memory, system: number, outcome: Outcome, settings: Settings): Memory {
  const { checkpoint, changed } = outcome;
  if (!checkpoint || !changed) return memory;
  const { digest, view } = checkpoint;
  const thread = deletes(digest, settings)
    ? { system, removed: digest.firstKept, kept: view.repeats }
    : { removed: 0, ...memory.thread, system };
  const drafts = memory.drafts.filter((draft) => draft.digest.firstKept > digest.firstKept);
  return { ...memory, checkpoints: [checkpoint], drafts, thread };
}

function removalOf({ checkpoints: [checkpoint], thread }: Memory): Removal | undefined {
  if (!checkpoint || !thread) return undefined;
  const { system, removed } = thread;
  const kept = new Set([...positionsOf(checkpoint.view.repeats), ...checkpoint.digest.held.marked]);
  return { from: system, to: system + removed, keep: [...kept].map((position) => position + system) };
}
