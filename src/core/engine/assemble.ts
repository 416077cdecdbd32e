import { speakerOf } from "../facts/write-quotes.js";
import type { Counter } from "../messages/counter.js";
import { isRequest, opensWithUser } from "../messages/exchanges.js";
import type { Format } from "../messages/formats/format.js";
import { addText, type Item, readItem } from "../messages/item.js";

export interface Parts {
  system: Item[];
  /** The summary and facts, written out. Empty when there are none. */
  record: string;
  role: "user" | "system";
  items: Item[];
  format: Format;
  cacheMark?: object | undefined;
}

/**
 * The one shape that every provider's ordering rules accept: the system prompt; one user turn with the record, joined
 * to the first kept message when that is a user's; then the rest.
 */
export function assemble({ system, record, role, items, format, cacheMark }: Parts, counter: Counter): Item[] {
  if (!record) return [...system, ...items];
  const lead = items.slice(0, compactionLength(items));
  const rest = items.slice(lead.length);
  // Where the user's messages were deleted under another `summaryRole`, only the record can open the conversation.
  if (role === "system" && (lead.length > 0 || opensWithUser(rest))) {
    const last = system.at(-1);
    if (!last || last.entry.sets) return [...system, readItem(format.create(role, record), -1, counter), ...items];
    return [...system.slice(0, -1), addText(last, record, "end", counter), ...items];
  }
  const [first] = rest;
  const joins = first !== undefined && isRequest(first) && !isOneOfSeveral(first, record);
  const { message, position } = joins
    ? addText(first, record, "start", counter)
    : { message: format.create("user", record), position: -1 };
  const marked = (cacheMark && format.markCache?.(message, record, cacheMark)) ?? message;
  return [...system, ...lead, readItem(marked, position, counter), ...rest.slice(joins ? 1 : 0)];
}

/** A provider ignores all that comes before its own compaction, so the record goes after one that opens the window. */
export function compactionLength(items: Pick<Item, "entry">[]): number {
  if (items[0]?.entry.standing !== "compaction") return 0;
  return Math.max(
    0,
    items.findIndex(({ entry }, at) => at > 0 && entry.role !== "tool"),
  );
}

/** In a group chat, the record speaks of everyone, so it must not go under one member's name. */
function isOneOfSeveral({ entry }: Item, record: string): boolean {
  if (!entry.name) return false;
  const quoted = record.match(/(?<=^- |→ )user \([^()\n]*\)(?=: )/gm) ?? [];
  return quoted.some((speaker) => speaker !== speakerOf(entry));
}
