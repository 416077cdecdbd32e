// Formats 1 and 2 filed chats and checkpoints under other hashes, which only the messages can be checked against. So each
// is rewritten in today's form when its conversation next comes.
import { hashWithFiles } from "../messages/files.js";
import { hashText } from "../messages/hash.js";
import type { ResultMark } from "../messages/results.js";
import {
  batchesOfLengths,
  beginningOf,
  beginsWith,
  type ChatActivity,
  type Identity,
  markOf,
  marksFor,
} from "../state/activity.js";
import { endOf, type Saved } from "../state/checkpoint.js";
import type { Beginning, MessageList } from "../state/conversation.js";
import { lengthOf, matches, matchesExactly, pastBlanks, withProof } from "../state/proof.js";
import type { LoadedSlot, SlotStore, StoredSlot } from "../state/slot-store.js";
import { emptyMemory, type Memory, mapSaved, sortByKind, stringifyState } from "../state/stored.js";
import { parseState } from "./state.js";

interface Writing {
  slots: SlotStore;
  startedAt: number;
}

/** A chat of format 2. Its beginnings are outlines, and its results are noted apart. */
interface OldActivity extends Omit<ChatActivity, "version"> {
  results: [position: number, callId: string, content: string, characters: number][];
}

/** The scope that the database's migration gives to a checkpoint of format 1, which had none. */
const UNOWNED = "unowned";

/**
 * Returns whether any slot was rewritten. `settingsKey` started the key of each checkpoint, and a slot of today's form
 * already stands for the first `known` messages.
 */
export async function upgradeSlots(
  identity: Identity,
  writing: Writing,
  { settingsKey, known }: { settingsKey: string; known: number },
): Promise<boolean> {
  const { list, scope, user, madeWith } = identity;
  const isChat = madeWith === undefined;
  const keysAt = checkpointKeys(list);
  const chats = new Map<string, StoredSlot>();
  const checkpoints = new Map<string, StoredSlot>();
  for (const batch of batchesOfLengths(list)) {
    const lengths = batch.filter((length) => length > known);
    if (lengths.length === 0) break;
    const keys = lengths.flatMap(keysAt);
    const marks = isChat ? lengths.map((length) => markOf(list.outline(length), user)) : [];
    for (const slot of await writing.slots.find([...new Set([...keys, ...marks])])) {
      const { version } = JSON.parse(slot.activity);
      const isOwn = slot.scope === scope || slot.scope === UNOWNED;
      if (version === undefined && isOwn && slot.id.startsWith(`chat_${settingsKey}`)) checkpoints.set(slot.id, slot);
      if (version === 1 && slot.scope === scope && slot.user === user) chats.set(slot.id, slot);
    }
  }
  let hasUpgraded = false;
  for (const id of chats.keys()) if (await upgradeChat(id, identity, writing)) hasUpgraded = true;
  return hasUpgraded || gatherCheckpoints([...checkpoints.keys()], identity, writing);
}

/** Format 1 filed a checkpoint under its words alone, having shown the model only a file's name. Format 2 added the files. */
function checkpointKeys(list: MessageList): (length: number) => string[] {
  const files = [""];
  for (const { entry } of list.slice(0, list.length)) files.push(hashWithFiles(files.at(-1) ?? "", entry.parts));
  return (length) => [list.hash(length), ...(files[length] ? [hashText(`${list.hash(length)} ${files[length]}`)] : [])];
}

