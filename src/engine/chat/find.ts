// Which chat a request belongs to. Identity is given, never guessed: in doubt, a request gets a chat of its own.
import { hashText } from "../../messages/hash.js";
import { beginsWith, type ChatActivity, type Identity } from "../../state/activity.js";
import { matchesExactly, pastBlanks } from "../../state/proof.js";
import type { SlotStore } from "../../state/slot-store.js";
import { emptyMemory, filterSaved, type Memory } from "../../state/stored.js";
import { findRelatives, type Relative } from "../stored/find.js";
import { newSlotId, type Row, readRow, type Writing } from "../stored/slot.js";

export interface ChatRequest extends Identity {
  /** The client's own name for the conversation. */
  conversation: string | null;
}

export interface FoundChat extends Row {
  activity?: ChatActivity;
  /** Where nobody is named: that it leaves a chat's corrections behind, or parts from one only in its last message. */
  parting?: "corrections" | "lastMessage";
}

type Kin = Relative<ChatActivity>;

export async function findChat(request: ChatRequest, writing: Writing, settingsKey: string): Promise<FoundChat> {
  const { scope, user, conversation } = request;
  if (conversation !== null) return findNamed(request, writing.slots);

  const relatives = await findRelatives<ChatActivity>(request, writing, settingsKey);
  const same = user === null ? unnamedChat(relatives, request) : usersChat(relatives, request);
  const relative = same ?? relatives[0];
  const loaded = relative && (await writing.slots.load(relative.slot.id));
  const fresh = { id: newSlotId(), scope, user, revision: undefined, memory: emptyMemory() };
  if (!loaded) return fresh;
  const row = readRow(loaded) as Required<FoundChat>;
  // Another request may have gone on with it since it was found.
  if (same && String(row.activity.head) === String(same.activity.head)) return row;
  const memory = inherited(row.memory, request);
  if (!memory) return { ...fresh, parting: "corrections" };
  const [length] = row.activity.head;
  const isNext = user === null && relative.shared === length - 1 && request.list.length > length;
  return { ...fresh, memory, ...(isNext && memory.checkpoints.length > 0 && { parting: "lastMessage" }) };
}

/** A name is one conversation, unless two customers use it. The second then has a chat apart. */
async function findNamed({ scope, user, conversation }: ChatRequest, slots: SlotStore): Promise<FoundChat> {
  const idOf = (owner: string | null): string => `chat_${hashText(JSON.stringify([scope, conversation, owner]))}`;
  const apart = user === null ? undefined : await slots.load(idOf(user));
  const first = apart ?? (await slots.load(idOf(null)));
  const isOwn = first && (user === null || first.user === null || first.user === user);
  if (isOwn) return { ...(readRow(first) as Required<FoundChat>), user: user ?? first.user };
  return { id: idOf(first ? user : null), scope, user, revision: undefined, memory: emptyMemory() };
}

/** The request has all of the chat's last one, or all but its last message. */
function usersChat([best]: Kin[], { list }: ChatRequest): Kin | undefined {
  if (!best || best.hasHead) return best;
  const [length] = best.activity.head;
  return best.shared === length - 1 && list.length >= Math.max(length, 3) ? best : undefined;
}

/**
 * The request has all of the chat's last one, and no other conversation is known to have come that way. A chat's first
 * request may come again, as "Hello" does. The chat then serves all who send it, and none of them goes on with it.
 */
function unnamedChat(relatives: Kin[], { list }: ChatRequest): Kin | undefined {
  const opened = relatives.find(({ hasHead, activity }) => hasHead && activity.opening === list.length);
  const [best] = relatives;
  if (opened || !best?.hasHead || best.activity.isShared) return opened;
  return relatives.every((other) => other === best || other.shared < best.shared) ? best : undefined;
}

/** What a branch starts with. Where no customer is named, corrections come only with all that they were made on. */
function inherited(memory: Memory, request: ChatRequest): Memory | undefined {
  const { list, user } = request;
  if (user === null && memory.correctedAt && !beginsWith(request, memory.correctedAt)) return undefined;
  // A customer's first message starts a conversation, however many of theirs began alike.
  const isOpening = list.length <= 2 && list.slice(0, 2).at(-1)?.entry.role === "user";
  if (user !== null && isOpening) return emptyMemory();
  const known = user === null ? memory : pastBlanks(memory, list, matchesExactly);
  return filterSaved(known, (saved) => matchesExactly(saved, list));
}
