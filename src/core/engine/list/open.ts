import { SummarizerError } from "../../base/errors.js";
import { hashText } from "../../messages/hash.js";
import { type Item, readItem } from "../../messages/item.js";
import { settingsKeyOf } from "../../plan/view.js";
import type { Checkpoint, Saved } from "../../state/checkpoint.js";
import type { Conversation, MessageList } from "../../state/conversation.js";
import { matches } from "../../state/proof.js";
import type { Memory } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import type { Outcome } from "../turn.js";
import { type CarriedRecord, fromEdited, inherit, type Sender, unwrap, unwrapSystemOption } from "./carried.js";

/** The messages that a caller holds, without any record of ours that they came with. */
interface OpenList {
  system: Item[];
  /** The system prompt that came beside the messages. */
  systemOption: string | undefined;
  list: MessageList;
  carried: CarriedRecord | undefined;
}

export interface ListConversation extends Conversation {
  /** The known checkpoints that belong to this conversation, oldest first. */
  matching: Checkpoint[];
}

export async function openList(
  messages: readonly unknown[],
  sender: Sender & { scope: string; system?: string | undefined },
  engine: Engine,
): Promise<OpenList> {
  if (!Array.isArray(messages)) {
    const example = '[{ role: "user", content: "Hello" }]';
    throw new SummarizerError("invalid_message", `The conversation must be a list of messages, such as ${example}.`);
  }
  const { scope } = sender;
  const { systemOption, carried: fromSystem } = unwrapSystemOption(sender.system, sender, engine);
  const { system, body, carried = fromSystem } = unwrap(messages, sender, engine);
  const list = await engine.readList(body, system.length, seedOf(scope, carried));
  return {
    system: system.map((message, index) => readItem(message, index, engine.counter)),
    systemOption,
    list,
    carried,
  };
}

/** What starts each hash. Stored state depends on this text: it must not change. */
function seedOf(scope: string, carried: CarriedRecord | undefined): string {
  if (!carried) return scope;
  const { summary, facts } = carried.record;
  return JSON.stringify([scope, { summary, facts, version: 2 }]);
}

/** Stands for what a memory holds that its messages do not. Work that starts from such a memory is never shared. */
export function ownPartOf({ checkpoints, removed, edited, beforeBlanks }: Memory): string {
  const rewritten = checkpoints.find(({ digest }) => digest.edition > 0)?.digest.summary;
  const own = [...removed, edited?.summary ?? rewritten ?? [], beforeBlanks ?? []].flat();
  return own.length > 0 ? hashText(JSON.stringify(own)) : "";
}

/** The list, with the newest of the known checkpoints and drafts that match it. */
export function listConversation(
  { system, list, carried }: OpenList,
  { owner, known }: { owner: string; known: Memory },
  engine: Engine,
): ListConversation {
  const { pins, removed, edited } = known;
  const checkpoints = oldestFirst(known.checkpoints).filter((saved) => matches(saved, list));
  const start = (): Checkpoint | undefined =>
    carried
      ? inherit(carried, list, settingsKeyOf(engine.settings, known), engine)
      : edited && fromEdited(edited, list);
  const checkpoint = checkpoints.at(-1) ?? start();
  // A record that came with no state goes into the state as it was read, so that it can be corrected.
  const origin = carried?.origin ? [carried.origin] : checkpoint && checkpoints.length === 0 ? [checkpoint] : [];
  const own = ownPartOf(known);
  return {
    owner,
    system,
    length: list.length,
    format: list.format,
    checkpoint,
    draft: oldestFirst(known.drafts).findLast((saved) => matches(saved, list)),
    matching: [...origin, ...checkpoints],
    recordMark: carried?.cacheMark,
    pins,
    removed,
    replaced: carried !== undefined,
    read: async (ranges) => ranges.toSorted((a, b) => a[0] - b[0]).flatMap(([from, to]) => list.slice(from, to)),
    hash: list.hash,
    exact: (count) => list.exact(count) + own,
    postings: async (terms, before, limit) => list.postings(terms, before, limit),
  };
}

function oldestFirst<One extends Saved>(saved: One[]): One[] {
  return saved.toSorted((a, b) => a.digest.edition - b.digest.edition || a.digest.messages - b.digest.messages);
}

/** The turn's checkpoint, unless it is only a record that the messages came with. */
export function ownCheckpoint(conversation: Conversation, { checkpoint, changed }: Outcome): Checkpoint | undefined {
  if (changed) return checkpoint;
  return checkpoint && checkpoint.digest.firstKept > 0 ? conversation.checkpoint : undefined;
}

/** What to remember after a turn: a draft that is not needed yet, and the newest checkpoints, for an edit behind the cut. */
export function savedAfter(
  conversation: ListConversation,
  outcome: Outcome,
  kept = 2,
): Pick<Memory, "checkpoints" | "drafts"> {
  const own = ownCheckpoint(conversation, outcome);
  const newest = own ? [own] : [];
  const byHash = new Map([...conversation.matching, ...newest].map((one) => [one.digest.hash, one]));
  const earlier = [...byHash.values()].filter((one) => !newest.includes(one));
  return { checkpoints: [...earlier, ...newest].slice(-kept), drafts: outcome.draft ? [outcome.draft] : [] };
}
