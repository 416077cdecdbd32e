import type { Store } from "../state/store.js";
import type { Engine } from "./engine.js";

/**
 * Takes out of this process's memory all that came from these owners' conversations. The caches of texts and histories
 * do not know whose they are, so they are emptied, and other conversations are counted once more.
 */
export function forget({ shared, counter, forgetLists }: Engine, owners: string[], store: Store | undefined): void {
  for (const owner of owners) {
    shared.forgetWork(owner);
    if (store) shared.forStore(store).checkpoints.clear(`${owner} `);
  }
  counter.clear();
  forgetLists();
}
