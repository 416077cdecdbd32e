// Which chat a request belongs to. Identity is given, never guessed: in doubt, a request gets a chat of its own.
import { isRequest } from "../../messages/exchanges.js";
import { hashText } from "../../messages/hash.js";
import { beginsWith, type ChatActivity, type Identity } from "../../state/activity.js";
import { matchesExactly, pastBlanks } from "../../state/proof.js";
import type { SlotStore } from "../../state/slot-store.js";
import { emptyMemory, filterSaved, type Memory } from "../../state/stored.js";
import { findRelatives, type Relative } from "../stored/find.js";
import { claimOf, newSlotId, type Row, readRow, type Writing } from "../stored/slot.js";

export interface ChatRequest extends Identity {
  /** The client's own name for the conversation. */
  conversation: string | null;
}

export interface FoundChat extends Row {
  activity?: ChatActivity;
  /** Whether the request is the first to say whose it is. */
  isClaimed?: boolean;
  /** Where nobody is named: that it leaves a chat's corrections behind, or parts from one only in its last message. */
  parting?: "corrections" | "lastMessage";
}

type Kin = Relative<ChatActivity>;

/** A customer's first message, and a greeting before it. */
const OPENING = 2;

export async function findChat(request: ChatRequest, writing: Writing, settingsKey: string): Promise<FoundChat> {
  const { scope, user, conversation } = request;
  if (conversation !== null) return findNamed(request, writing.slots);

  const relatives = await findRelatives<ChatActivity>(request, writing, settingsKey);
  const found = user === null ? unnamedChat(relatives, request) : usersChat(relatives, request);
  const same = found && !skipsTurns(found, request) ? found : undefined;
  const relative = same ?? relatives[0];
  const loaded = relative && (await writing.slots.load(relative.slot.id));
  const fresh = { id: newSlotId(), scope, user, revision: undefined, memory: emptyMemory() };
  if (!loaded) return fresh;
  const row = readRow(loaded) as Required<FoundChat>;
  // Another request may have gone on with it since it was found.
  if (same && claimOf(user, row.activity) === claimOf(user, same.activity)) return row;
  const memory = inherited(row.memory, request);
  const [length] = row.activity.head;
  // One that has only its greeting in common with a corrected chat is no edit of it.
  if (!memory) return relative.shared > length / 2 ? { ...fresh, parting: "corrections" } : fresh;
  const isNext = user === null && relative.shared === length - 1 && request.list.length > length;
  return { ...fresh, memory, ...(isNext && memory.checkpoints.length > 0 && { parting: "lastMessage" }) };
}

/** A name is one conversation, unless two customers use it. The second then has a chat apart. */
async function findNamed({ scope, user, conversation }: ChatRequest, slots: SlotStore): Promise<FoundChat> {
  const idOf = (owner: string | null): string => `chat_${hashText(JSON.stringify([scope, conversation, owner]))}`;
  const apart = user === null ? undefined : await slots.load(idOf(user));
  const first = apart ?? (await slots.load(idOf(null)));
  const isOwn = first && (user === null || first.user === null || first.user === user);
  const claim = user !== null && first?.user === null && { user, isClaimed: true };
  if (isOwn) return { ...(readRow(first) as Required<FoundChat>), ...claim };
  return { id: idOf(first ? user : null), scope, user, revision: undefined, memory: emptyMemory() };
}

/** The request has all of the chat's last one, or all but its last message. */
function usersChat([best]: Kin[], { list }: ChatRequest): Kin | undefined {
  if (!best || best.hasHead) return best;
  const [length] = best.activity.head;
  return best.shared === length - 1 && list.length >= Math.max(length, 3) ? best : undefined;
}

/**
 * The request has all of the chat's last one, and no other conversation is known to have come that way. A chat's last
 * request may come again, as "Hello" does. The chat then serves all who send it, and none of them goes on with it.
 */
function unnamedChat(relatives: Kin[], { list }: ChatRequest): Kin | undefined {
  const repeated = relatives.find(({ hasHead, shared }) => hasHead && shared === list.length);
  const [best] = relatives;
  if (repeated || !best?.hasHead || best.activity.isShared) return repeated;
  return relatives.every((other) => other === best || other.shared < best.shared) ? best : undefined;
}

/** A conversation that is several turns further on may only have begun alike, and must not take the chat over. */
function skipsTurns({ activity: { head } }: Kin, { list, user }: ChatRequest): boolean {
  const added = list.slice(head[0], list.length);
  const answered = added.slice(0, added.findLastIndex(({ entry }) => entry.role === "assistant") + 1).filter(isRequest);
  return head[0] <= OPENING ? answered.length > 0 : user === null && answered.length > 1;
}

/** What a branch starts with. Where no customer is named, corrections come only with all that they were made on. */
function inherited(memory: Memory, request: ChatRequest): Memory | undefined {
  const { list, user } = request;
  if (user === null && memory.correctedAt && !beginsWith(request, memory.correctedAt)) return undefined;
  // A customer's first message starts a conversation, however many of theirs began alike.
  const isOpening = list.length <= OPENING && list.slice(0, OPENING).at(-1)?.entry.role === "user";
  if (user !== null && isOpening) return emptyMemory();
  const known = user === null ? memory : pastBlanks(memory, list, matchesExactly);
  return filterSaved(known, (saved) => matchesExactly(saved, list));
}
