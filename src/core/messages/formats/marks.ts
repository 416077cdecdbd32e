// What an entry says beside its parts. It is read in the same way for every format, because formats carry each other's
// blocks, and because a message with only text and a mark does not show which format it is in.

import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import { blocksOf, objectsIn, optionsOf } from "./blocks.js";
import { cacheMarkOf, markCache, markEnd, unmark } from "./cache-marks.js";
import { cites, dropCitations, isCitable } from "./citations.js";
import { type Definition, defineFormat, restored } from "./define.js";
import type { Approval, Entry, Format } from "./format.js";
import { changesTools, expires, isCompaction } from "./standing.js";
import { settingsIn } from "./updates.js";

function approvalsIn(block: Fields): Approval[] {
  if (block.type !== "mcp_approval_request" && block.type !== "tool-approval-request") return [];
  const id = stringOf(block.approvalId ?? block.id);
  const call = { callId: stringOf(block.toolCallId), name: stringOf(block.name), text: stringOf(block.arguments) };
  return id ? [{ id, ...call }] : [];
}

function deniedBy(block: Fields): unknown[] {
  return (block.approved ?? block.approve) === false ? referredToBy(block) : [];
}

/** The program that made a call, and the other half of an approval. */
function referredToBy(block: Fields): unknown[] {
  const programs = [block, ...optionsOf(block)].map((holder) => {
    const caller = fieldsOf(holder.caller);
    return caller.tool_id ?? caller.toolId ?? caller.caller_id ?? caller.callerId;
  });
  if (block.type === "tool-approval-request") return [block.toolCallId];
  if (block.type === "tool-approval-response") return [block.approvalId];
  return [...programs, block.approval_request_id ?? block.approvalRequestId];
}

function idsIn(values: unknown[]): string[] {
  return [...new Set(values.map(stringOf))].filter(Boolean);
}

function addMarks(entry: Entry, message: Fields): Entry {
  const blocks = blocksOf(message);
  if (blocks.some(isCompaction)) entry.standing = "compaction";
  else if (blocks.some(changesTools)) entry.standing = "tools";
  if (entry.role === "system" && expires(message)) entry.expires = true;
  const sets = entry.role === "system" ? settingsIn(message) : [];
  if (sets.length > 0) entry.sets = sets;

  const approvals = blocks.flatMap(approvalsIn);
  if (approvals.length > 0) entry.approvals = approvals;
  const denies = idsIn(blocks.flatMap(deniedBy));
  if (denies.length > 0) entry.denies = denies;
  const isOwn = (id: string): boolean => entry.parts.some((part) => part.type === "call" && part.id === id);
  const refersTo = idsIn([...blocks, ...objectsIn(message.tool_calls)].flatMap(referredToBy)).filter(
    (id) => !isOwn(id),
  );
  if (refersTo.length > 0) entry.refersTo = refersTo;

  if (objectsIn(message.content).some(cites)) entry.cites = true;
  if (blocks.some(isCitable)) entry.citable = true;
  // Marks that last longer come first, so the last is valid before any that a later message has.
  const cacheMark = blocks.map(cacheMarkOf).findLast(Boolean);
  if (cacheMark) entry.cacheMark = cacheMark;
  return entry;
}

/** A format whose blocks have a `type`, with their marks. */
export function defineMarkedFormat(definition: Definition): Format {
  const format = defineFormat(definition);
  const finish = (copy: Fields, original: object): object => restored(copy, original, definition);
  return {
    ...format,
    read: (message) => addMarks(format.read(message), fieldsOf(message)),
    markCache: (message, text, mark) => finish(markCache(fieldsOf(message), text, fieldsOf(mark)), message),
    markEnd: (message, mark) => finish(markEnd(fieldsOf(message), fieldsOf(mark)), message),
    unmark: (message) => finish(unmark(fieldsOf(message)), message),
    dropCitations: (message) => finish(dropCitations(fieldsOf(message)), message),
  };
}
