// The table of n8n's Postgres Chat Memory, n8n_chat_histories: id, session_id, and a LangChain message as JSON.
import { type Fields, fieldsOf, isFields } from "../../base/fields.js";
import { findColumn } from "../common/columns.js";
import { group } from "../common/conversation.js";
import { at, idOf, placeOf, unwrap } from "../common/item.js";
import { readMessage } from "../common/json-message.js";
import { fold } from "../common/names.js";
import { fail } from "../common/problem.js";
import { timeFields } from "../common/time-columns.js";
import type { App } from "./app.js";

/** A spreadsheet's user may have retyped the headings in capitals. */
function cell(row: Fields, heading: string): unknown {
  return row[heading] ?? Object.entries(row).find(([key]) => key.length < 20 && fold(key) === heading)?.[1];
}

export const n8n: App = {
  name: "n8n",
  wrote(row) {
    if ("role" in row) return false;
    const message = unwrap(cell(row, "message"));
    if (!isFields(message) || !("content" in message || "data" in message || "kwargs" in message)) return false;
    return /^(human|ai|system|tool|constructor)$/.test(String(message.type));
  },
  read(items, reading) {
    const { options } = reading;
    // A table has no order of its own, and editors often export the newest row first.
    const numbered = items.map((item) => ({ item, number: Number(cell(fieldsOf(item.value), "id")) }));
    const ordered = numbered.every(({ number }) => number > 0)
      ? numbered.toSorted((one, other) => one.number - other.number)
      : numbered;
    const entries = ordered.map(({ item }) =>
      at(item, () => {
        const row = fieldsOf(item.value);
        const key = findColumn(Object.keys(row), "conversationColumn", options);
        const id = key && (idOf(row[key]) ?? fail("noId"));
        const value = unwrap(cell(row, "message"));
        if (typeof value === "string") fail("badJson", ['in the "message" cell']);
        const message = readMessage({ ...item, value }, reading);
        const texts = timeFields(row, options);
        if (texts.length > 0) reading.stamps.push({ message, texts, place: placeOf(item) });
        return { id, message };
      }),
    );
    return group(entries);
  },
};
