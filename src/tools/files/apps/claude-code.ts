// A session log of Claude Code. Its records form a tree through `parentUuid`, and each block of a reply is a record.

import { type Fields, fieldsOf, stringOf } from "../../../core/base/fields.js";
import { groupBy } from "../../../core/base/group-by.js";
import { objectsIn } from "../common/values.js";
import { branchTo } from "../records/branches.js";
import type { App, Chat, Said } from "./app.js";

const messageOf = ({ message }: Fields): Fields => fieldsOf(message);
const blocksOf = (record: Fields): Fields[] => objectsIn(messageOf(record).content);

function isMessage(record: Fields): boolean {
  const { role } = messageOf(record);
  return (role === "user" || role === "assistant") && (role === record.type || record.parentUuid !== undefined);
}

export const claudeCode: App = {
  name: "Claude Code",
  wrote: isMessage,
  log(records) {
    // A subagent's records are a conversation of their own, which is read when the file holds no other.
    const hasMain = records.some((record) => isMessage(record) && !record.isSidechain);
    const main = records.filter((record) => !hasMain || !(record.isSidechain || record.parent_tool_use_id));
    const byId = groupBy(main, (record): unknown => record.uuid ?? (isMessage(record) && record));
    let rest = [...byId].flatMap(([id, [first]]) => (id ? [first] : []));
    const above = new Map(rest.map((record, index) => [record, rest[index - 1]]));
    const isTree = rest.some(({ parentUuid }) => parentUuid && byId.has(parentUuid));
    // A compaction starts a new root. Its `logicalParentUuid` is sometimes not in the file.
    const parentOf = (record: Fields): Fields | undefined => {
      const parent = record.logicalParentUuid ?? record.parentUuid;
      const isRoot = isTree && parent === null && record.subtype !== "compact_boundary";
      return isRoot ? undefined : (byId.get(parent)?.[0] ?? above.get(record));
    };
    // The app's own records are of many types, and more with each version. None is shaped like a message.
    const strays = records.filter((record) => !isMessage(record) && ("role" in record || "role" in messageOf(record)));
    const chats: Chat[] = [{ said: strays.map((record) => ({ record, leftOut: "unknownRecords" })) }];
    for (let leaf = rest.findLast(isMessage); leaf; leaf = rest.findLast(isMessage)) {
      const kept = withSiblings([...branchTo(leaf, parentOf)], rest);
      const sessions = new Set([...kept].map(({ sessionId }) => sessionId));
      const own = rest.filter(({ sessionId }) => sessions.has(sessionId));
      chats.unshift({ id: leaf.sessionId, said: join(own, kept) });
      rest = rest.filter(({ sessionId }) => !sessions.has(sessionId));
    }
    return chats;
  },
};

/** The branch goes on from only one of the calls that were made together, so the others and their results are added. */
function withSiblings(branch: Fields[], all: Fields[]): Set<Fields> {
  const replies = new Set(branch.map((record) => messageOf(record).id).filter(Boolean));
  const kept = [...branch, ...all.filter((record) => replies.has(messageOf(record).id))];
  const calls = new Set<unknown>(kept.flatMap(blocksOf).flatMap(({ id }) => id ?? []));
  return new Set([...kept, ...all.filter((record) => blocksOf(record).some((block) => calls.has(block.tool_use_id)))]);
}

/** Anthropic messages, with the blocks of one reply together, and the results of its calls in the next message. */
function join(records: Fields[], kept: Set<Fields>): Said[] {
  const said = new Map<unknown, Said>();
  const replyOf = new Map<unknown, string>();
  for (const record of records) {
    const { type, prompt } = fieldsOf(record.attachment);
    // What the user types while the agent works is saved as an attachment.
    const queued = type === "queued_command" && prompt ? { role: "user", content: prompt } : undefined;
    const { role, content, id, model }: Fields = queued ?? (isMessage(record) ? messageOf(record) : {});
    const isApps = record.isMeta || record.isApiErrorMessage || model === "<synthetic>";
    if (role && !kept.has(record)) said.set(record, { record, leftOut: "otherBranches" });
    if (!role || !kept.has(record) || isApps || (record.isCompactSummary && said.size > 0)) continue;

    const blocks = blocksOf(record);
    for (const block of blocks) if (block.id && id) replyOf.set(block.id, `results of ${id}`);
    const key = stringOf(id) || replyOf.get(blocks[0]?.tool_use_id) || record;
    const begun = said.get(key)?.value;
    if (begun && Array.isArray(begun.content)) begun.content = [...begun.content, ...blocks];
    else said.set(begun ? record : key, { record, value: { role, content }, time: record.timestamp });
  }
  return [...said.values()];
}
