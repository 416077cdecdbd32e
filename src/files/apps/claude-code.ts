// A session log of Claude Code. Its records form a tree through `parentUuid`, and each block of a reply is a record.
import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { type Item, placeOf } from "../common/item.js";
import { leaveOut, type Reading, stamp } from "../common/reading.js";
import { type App, branchTo, heading, objectsIn } from "./app.js";

interface Node {
  item: Item;
  record: Fields;
  /** The record above it in the file. */
  previous: Node | undefined;
}

function isMessage({ type, message, parentUuid }: Fields): boolean {
  const { role } = fieldsOf(message);
  return (role === "user" || role === "assistant") && (role === type || parentUuid !== undefined);
}
/** The app's own records are of many types, and more with each version. None is shaped like a message. */
const isStray = (record: Fields): boolean =>
  !isMessage(record) && ("role" in record || "role" in fieldsOf(record.message));
const messageOf = ({ record }: Node): Fields => fieldsOf(record.message);
const blocksOf = (node: Node): Fields[] => objectsIn(messageOf(node).content);

export const claudeCode: App = {
  name: "Claude Code",
  wrote: isMessage,
  read(items, reading) {
    // A subagent's records are a conversation of their own, which is read when the file holds no other.
    const hasMain = items.some(({ value }) => isMessage(fieldsOf(value)) && !fieldsOf(value).isSidechain);
    const nodes = new Map<unknown, Node>();
    let previous: Node | undefined;
    for (const item of items) {
      const record = fieldsOf(item.value);
      if (isStray(record)) leaveOut(reading, "unknownRecords", 1, placeOf(item));
      const key = record.uuid ?? (isMessage(record) ? item : undefined);
      if (!key || nodes.has(key) || (hasMain && (record.isSidechain || record.parent_tool_use_id))) continue;
      previous = { item, record, previous };
      nodes.set(key, previous);
    }
    // A compaction starts a new root. Its `logicalParentUuid` is sometimes not in the file.
    const parentOf = ({ record, previous }: Node): Node | undefined => {
      const parent = record.logicalParentUuid ?? record.parentUuid;
      return parent === null && record.subtype !== "compact_boundary" ? undefined : (nodes.get(parent) ?? previous);
    };

    const conversations: Conversation[] = [];
    let rest = [...nodes.values()];
    for (let leaf = lastMessage(rest); leaf; leaf = lastMessage(rest)) {
      const kept = withSiblings(branchTo(leaf, parentOf), rest);
      const sessions = new Set([...kept].map(({ record }) => record.sessionId));
      const own = rest.filter(({ record }) => sessions.has(record.sessionId));
      const undone = own.filter((node) => !kept.has(node) && isMessage(node.record));
      if (undone[0]) leaveOut(reading, "otherBranches", undone.length, placeOf(undone[0].item));
      const messages = join(
        own.filter((node) => kept.has(node)),
        reading,
      );
      conversations.unshift({ ...heading({ id: leaf.record.sessionId }), messages });
      rest = rest.filter(({ record }) => !sessions.has(record.sessionId));
    }
    return conversations;
  },
};

function lastMessage(nodes: Node[]): Node | undefined {
  return nodes.findLast(({ record }) => isMessage(record));
}

/** The branch goes on from only one of the calls that were made together, so the others and their results are added. */
function withSiblings(branch: Node[], all: Node[]): Set<Node> {
  const replies = new Set(branch.map((node) => messageOf(node).id).filter(Boolean));
  const kept = [...branch, ...all.filter((node) => replies.has(messageOf(node).id))];
  const calls = new Set<unknown>(kept.flatMap(blocksOf).flatMap(({ id }) => id ?? []));
  return new Set([...kept, ...all.filter((node) => blocksOf(node).some((block) => calls.has(block.tool_use_id)))]);
}

/** Anthropic messages, with the blocks of one reply together, and the results of its calls in the next message. */
function join(nodes: Node[], reading: Reading): Fields[] {
  const messages: Fields[] = [];
  const byKey = new Map<string, Fields>();
  const replyOf = new Map<unknown, string>();
  for (const node of nodes) {
    const { record } = node;
    const { type, prompt } = fieldsOf(record.attachment);
    // What the user types while the agent works is saved as an attachment.
    const queued = type === "queued_command" && prompt ? { role: "user", content: prompt } : undefined;
    const { role, content, id, model }: Fields = queued ?? (isMessage(record) ? messageOf(node) : {});
    const isApps = record.isMeta || record.isApiErrorMessage || model === "<synthetic>";
    if (!role || isApps || (record.isCompactSummary && messages.length > 0)) continue;

    const blocks = blocksOf(node);
    for (const block of blocks) if (block.id && id) replyOf.set(block.id, `results of ${id}`);
    const key = stringOf(id) || replyOf.get(blocks[0]?.tool_use_id);
    const begun = key ? byKey.get(key) : undefined;
    if (begun && Array.isArray(begun.content)) begun.content = [...begun.content, ...blocks];
    else {
      const message = stamp(reading, { role, content }, record.timestamp, placeOf(node.item));
      if (key) byKey.set(key, message);
      messages.push(message);
    }
  }
  return messages;
}
