import { hashText } from "../messages/hash.js";
import type { Beginning, MessageList } from "./conversation.js";
import type { Passage, Report } from "./report.js";
import type { StoredSlot } from "./slot-store.js";

/** A report without the record, which is in the state, and without the words of any message. */
export type BareReport = Omit<Report, "summary" | "facts" | "record" | "recalled" | "budget"> & {
  /** A chat that an earlier format stored has none until its next request. */
  budget?: number;
  recalled: Omit<Passage, "text">[];
};

/** A chat is found by each of this many beginnings before its end, where edits are made. */
export const RECENT = 12;

/** What a stored slot is found by. It holds no message text. */
export interface Activity {
  version: 2;
  /** The beginning that a request must have to go on with it: a chat's last request, or a list's newest checkpoint. */
  head: Beginning;
  /** Other beginnings, by which a branch finds it. */
  earlier: Beginning[];
  /** For a list: stands for the prompts and sizes that its summaries were made with. */
  madeWith?: string | undefined;
}

export interface ChatActivity extends Activity {
  model: string | null;
  /** The template that its record was sent in. */
  finalPrompt: string;
  /** Whether the client names the conversation. */
  isNamed?: boolean | undefined;
  /** Where nobody is named: whether its last request came twice, maybe from two customers. */
  isShared?: boolean | undefined;
  /** The chat whose whole last request its first one had, and that request's hash. They are erased together. */
  parent?: { id: string; head: string } | undefined;
  report?: BareReport | undefined;
}

/** A request, as far as it says whose conversation it is. */
export interface Identity extends Pick<StoredSlot, "scope" | "user">, Pick<Activity, "madeWith"> {
  list: MessageList;
}

/** A customer's own messages are known by their outline. Nobody's must be the same in all. */
export function beginningOf({ list, user }: Identity, length: number): Beginning {
  return [length, user === null ? list.exact(length) : list.outline(length)];
}

export function beginsWith(identity: Identity, [length, hash]: Beginning): boolean {
  return length <= identity.list.length && beginningOf(identity, length)[1] === hash;
}

/** What the store finds a slot by. The scope is already part of each hash. */
export function markOf(hash: string, user: string | null): string {
  return user === null ? hash : hashText(`${hash} ${user}`);
}

export function marksFor({ head, earlier }: Activity, user: string | null): string[] {
  return [...earlier, head].map(([, hash]) => markOf(hash, user));
}

/** Each length of a list, in growing batches from the longest down: a live conversation's slot is found near its end. */
export function* batchesOfLengths({ length }: MessageList): Generator<number[]> {
  for (let end = length, size = 8; end > 0; end -= size, size = Math.min(size * 4, 400)) {
    const from = Math.max(0, end - size);
    yield Array.from({ length: end - from }, (_, at) => from + at + 1);
  }
}
