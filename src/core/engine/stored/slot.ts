import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { hashText } from "../../messages/hash.js";
import { parseState } from "../../migrations/state.js";
import type { ChatActivity } from "../../state/activity.js";
import type { LoadedSlot, SlotChange, SlotStore } from "../../state/slot-store.js";
import { type Memory, stringifyState } from "../../state/stored.js";
import type { Slot } from "../slot.js";
import type { Outcome } from "../turn.js";

/** A slot as it was loaded, or one that has yet to be stored. */
export type Row = Pick<SlotChange, "id" | "scope" | "user" | "revision"> & { memory: Memory; activity?: ChatActivity };

/** How one request writes to the store. */
export interface Writing {
  slots: SlotStore;
  /** When the request began. It is answered, but saves nothing, if its conversation has been erased since. */
  startedAt: number;
  onErased?(): void;
  /** The memory as it is to be stored, and what the slot is then found by, if that changes. */
  toStore?(memory: Memory, outcome: Outcome | undefined): Pick<SlotChange, "request"> & { memory: Memory };
}

/** A scope may be a customer's name, so only its hash is stored. Stored slots depend on it: it must not change. */
export function ownerOf(scope: string): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(hashText(`scope ${scope}`)))));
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

export function newSlotId(): string {
  return `chat_${crypto.randomUUID().replaceAll("-", "")}`;
}

export function readRow({ id, scope, user, revision, state, activity }: LoadedSlot): Required<Row> {
  const memory = parseState(state, `The stored state of chat ${id}`);
  return { id, scope, user, revision, memory, activity: JSON.parse(activity) };
}

export function claimOf(user: string | null, { head, isShared = false }: Partial<ChatActivity> = {}): string {
  return JSON.stringify([user, head, isShared]);
}

/** The slot of a conversation that its client keeps and resends. */
export function storedSlot({ memory, activity, ...row }: Row, writing: Writing): Slot {
  const { slots, startedAt, onErased, toStore } = writing;
  return {
    memory,
    head: activity?.head,
    claim: claimOf(row.user, activity),
    async commit(next, outcome) {
      const { memory: stored = next, request } = toStore?.(next, outcome) ?? {};
      if (next === memory && !request) return true;
      const state = next === memory && row.revision !== undefined ? undefined : stringifyState(stored);
      const result = await slots.commit({ ...row, state, request }, startedAt);
      if (result === "erased") onErased?.();
      return result !== "conflict";
    },
    async reload() {
      const now = await slots.load(row.id);
      return now && storedSlot(readRow(now), writing);
    },
  };
}