/** Each checkpoint was a row of its own. The newest two and any draft become one slot, which can be erased with its owner. */
async function gatherCheckpoints(ids: string[], identity: Identity, writing: Writing): Promise<boolean> {
  const { list, madeWith } = identity;
  const rows = (await Promise.all(ids.map((id) => writing.slots.load(id)))).filter((row) => row !== undefined);
  const saved = rows
    .flatMap(({ state }): Saved[] => {
      const { checkpoints, drafts } = parseState(state, "A stored checkpoint");
      return [...checkpoints, ...drafts];
    })
    .filter((one) => matches(one, list))
    .sort((a, b) => a.digest.messages - b.digest.messages || lengthOf(a) - lengthOf(b))
    .map((one) => withProof(one, list));
  const [first, ...others] = rows;
  if (!first || saved.length === 0) return false;

  const { checkpoints, drafts } = sortByKind(saved);
  const memory = { ...emptyMemory(), checkpoints: checkpoints.slice(-2), drafts: drafts.slice(-1) };
  const head = beginningOf(identity, lengthOf((checkpoints.at(-1) ?? drafts.at(-1)) as Saved));
  const activity = {
    version: 2 as const,
    head,
    earlier: memory.checkpoints.slice(0, -1).map((one) => beginningOf(identity, lengthOf(one))),
    madeWith,
    model: null,
    finalPrompt: "{summary}",
  };
  if (!(await rewrite(first, memory, activity, identity, writing))) return false;
  for (const { scope, id } of others) await writing.slots.erase({ scope, id });
  return true;
}

async function upgradeChat(id: string, identity: Identity, writing: Writing): Promise<boolean> {
  const { list, user } = identity;
  const row = await writing.slots.load(id);
  if (!row || JSON.parse(row.activity).version !== 1) return false;
  const { results, head, earlier, model, finalPrompt, report }: OldActivity = JSON.parse(row.activity);
  const seenBefore = (length: number): ResultMark[] =>
    results.filter(([position]) => position < length).map(([, , content, characters]) => [content, characters]);
  const contents = (marks: ResultMark[]): string => marks.map(([content]) => content).join();
  const hasSameResults = (length: number): boolean => contents(list.marks(length)) === contents(seenBefore(length));
  const isBound = (length: number, hash: string): boolean => {
    const seen = contents(seenBefore(length));
    return (
      length <= list.length && hash === (seen ? hashText(`${list.outline(length)} ${seen}`) : list.outline(length))
    );
  };
  const renewed = ([length, hash]: Beginning): Beginning =>
    user === null && length <= list.length && list.outline(length) === hash && hasSameResults(length)
      ? beginningOf(identity, length)
      : [length, hash];
  const old = parseState(row.state, `The stored state of chat ${id}`);
  // Any other request could not prove all of the chat's summaries. A customer's corrections are worth the loss of one.
  const needed = user === null ? head : old.correctedAt ? undefined : earlier[0];
  if (needed && !beginsWith(identity, renewed(needed))) return false;

  const memory = mapSaved(old, (saved): Saved => {
    const end = endOf(saved.digest);
    if (!isBound(end, saved.digest.hash)) return saved;
    const fixedAt =
      saved.kind === "checkpoint" && isBound(saved.view.fixedAt, saved.view.hash) ? saved.view.fixedAt : 0;
    // With a proof and no hash that fits, it is bound anew like any other whose results are the same or blank.
    const viewOutline = fixedAt > 0 ? list.outline(fixedAt) : "";
    const proof = { exact: "", outline: list.outline(end), viewOutline, results: seenBefore(Math.max(end, fixedAt)) };
    return { ...saved, proof };
  });
  const bound = {
    ...pastBlanks(memory, list, matchesExactly),
    correctedAt: old.correctedAt && renewed(old.correctedAt),
  };
  const ends = bound.checkpoints
    .filter((one) => matchesExactly(one, list))
    .map((one) => beginningOf(identity, lengthOf(one)));
  const beginnings = { head: renewed(head), earlier: [...ends, ...earlier.map(renewed)] };
  const activity = { version: 2 as const, ...beginnings, model, finalPrompt, report };
  return rewrite(row, bound, activity, identity, writing);
}

async function rewrite(
  { id, revision }: LoadedSlot,
  memory: Memory,
  activity: ChatActivity,
  { scope, user }: Identity,
  { slots, startedAt }: Writing,
): Promise<boolean> {
  const request = { activity: JSON.stringify(activity), marks: marksFor(activity, user) };
  // On a conflict, another request has done it.
  return (
    (await slots.commit({ id, revision, scope, user, state: stringifyState(memory), request }, startedAt)) !== "erased"
  );
}
