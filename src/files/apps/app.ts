import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { at, type Item, idOf } from "../common/item.js";
import { fail } from "../common/problem.js";
import type { Reading } from "../common/reading.js";

/** The export of one app. Its records are the lines of JSON Lines, the entries of a list, or the rows of a table. */
export interface App {
  name: string;
  /** Whether only this app writes such a record. One is enough for the app to be given them all. */
  wrote(record: Fields): boolean;
  read(items: Item[], reading: Reading): Conversation[];
}

/** An app whose every record is a conversation, or holds several. */
export function conversationsApp(
  name: string,
  wrote: App["wrote"],
  read: (item: Item, reading: Reading) => Conversation | Conversation[],
): App {
  const readOne = (item: Item, reading: Reading) =>
    at(item, () => (wrote(fieldsOf(item.value)) ? read(item, reading) : fail("notConversation")));
  return { name, wrote, read: (items, reading) => items.flatMap((item) => readOne(item, reading)) };
}

/** The fields of a conversation that the export fills. */
export function heading(given: { id?: unknown; title?: unknown; system?: string }): Omit<Conversation, "messages"> {
  const [id, title, system] = [idOf(given.id), stringOf(given.title), given.system];
  return { ...(id && { id }), ...(title && { title }), ...(system && { system }) };
}

export function objectsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isFields) : [];
}

/** Stands for a file that the export names but does not hold. */
export function attachment(name: unknown, kind = "attachment"): string {
  return stringOf(name) ? `[${kind}: ${name}]` : `[${kind}]`;
}

export function joinLines(texts: unknown[]): string {
  return texts.map(stringOf).filter(Boolean).join("\n");
}

/** The nodes from a tree's root to a leaf. An edit or a regenerated answer starts another branch. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const branch = new Set<Node>();
  for (let node = leaf; node !== undefined && !branch.has(node); node = parentOf(node)) branch.add(node);
  return [...branch].reverse();
}
