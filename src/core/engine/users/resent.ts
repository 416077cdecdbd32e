// A client that resends its conversation leaves nothing behind. To remember it, its ticket keeps what no summary covers yet.

import { sliceWhole } from "../../messages/clip.js";
import type { Counter } from "../../messages/counter.js";
import type { Entry, Part } from "../../messages/formats/format.js";
import { hashText, outline } from "../../messages/hash.js";
import { rereadItem } from "../../messages/item.js";
import { readSafely, SECRET_RUN } from "../../secrets/answers.js";
import { maskSecrets, withoutTexts } from "../../secrets/mask.js";
import { type Digest, endOf } from "../../state/checkpoint.js";
import type { Beginning, Conversation, MessageList } from "../../state/conversation.js";
import { emptyHeld } from "../../state/held.js";
import type { SlotStore } from "../../state/slot-store.js";
import type { Memory } from "../../state/stored.js";
import { MOST_ADDED } from "../stored/find.js";
import { changeTicket, type Signs, type Ticket } from "./ticket.js";

/** In characters, of one text, call or result. Its start and its end are kept. */
const LONGEST_PART = 8000;
const MOST_MESSAGES = 1000;
/** Two conversations may open with a greeting and its reply. Those that share this many messages are branches of one. */
const OPENING = 3;

interface Filing extends Pick<Conversation, "pins" | "removed"> {
  list: MessageList;
  digest: Digest | undefined;
  startedAt: number;
}

/** How a resent conversation is known again. A reply may come back changed, so the last is left out. */
export function signsOf(list: MessageList): Signs {
  let asked = list.length;
  while (asked > 0 && list.slice(asked - 1, asked)[0]?.entry.role === "assistant") asked--;
  const head: Beginning = [asked, list.outline(asked)];
  if (asked < OPENING) return { head };
  return { head, beforeLast: list.outline(asked - 1), opening: list.outline(OPENING), ending: endingOf(list, asked) };
}

function endingOf(list: MessageList, end: number): string {
  return hashText(
    list
      .slice(end - OPENING, end)
      .map(({ entry }) => outline(entry))
      .join(),
  );
}

/** Whether a ticket is of this very conversation, before an edit or before its client's window slid. */
export function isForerunner({ opening, ending }: Partial<Signs>, list: MessageList): boolean {
  if (!opening || list.length < OPENING) return false;
  const ends = Array.from({ length: Math.min(MOST_ADDED, list.length - OPENING + 1) }, (_, back) => list.length - back);
  return opening === list.outline(OPENING) || ends.some((end) => endingOf(list, end) === ending);
}

/** Keeps the reply to a request, unless a later one has been filed. The last reply is never resent, and is often the promise. */
export type FileReply = (text: string) => Promise<void>;

export async function fileRequest(slots: SlotStore, { id }: Ticket, filing: Filing): Promise<FileReply> {
  const { list, pins, removed, startedAt } = filing;
  const start = filing.digest ? endOf(filing.digest) : 0;
  const items = list.slice(Math.max(start, list.length - MOST_MESSAGES), list.length);
  const { secrets } = readSafely(items, list.slice(Math.max(0, start - SECRET_RUN), start));
  const digest = beforeKept(filing.digest);
  const write = { id, startedAt, isActive: true };
  const filed = await changeTicket(slots, write, (now) => {
    if (!now) return undefined;
    const times = new Map(
      now.resent?.messages.map((one) => [Reflect.get(one, "position"), Reflect.get(one, "createdAt")]),
    );
    const messages = items.map(({ entry, position }) => {
      const createdAt = entry.time ?? times.get(position) ?? new Date().toISOString();
      return { ...plainMessage(entry, secrets), position, createdAt };
    });
    const activity = { ...now.activity, ...signsOf(list) };
    return { ...now, activity, legacy: undefined, resent: { digest, pins, removed, messages } };
  });
  const asked = hashText(JSON.stringify(filed?.resent?.messages ?? ""));
  return async (text) => {
    const reply = plainMessage({ role: "assistant", parts: [{ type: "text", text }] }, secrets);
    await changeTicket(slots, write, (now) => {
      if (!now?.resent || hashText(JSON.stringify(now.resent.messages)) !== asked) return now;
      return { ...now, legacy: undefined, resent: { ...now.resent, messages: [...now.resent.messages, reply] } };
    });
  };
}

/** The messages are numbered anew, from the digest's end. Quotes stand for any that the model had yet to read. */
function beforeKept(digest: Digest | undefined): Digest | undefined {
  return digest && { ...digest, firstKept: 0, firstUnread: 0, held: emptyHeld() };
}

export async function fileCorrection(slots: SlotStore, id: string, memory: Memory, startedAt: number): Promise<void> {
  const { pins, removed, checkpoints } = memory;
  const corrected = { digest: beforeKept(checkpoints.at(-1)?.digest), pins, removed };
  await changeTicket(slots, { id, startedAt, isActive: false }, (now) =>
    now?.resent ? { ...now, legacy: undefined, resent: { ...now.resent, ...corrected } } : now,
  );
}

export function resentConversation({ activity, revision, resent }: Ticket, counter: Counter): Conversation {
  const { pins = [], removed = [], messages = [] } = resent ?? {};
  const items = messages.map((message, position) => rereadItem(message, position, counter));
  return {
    owner: activity.key,
    system: [],
    length: items.length,
    format: undefined,
    checkpoint: undefined,
    draft: undefined,
    pins,
    removed,
    replaced: false,
    read: async (ranges) => ranges.flatMap(([from, to]) => items.slice(from, to)),
    hash: (count) => `${activity.key}:${revision}:${count}`,
    postings: async () => [],
  };
}

/** Its words, calls and results in the AI SDK's form, which has a place for each. Files, reasoning and secrets are left out. */
function plainMessage({ role, name, parts }: Entry, secrets: string[]): object {
  const safe = ({ text }: Part): string => {
    const half = LONGEST_PART / 2;
    const ends = (): string => `${sliceWhole(text, 0, half)} … ${sliceWhole(text, text.length - half, text.length)}`;
    return withoutTexts(maskSecrets(text.length > LONGEST_PART ? ends() : text), secrets);
  };
  const content = parts.flatMap((part): object[] => {
    if (part.type === "text") return [{ type: "text", text: safe(part) }];
    if (part.type === "media") return role === "tool" ? [] : [{ type: "text", text: `[${part.kind}]` }];
    if (part.type !== "call" && part.type !== "result") return [];
    const tool = { toolCallId: part.id, toolName: part.name };
    if (part.type === "call") return [{ type: "tool-call", ...tool, input: safe(part) }];
    const type = part.status === "failed" || part.status === "denied" ? "error-text" : "text";
    return [{ type: "tool-result", ...tool, output: { type, value: safe(part) } }];
  });
  return content.length > 0 ? { role, name, content } : { role: "assistant", content: "" };
}
