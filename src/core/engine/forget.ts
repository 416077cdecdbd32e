import { forgetWords } from "../facts/words.js";
import type { Engine } from "./engine.js";

/**
 * Takes out of this process's memory all that came from these owners' conversations. The caches of texts and histories
 * do not know whose they are, so they are emptied, and other conversations are counted once more.
 */
export function forget({ shared, counter, forgetLists }: Engine, owners: string[]): void {
  for (const owner of owners) shared.forgetWork(owner);
  counter.clear();
  forgetLists();
  forgetWords();
}

/** The same, now and again after each turn of theirs that is under way. */
export function forgetErased(engine: Engine, owners: string[]): void {
  for (const owner of owners) engine.shared.erasures.set(owner, engine.shared.newId());
  forget(engine, owners);
}

/** A turn whose owner is erased while it runs still answers. What it has put in the caches meanwhile goes afterwards. */
export async function forgettingIfErased<Value>(
  engine: Engine,
  ownerOf: () => string,
  work: () => Promise<Value>,
): Promise<Value> {
  const started = engine.shared.newId();
  try {
    return await work();
  } finally {
    if ((engine.shared.erasures.peek(ownerOf()) ?? 0) > started) forget(engine, [ownerOf()]);
  }
}
