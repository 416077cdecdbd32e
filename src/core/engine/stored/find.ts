import { hashText, outline } from "../../messages/hash.js";
import { upgradeSlots } from "../../migrations/slots.js";
import {
  type Activity,
  batchesOfLengths,
  beginningOf,
  beginsWith,
  type ChatActivity,
  type Identity,
  markOf,
  marksFor,
} from "../../state/activity.js";
import type { SlotChange, SlotStore, StoredSlot } from "../../state/slot-store.js";
import type { Writing } from "./slot.js";

/** A slot of the same scope and user, whose conversation begins as the request does. */
export interface Relative extends Pick<StoredSlot, "id" | "user"> {
  activity: ChatActivity;
  /** The length of the longest of its beginnings that the request has too, and whether it has the head. */
  shared: number;
  hasHead: boolean;
}

/** A request that has a slot's head also has the reply to it, which the slot has yet to see. */
const REPLY = 2;
/** How many messages stand for the end of a request, and how many a client is taken to add between two, at most. */
const ENDING = 4;
export const MOST_ADDED = 32;

/** Best first. `settingsKey` is that of the summarizer, by which earlier formats filed their checkpoints. */
export async function findRelatives(identity: Identity, writing: Writing, settingsKey: string): Promise<Relative[]> {
  const found = await findByBeginning(identity, writing.slots);
  const known = Math.max(0, ...found.map(({ hasHead, shared }) => (hasHead ? shared : 0)));
  // A chat that stopped at "Hello" must not hide one of an earlier format that went on from there.
  const isLive = known > 0 && (identity.madeWith !== undefined || known + REPLY >= identity.list.length);
  const hasUpgraded = !isLive && (await upgradeSlots(identity, writing, { settingsKey, known }));
  return hasUpgraded ? findByBeginning(identity, writing.slots) : found;
}

async function findByBeginning(identity: Identity, slots: SlotStore): Promise<Relative[]> {
  const { list, scope, user, madeWith } = identity;
  for (const lengths of batchesOfLengths(list)) {
    const found = await slots.find(lengths.map((length) => markOf(beginningOf(identity, length)[1], user)));
    const relatives = found.flatMap((slot): Relative[] => {
      const activity: ChatActivity = JSON.parse(slot.activity);
      if (slot.scope !== scope || slot.user !== user || activity.version !== 2 || activity.madeWith !== madeWith)
        return [];
      const common = [...activity.earlier, activity.head].filter((one) => beginsWith(identity, one));
      const shared = Math.max(0, ...common.map(([length]) => length));
      return [{ id: slot.id, user, activity, shared, hasHead: common.includes(activity.head) }];
    });
    const rankOf = ({ shared, hasHead }: Relative): number => shared + (hasHead ? REPLY : 0);
    if (relatives.length > 0) return relatives.sort((a, b) => rankOf(b) - rankOf(a));
  }
  return [];
}

/** What a slot is found by from now on. */
export function requestOf(activity: Activity & { isNamed?: boolean }, identity: Identity): SlotChange["request"] {
  const marks = [...marksFor(activity, identity.user), ...endingOf(identity, identity.list.length - 1)];
  return { activity: JSON.stringify(activity), marks: activity.isNamed ? [] : [...new Set(marks)] };
}

/** Whether a shorter request that began otherwise ended with this one's recent messages. */
export async function followsRewrite(identity: Identity, slots: SlotStore): Promise<boolean> {
  const { list, scope, madeWith } = identity;
  const endings = Array.from({ length: MOST_ADDED }, (_, back) => endingOf(identity, list.length - 2 - back));
  return (await slots.find(endings.flat())).some((slot) => {
    const activity: Activity = JSON.parse(slot.activity);
    return slot.scope === scope && activity.madeWith === madeWith && !beginsWith(identity, activity.head);
  });
}

/** Stands for the few messages before `end`, whatever came before them. */
function endingOf({ list, scope, user }: Identity, end: number): string[] {
  if (end <= ENDING) return [];
  const texts = list.slice(end - ENDING, end).map(({ entry }) => outline(entry));
  return [markOf(hashText(JSON.stringify([scope, ...texts])), user)];
}
