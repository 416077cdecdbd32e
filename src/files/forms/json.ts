import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import { readAppExport } from "../apps/index.js";
import { findColumn } from "../common/columns.js";
import { type Conversation, group } from "../common/conversation.js";
import { listKeys, listUnder, readEnvelope } from "../common/envelope.js";
import { at, child, entriesOf, type Item, idOf } from "../common/item.js";
import { readMessage } from "../common/json-message.js";
import { fail, quote } from "../common/problem.js";
import type { Reading } from "../common/reading.js";
import { parseItems } from "./json-syntax.js";

const MAX_DEPTH = 8;

export function readJson(text: string, reading: Reading): Conversation[] {
  return readItems(parseItems(text), reading);
}

/** Reads an app's records, a run of messages, or a run of conversations. */
function readItems(items: Item[], reading: Reading): Conversation[] {
  const exported = readAppExport(items, reading);
  if (exported) return exported;
  const isConversation = ({ value }: Item) => Array.isArray(value) || listKeys(value).length > 0;
  if (!items.some(isConversation)) return readMessages(items, reading);
  return items.flatMap((item) => at(item, () => readConversation(item, reading)));
}

function readConversation(item: Item, reading: Reading): Conversation[] {
  const { value } = item;
  if (item.path.length > MAX_DEPTH) fail("tooDeep");
  if (Array.isArray(value)) return readItems(entriesOf(item), reading);
  const [key, other] = listKeys(value);
  if (!isFields(value) || !key) fail("notConversation");
  if (other) fail("twoLists", [quote(key), quote(other)]);
  const list = listUnder(value, key);
  const shared = readEnvelope(value, key, reading.options);
  return readItems([child(item, key, list)], reading).map((conversation) => ({ ...shared, ...conversation }));
}

/** Only a key that the first message has can tell them all apart. */
function ungroupedOf(entries: { item: Item; message: object }[]): Reading["ungrouped"] {
  const headings = Object.keys(fieldsOf(entries[0]?.item.value));
  const cellOf = (value: unknown): string => (typeof value === "number" ? String(value) : stringOf(value));
  const rows = entries.map(({ item, message }) => ({
    message,
    cells: headings.map((key) => cellOf(fieldsOf(item.value)[key])),
  }));
  return { headings, rows };
}

function readMessages(items: Item[], reading: Reading): Conversation[] {
  const entries = items.map((item) =>
    at(item, () => {
      const message = readMessage(item, reading);
      const fields = item.value as Fields;
      const key = findColumn(Object.keys(fields), "conversationColumn", reading.options);
      return { item, message, id: key && idOf(fields[key]) };
    }),
  );
  const conversations = group(entries);
  reading.ungrouped = ungroupedOf(entries);
  const stray = entries.find(({ id }) => id === undefined);
  if (!stray || conversations.length === 1) return conversations;
  if (conversations.length === 2) return [{ messages: entries.map(({ message }) => message) }];
  return at(stray.item, () => fail("noId", [], { setting: "conversationColumn" }));
}
