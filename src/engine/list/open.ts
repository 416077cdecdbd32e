import { SummarizerError } from "../../base/errors.js";
import { hashText } from "../../messages/hash.js";
import { type Item, readItem } from "../../messages/item.js";
import { settingsKeyOf } from "../../plan/view.js";
import type { Checkpoint, Digest } from "../../state/checkpoint.js";
import type { Conversation } from "../../state/conversation.js";
import type { Memory } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import type { MessageList } from "../list-reader.js";
import { type CarriedRecord, inherit, unwrap } from "./carried.js";

/** The messages that a caller holds, without any record of ours that they came with. */
export interface OpenList {
  owner: string;
  system: Item[];
  list: MessageList;
  carried: CarriedRecord | undefined;
}

export interface ListConversation extends Conversation {
  /** The known checkpoints that belong to this conversation, oldest first. */
  matching: Checkpoint[];
}

/** `fromSystem` is a record that came in a system prompt beside the messages. */
export async function openList(
  messages: readonly unknown[],
  memory: Memory,
  scope: string,
  engine: Engine,
  fromSystem?: CarriedRecord,
): Promise<OpenList> {
  if (!Array.isArray(messages)) {
    const example = '[{ role: "user", content: "Hello" }]';
    throw new SummarizerError("invalid_message", `The conversation must be a list of messages, such as ${example}.`);
  }
  const { system, body, carried = fromSystem } = unwrap(messages, memory, engine);
  const list = await engine.readList(body, system.length, carried ? JSON.stringify([scope, carried.record]) : scope);
  const items = system.map((message, index) => readItem(message, index, engine.counter));
  return { owner: ownerOf(scope), system: items, list, carried };
}

/** A scope may be a customer's name, so only its hash is stored. */
export function ownerOf(scope: string): string {
  return hashText(`scope ${scope}`);
}

/** The list, with the newest of the known checkpoints and drafts that match it. */
export function listConversation(
  { owner, system, list, carried }: OpenList,
  known: Memory,
  engine: Engine,
  saveDraft: Conversation["saveDraft"] = async () => {},
): ListConversation {
  const { pins, removed } = known;
  const checkpoints = oldestFirst(known.checkpoints).filter(({ digest, view }) => matches(digest, list, view.fixedAt));
  const checkpoint =
    checkpoints.at(-1) ?? (carried && inherit(carried, list, settingsKeyOf(engine.settings, known), engine));
  // A record that came with no state goes into the state as it was read, so that it can be corrected.
  const origin = carried?.origin ? [carried.origin] : checkpoint && checkpoints.length === 0 ? [checkpoint] : [];
  return {
    owner,
    system,
    length: list.length,
    format: list.format,
    checkpoint,
    draft: oldestFirst(known.drafts).findLast(({ digest }) => matches(digest, list)),
    matching: [...origin, ...checkpoints],
    recordMark: carried?.cacheMark,
    pins,
    removed,
    replaced: carried !== undefined,
    read: async (ranges) => ranges.toSorted((a, b) => a[0] - b[0]).flatMap(([from, to]) => list.slice(from, to)),
    hash: list.hash,
    files: list.files,
    postings: async (terms, before, limit) => list.postings(terms, before, limit),
    saveDraft,
  };
}

function oldestFirst<Saved extends { digest: Digest }>(saved: Saved[]): Saved[] {
  return saved.toSorted((a, b) => a.digest.edition - b.digest.edition || a.digest.messages - b.digest.messages);
}

export function matches({ firstKept, firstUnread, hash }: Digest, list: MessageList, fixedAt?: number): boolean {
  const end = Math.max(firstKept, firstUnread);
  return end <= list.length && list.canCutAt(firstKept, fixedAt) && list.hash(end) === hash;
}
