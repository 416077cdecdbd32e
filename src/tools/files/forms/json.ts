import { type Fields, fieldsOf, isFields } from "../../../core/base/fields.js";
import { readAppExport } from "../apps/index.js";
import { findColumn } from "../common/columns.js";
import type { Conversation } from "../common/conversation.js";
import { listKeys, listUnder, readEnvelope } from "../common/envelope.js";
import { fail, quote, quoteAll } from "../common/problem.js";
import { layoutOf, type Reading, tally } from "../common/reading.js";
import { idOf, objectsIn } from "../common/values.js";
import { withReplies } from "../records/branches.js";
import { readRecords } from "../records/read-records.js";
import { countUnread, isMessage, notePages } from "../records/unread.js";
import { parseSources } from "./json-syntax.js";

const MAX_DEPTH = 8;

export function readJsonText(text: string, reading: Reading): Conversation[] {
  reading.sources = parseSources(text);
  const values = reading.sources.map(({ value }) => value);
  return readJson(values, reading, 0);
}

/** Reads an app's records, a run of messages, or a run of conversations. */
function readJson(values: unknown[], reading: Reading, depth: number): Conversation[] {
  if (depth > MAX_DEPTH) fail("tooDeep");
  const exported = values.every(isFields) && readAppExport(values, reading);
  if (exported) return exported;
  if (values.some((value) => Array.isArray(value) || listsIn(fieldsOf(value), reading).length > 0))
    return values.flatMap((value) => readConversation(value, reading, depth + 1));
  if (!values.every(isFields)) fail("notMessage", [], { record: values });
  // No choice of keys makes a message of a lone object that wraps something else.
  const [record = {}] = values;
  const { headings, textColumn, files, media } = layoutOf(record, reading);
  const isWrapper = values.length === 1 && depth === 0 && Object.values(record).flat().some(isFields);
  if (isWrapper && !record.role && [...textColumn, ...files, ...media].length === 0)
    fail("unknownJson", [quoteAll(headings)], { record });
  return readRecords(withReplies(values, reading), reading);
}

/** The keys that we know to hold messages or, in an object that is no message itself, any that does. */
function listsIn(fields: Fields, reading: Reading): string[] {
  const known = listKeys(fields);
  if (known.length > 0 || "role" in fields || "type" in fields || isMessage(fields, reading)) return known;
  const holdsMessages = (one: Fields): boolean => isMessage(one, reading) || listKeys(one).length > 0;
  const lists = Object.keys(fields).filter((key) => objectsIn(fields[key]).some(holdsMessages));
  return lists.length > 0 ? lists : Object.keys(fields).filter((key) => Array.isArray(fieldsOf(fields[key]).messages));
}

function readConversation(value: unknown, reading: Reading, depth: number): Conversation[] {
  if (Array.isArray(value)) return readJson(value, reading, depth);
  const record = fieldsOf(value);
  const [key = fail("notConversation", [], { record }), other] = listsIn(record, reading);
  if (other) fail("twoLists", [quote(key), quote(other)], { record });
  const { [key]: _list, ...around } = record;
  // The text of a ticket may stand beside its replies.
  countUnread(isMessage(around, reading) ? { [key]: around } : around, reading, { record });
  if (around.description) tally(reading, "unreadText", { record, values: [quote("description")] });
  notePages(around, reading);
  const plain = Object.fromEntries(Object.entries(around).filter(([, value]) => typeof value !== "object"));
  const id = idOf(plain[findColumn(layoutOf(plain, reading), "conversationColumn") ?? "id"], record);
  const shared = { ...(id && { id }), ...readEnvelope(record) };
  return readJson(listUnder(record, key), reading, depth).map((conversation) => ({ ...shared, ...conversation }));
}
