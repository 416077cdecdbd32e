// For a host that passes a store in place of a state: the slot is found by the hash of the history.
import { SummarizerError } from "../../base/errors.js";
import { parseState } from "../../migrations/state.js";
import type { Activity, Identity } from "../../state/activity.js";
import type { Checkpoint, Saved } from "../../state/checkpoint.js";
import type { Beginning } from "../../state/list.js";
import { lengthOf, matchesExactly, withProofs } from "../../state/proof.js";
import type { Store } from "../../state/store.js";
import { emptyMemory, filterSaved } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import { forget, forgetErased } from "../forget.js";
import type { Slot } from "../slot.js";
import { findRelatives, requestOf } from "../stored/find.js";
import { newSlotId, readRow, storedSlot, type Writing } from "../stored/slot.js";
import { ownerOf } from "./open.js";

/** The slot whose newest checkpoint the list has, or else a new one with what the nearest has in common with it. */
export async function findListSlot(identity: Identity, given: Writing, engine: Engine): Promise<Slot> {
  const { list, scope, madeWith } = identity;
  const writing: Writing = {
    ...given,
    onErased: () => forget(engine, [scope]),
    toStore(next) {
      const memory = withProofs(next, list);
      const beginningOf = (saved: Saved): Beginning => [lengthOf(saved), saved.proof?.exact ?? ""];
      const [head, ...earlier] = [...memory.checkpoints.toReversed(), ...memory.drafts].map(beginningOf);
      const activity: Activity | undefined = head && { version: 2, head, earlier, madeWith };
      return { memory, request: activity && next !== row.memory ? requestOf(activity, identity) : undefined };
    },
  };

  const [best] = await findRelatives(identity, writing, engine.keyPrefix);
  const loaded = best && (await given.slots.load(best.id));
  const found = loaded && readRow(loaded);
  const common = filterSaved(found?.memory ?? emptyMemory(), (saved) => matchesExactly(saved, list));
  const newest = found?.memory.checkpoints.at(-1) ?? found?.memory.drafts[0];
  const goesOn = found && newest && matchesExactly(newest, list);
  const row = { ...(goesOn ? found : { id: newSlotId(), scope, user: null, revision: undefined }), memory: common };
  return storedSlot(row, writing);
}

/** A stored view may list the pins of another conversation with the same messages. It is made anew when it is needed. */
export function withoutOthersPins(checkpoint: Checkpoint, settingsKey: string): Checkpoint {
  const { view } = checkpoint;
  if (view.settingsKey === settingsKey) return checkpoint;
  return { ...checkpoint, view: { ...view, facts: "", asSent: undefined, lineKeys: [], lost: [], settingsKey: "" } };
}

/** Returns the number of checkpoints that the store held. */
export async function eraseScope(engine: Engine, scope: string, store: Store | undefined): Promise<number> {
  if (typeof scope !== "string") {
    const message = "erase takes the text that prepare was given as its scope.";
    throw new SummarizerError("invalid_input", message, { setting: "scope" });
  }
  const owner = ownerOf(scope);
  forgetErased(engine, [owner]);
  const erased = (await store?.slots.erase({ scope: owner })) ?? [];
  // A turn that began during the wait may have read what has now gone.
  forgetErased(engine, [owner]);
  return erased.reduce((sum, { state }) => sum + countCheckpoints(state), 0);
}

/** A damaged state is erased like any other. */
export function countCheckpoints(state: string | null): number {
  try {
    const { checkpoints, drafts } = parseState(state, "");
    return checkpoints.length + drafts.length;
  } catch {
    return 1;
  }
}
