// Which chat a request belongs to. Identity is given, never guessed: in doubt, a request gets a chat of its own.
import { isRequest } from "../../messages/exchanges.js";
import { hashText } from "../../messages/hash.js";
import { beginsWith, type ChatActivity, type Identity, RECENT } from "../../state/activity.js";
import type { MessageList } from "../../state/conversation.js";
import { matchesExactly, pastBlanks } from "../../state/proof.js";
import type { SlotStore } from "../../state/slot-store.js";
import { emptyMemory, filterSaved, type Memory } from "../../state/stored.js";
import { findRelatives, followsRewrite, type Relative } from "../stored/find.js";
import { claimOf, newSlotId, type Row, readRow, type Writing } from "../stored/slot.js";

export interface ChatRequest extends Identity {
  /** The client's own name for the conversation. */
  conversation: string | null;
}

export interface FoundChat extends Row, Pick<ChatActivity, "parent"> {
  /** Whether the request is the first to say whose it is. */
  isClaimed?: boolean;
  /** That it leaves a chat's corrections behind, or parts from an unnamed one only in its last message. */
  parting?: "corrections" | "lastMessage";
}

/** A customer's first message, and a greeting before it. */
const OPENING = 2;

export async function findChat(request: ChatRequest, writing: Writing, settingsKey: string): Promise<FoundChat> {
  const { scope, user, conversation, list } = request;
  const named = conversation === null ? undefined : await findNamed(request, writing.slots);
  if (typeof named === "object") return named;

  const relatives = await findRelatives(request, writing, settingsKey);
  const found = user === null ? unnamedChat(relatives, request) : usersChat(relatives, request);
  const same = !named && found && !skipsTurns(found, request) ? found : undefined;
  let relative = same ?? relatives.find(({ hasHead }) => hasHead || !named);
  if (!same && user !== null) {
    // The customer may have just logged in.
    const unnamed = (await findRelatives({ ...request, user: null }, writing, settingsKey)).find((one) => one.hasHead);
    if (unnamed && unnamed.shared > (relative?.shared ?? 0)) relative = unnamed;
  }
  const loaded = relative && (await writing.slots.load(relative.id));
  const fresh: FoundChat = { id: named ?? newSlotId(), scope, user, revision: undefined, memory: emptyMemory() };
  if (!relative || !loaded) return fresh;
  const row = readRow(loaded);
  // Another request may have gone on with it since it was found.
  if (same && claimOf(user, row.activity) === claimOf(user, same.activity)) return row;

  const { shared, hasHead, activity } = relative;
  const [length, head] = activity.head;
  if (hasHead) fresh.parent = { id: row.id, head };
  const kept = row.memory.correctedAt ? await inherited(row, relative, request, writing.slots) : row.memory;
  // One that has only its opening in common with a corrected chat is no edit of it.
  if (!kept) return shared > (row.user === null ? length / 2 : OPENING) ? { ...fresh, parting: "corrections" } : fresh;
  const memory = matching(kept, list, row.user !== null);
  const isNext = user === null && shared === length - 1 && list.length > length && memory.checkpoints.length > 0;
  return { ...fresh, memory, parting: isNext ? "lastMessage" : undefined };
}

/** Its chat, or the id for a new one. A name is one conversation, but whoever is not its customer has a chat apart. */
async function findNamed({ scope, user, conversation }: ChatRequest, slots: SlotStore): Promise<FoundChat | string> {
  const idOf = (owner: string | null): string => `chat_${hashText(JSON.stringify([scope, conversation, owner]))}`;
  const apart = idOf(user ?? "");
  const found = (await slots.load(apart)) ?? (await slots.load(idOf(null)));
  if (!found) return idOf(null);
  if (found.user !== null && found.user !== user) return apart;
  return { ...readRow(found), user, isClaimed: found.user !== user };
}

/** The request has all of the chat's last one, or all but its last message. */
function usersChat([best]: Relative[], { list }: ChatRequest): Relative | undefined {
  if (!best || best.hasHead) return best;
  const [length] = best.activity.head;
  return best.shared === length - 1 && list.length >= Math.max(length, 3) ? best : undefined;
}

/**
 * The request has all of the chat's last one, and no other conversation is known to have come that way. A chat's last
 * request may come again, as "Hello" does. The chat then serves all who send it, and none of them goes on with it.
 */
function unnamedChat(relatives: Relative[], { list }: ChatRequest): Relative | undefined {
  const repeated = relatives.find(({ hasHead, shared }) => hasHead && shared === list.length);
  const [best] = relatives;
  if (repeated || !best?.hasHead || best.activity.isShared) return repeated;
  return relatives.every((other) => other === best || other.shared < best.shared) ? best : undefined;
}

/** A conversation that is several turns further on may only have begun alike, and must not take the chat over. */
function skipsTurns({ user, activity: { head } }: Relative, { list }: ChatRequest): boolean {
  const added = list.slice(head[0], list.length);
  const answered = added.slice(0, added.findLastIndex(({ entry }) => entry.role === "assistant") + 1).filter(isRequest);
  return head[0] <= OPENING ? answered.length > 0 : user === null && answered.length > 1;
}

/** What a new chat may have of a corrected one. */
async function inherited({ memory, user }: Row, relative: Relative, request: ChatRequest, slots: SlotStore) {
  const { shared, hasHead, activity } = relative;
  const [length] = activity.head;
  const gainsName = request.conversation !== null || request.user !== user;
  const isNextTurn = !activity.isShared && request.list.length > length && !skipsTurns(relative, request);
  if (gainsName && !isNextTurn) return undefined;
  if (user === null) return memory.correctedAt && beginsWith({ ...request, user }, memory.correctedAt) && memory;
  if (hasHead || shared > Math.max(OPENING, length / 2) || (await followsRewrite(request, slots))) return memory;
  // It may be an edit or the customer's next conversation, which a summary of this one must not open.
  return shared > OPENING && length - shared <= RECENT ? { ...memory, edited: undefined } : undefined;
}

/** Without what was made of other messages. Results may have been blanked only where somebody is named. */
export function matching(memory: Memory, list: MessageList, isNamed: boolean): Memory {
  const known = isNamed ? pastBlanks(memory, list, matchesExactly) : memory;
  return filterSaved(known, (saved) => matchesExactly(saved, list));
}
