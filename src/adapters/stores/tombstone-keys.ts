// An erasure leaves tombstones, each a key and a time. A write is refused if one of its own keys has a tombstone
// from after its work began. Keys are hashes, so that a tombstone does not keep the name of whoever was erased.
import type { SlotChange, SlotFilter, StoredSlot } from "../../core/state/slot-store.js";
import { hashOf } from "./shared.js";

/** The tombstones that an erasure leaves, each once. */
export function keysLeftBy(filter: SlotFilter, removed: StoredSlot[]): string[] {
  const keys = [filterKey(filter), ...removed.map(({ id }) => removedKey(id))];
  if (filter.id !== undefined) keys.push(...removed.map(newSlotKey));
  return keys;
}

/** The tombstones that would refuse this change. */
export function keysCovering(change: SlotChange): string[] {
  const { scope, id, user } = change;
  const filters: SlotFilter[] = [{ scope }, { scope, id }];
  if (user !== null) filters.push({ scope, user }, { scope, id, user });
  const keys = [...filters.map(filterKey), removedKey(id)];
  if (change.revision === undefined) keys.push(newSlotKey(change));
  return keys;
}

/** The one tombstone that deleting a thread leaves. */
export function threadKey(id: string): string {
  return hashOf(["thread", id]);
}

/** A whole scope's key is the one that database format 2 gave it. */
function filterKey({ scope, id, user }: SlotFilter): string {
  if (id === undefined && user === undefined) return hashOf(scope);
  return hashOf(["filter", scope, id ?? null, user ?? null]);
}

/** It names no scope, because a commit may move its slot to another. */
function removedKey(id: string): string {
  return hashOf(["removed", id]);
}

function newSlotKey({ scope, user }: Pick<StoredSlot, "scope" | "user">): string {
  return hashOf(["new", scope, user]);
}
