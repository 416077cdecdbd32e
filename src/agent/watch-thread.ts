import { SummarizerError } from "../base/errors.js";
import type { Store } from "../state/store.js";

/** An append creates a deleted thread again, so a run asks before each one whether its thread is still there. */
export interface ThreadWatch {
  /** Throws if the thread that was first seen is gone, or has been made anew. */
  check(): Promise<void>;
  /** The same once the run's input is stored, when there has to be a thread. */
  checkStored(): Promise<void>;
}

export function watchThread(store: Store, id: string): ThreadWatch {
  const currentGeneration = async (): Promise<string | undefined> => (await store.load(id))?.generation;
  const atStart = currentGeneration();
  // Its failure is thrown by the first check, which may be a long way off.
  atStart.catch(() => {});
  let seen: string | undefined;

  async function check(): Promise<void> {
    seen ??= await atStart;
    const current = await currentGeneration();
    seen ??= current;
    if (current !== seen) throw threadDeleted();
  }

  async function checkStored(): Promise<void> {
    await check();
    if (seen === undefined) throw threadDeleted();
  }

  return { check, checkStored };
}

function threadDeleted(): SummarizerError {
  const message = "The thread was deleted after this run began, so the run was stopped. A new run starts it afresh.";
  return new SummarizerError("thread_deleted", message);
}
