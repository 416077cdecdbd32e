import { SummarizerError } from "../../base/errors.js";
import type { Store } from "../../state/store.js";
import type { Engine } from "../engine.js";
import { forget } from "../forget.js";
import { ownerOf } from "./open.js";

export async function eraseScope(engine: Engine, scope: string, store: Store | undefined): Promise<number> {
  if (typeof scope !== "string") {
    throw new SummarizerError("invalid_input", "erase takes the text that prepare was given as its scope.", {
      setting: "scope",
    });
  }
  if (store && !store.eraseScope) {
    const message = "This store cannot erase a scope, so nothing was erased. Give it an eraseScope method.";
    throw new SummarizerError("invalid_setting", message, { setting: "store" });
  }
  const owner = ownerOf(scope);
  const stopWork = (): void => {
    for (const turn of engine.shared.running) turn.erased ||= turn.owner === owner;
    forget(engine, [owner], store);
  };
  stopWork();
  const erased = (await store?.eraseScope?.(owner)) ?? 0;
  // A turn that began during the wait may have read what has now gone.
  stopWork();
  return erased;
}

/** A turn whose scope is erased while it runs still answers. What it has put in the caches meanwhile goes afterwards. */
export async function erasingAfter<Value>(
  engine: Engine,
  { scope = "", store }: { scope?: string; store?: Store },
  work: () => Promise<Value>,
): Promise<Value> {
  const turn = { owner: ownerOf(scope), erased: false };
  engine.shared.running.add(turn);
  try {
    return await work();
  } finally {
    engine.shared.running.delete(turn);
    if (turn.erased) forget(engine, [turn.owner], store);
  }
}
