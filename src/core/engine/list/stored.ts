// For a host that passes a store in place of a state: the slot is found by the hash of the history.
import { type Activity, beginningOf, type Identity } from "../../state/activity.js";
import type { Checkpoint, Saved } from "../../state/checkpoint.js";
import type { Beginning } from "../../state/conversation.js";
import { lengthOf, matchesExactly, withProofs } from "../../state/proof.js";
import { emptyMemory, filterSaved } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import { forget } from "../forget.js";
import type { Slot } from "../slot.js";
import { findRelatives, requestOf } from "../stored/find.js";
import { newSlotId, readRow, storedSlot, type Writing } from "../stored/slot.js";

/** The slot whose newest checkpoint the list has, or else a new one with what the nearest has in common with it. */
export async function findListSlot(identity: Identity, given: Writing, engine: Engine): Promise<Slot> {
  const { list, scope, user, madeWith } = identity;
  const writing: Writing = {
    ...given,
    onErased: () => forget(engine, [scope]),
    toStore(next) {
      const memory = withProofs(next, list);
      const startOf = (saved: Saved): Beginning =>
        user === null ? [lengthOf(saved), saved.proof?.exact ?? ""] : beginningOf(identity, lengthOf(saved));
      const [head, ...earlier] = [...memory.checkpoints.toReversed(), ...memory.drafts].map(startOf);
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
  const row = { ...(goesOn ? found : { id: newSlotId(), scope, user, revision: undefined }), memory: common };
  return storedSlot(row, writing);
}

/** A stored view may list the pins of another conversation with the same messages. It is made anew when it is needed. */
export function withoutOthersPins(checkpoint: Checkpoint, settingsKey: string): Checkpoint {
  const { view } = checkpoint;
  if (view.settingsKey === settingsKey) return checkpoint;
  const listed = { lineKeys: [], quotes: [], lost: [] };
  return { ...checkpoint, view: { ...view, facts: "", asSent: undefined, listed, settingsKey: undefined } };
}
