import { type Fields, fieldsOf, isFields, jsonText, stringOf } from "../../../core/base/fields.js";
import { findColumn, type Layout } from "../common/columns.js";
import { attachment, joinLines } from "../common/content.js";
import type { Column, Role } from "../common/conversation.js";
import { fold, isNoteName, isYes, names, statedRole } from "../common/names.js";
import type { ProblemCode } from "../common/problem-texts.js";
import { type Entry, layoutOf, type Reading } from "../common/reading.js";
import { unwrap } from "../common/values.js";
import { readLibraryMessage } from "./library-message.js";

const NO = names("false f falso no n 0");
const NOTE = names("note nota private privado privada internal interno interna whisper agents");

/** What a form or an app's mapping knows of a record. The general reader finds the rest in its keys. */
export interface Said {
  record?: Fields;
  /** What to read in the record's place, such as a message in one of the library's formats. */
  value?: Fields;
  /** The record that holds it among its children. */
  parent?: Fields | undefined;
  /** It is a table's, so its other columns are no part of the message. */
  isRow?: boolean;
  name?: unknown;
  role?: Role | undefined;
  text?: unknown;
  time?: unknown;
  conversation?: unknown;
  /** The notice that counts it, if it is not part of the conversation. */
  leftOut?: ProblemCode | undefined;
}

export type Row = Entry & { said: Said; fields: Fields; layout: Layout; isNative: boolean };

export function readRecord(said: Said, reading: Reading): Row {
  const fields = said.value ?? fieldsOf(said.record);
  const layout = layoutOf(fields, reading);
  const native = said.isRow || "name" in said ? undefined : readLibraryMessage(fields, layout, reading.options);
  const read = native ?? fromColumns(said, fields, layout, reading);
  const { content, parts } = read.message;
  // An "image" beside a text may be the speaker's own picture, and the library's messages stay as they are.
  const keys = content || parts ? (native ? [] : layout.files) : [...layout.files, ...layout.media];
  const text = filesIn(fields, keys, Boolean(content));
  if (text && Array.isArray(content)) content.push({ type: "text", text });
  else if (text) read.message.content = joinLines([content, text]);
  const times = said.time && !reading.options.timeColumn ? [String(said.time)] : timesOf(fields, reading);
  const isPlaced = Boolean(reading.app && said.value);
  return { said, fields, layout, times, place: { record: said.record }, isNative: Boolean(native), isPlaced, ...read };
}

function fromColumns(said: Said, fields: Fields, layout: Layout, { options }: Reading): Omit<Entry, "place"> {
  const pick = (column: Column, mapped: unknown): unknown =>
    mapped === undefined || options[column] ? (fields[findColumn(layout, column) ?? ""] ?? mapped) : mapped;
  const speaker = pick("roleColumn", said.name) ?? "";
  const name = jsonText(isFields(speaker) ? (speaker.role ?? speaker.name ?? speaker.id ?? speaker) : speaker);
  // Beside a "Tipo" of "agente", the "Usuario" may be the customer whom the agent answers.
  const kind = layout.kind.map((key) => statedRole(stringOf(fields[key]))).find(Boolean);
  const role = said.role ?? (kind && !options.roleColumn && !statedRole(name) ? kind : undefined);
  const cell = pick("textColumn", said.text);
  const text = isFields(cell) ? (cell.text ?? cell.body ?? cell.content) : cell;
  const content = typeof text === "number" ? String(text) : Array.isArray(text) ? text : stringOf(text);
  const tools = Object.entries(said.isRow ? {} : fields).filter(([key]) => /^tool_call(s|_id)$/.test(key));
  return { message: { role, content, ...Object.fromEntries(tools) }, name, role };
}

/** Beside a text, a cell that names no file is a count, a channel or a word for none. */
function filesIn(fields: Fields, keys: string[], hasText: boolean): string {
  const files = keys.flatMap((key) => unwrap(fields[key])).filter((file) => file && !NO.has(fold(jsonText(file))));
  const lines = files.map((file) => {
    if (hasText && typeof file !== "object" && !/\.\w|:\/\//.test(String(file))) return "";
    const { name, file_name, fileName, filename, title, uri, url = file } = fieldsOf(file);
    const last = stringOf(uri ?? url).replace(/^[^?]*\/|\?.*$/g, "");
    return attachment(name || file_name || fileName || filename || title || last);
  });
  return joinLines(lines);
}

/** Whether it is marked as hidden from the customer. */
export function isPrivate({ fields, layout: { shown, hidden, kind } }: Row): boolean {
  const cells = (keys: string[]): string[] => keys.map((key) => fold(jsonText(fields[key])));
  if (cells(shown).some((cell) => NO.has(cell)) || cells(hidden).some(isYes)) return true;
  return cells(kind).some((cell) => NOTE.has(cell) || isNoteName(cell));
}

/** The texts of the time columns, with the zone that a heading names. LangChain keeps them one or two levels down. */
function timesOf(fields: Fields, reading: Reading): string[] {
  const inner = [fields.kwargs, fields.data].filter(isFields).find((one) => "content" in one);
  const holders = [fields, inner, (inner ?? fields).additional_kwargs].filter(isFields);
  return holders.flatMap((holder) =>
    layoutOf(holder, reading).timeColumn.map((key) => {
      const text = typeof holder[key] === "number" ? String(holder[key]) : stringOf(holder[key]).trim();
      const isBare = /:\d\d(?:[.,]\d+)?(?:\s?[ap]m)?$/i.test(text) && !/[+-]\d\d:\d\d$/.test(text);
      return isBare && /utc\)?$/i.test(key) ? `${text} UTC` : text;
    }),
  );
}
