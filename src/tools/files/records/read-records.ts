// The general reader. The rows of a table, JSON messages and the records that an app maps all go through it.
import { groupBy } from "../../../core/base/group-by.js";
import { findColumn, requireColumn } from "../common/columns.js";
import { type Conversation, INTERNAL_NOTE } from "../common/conversation.js";
import { fail } from "../common/problem.js";
import { type Reading, tally } from "../common/reading.js";
import { idOf } from "../common/values.js";
import { withoutOtherVersions } from "./branches.js";
import { isPrivate, type Row, readRecord, type Said } from "./record.js";
import { countUnread } from "./unread.js";

export function readRecords(all: Said[], reading: Reading): Conversation[] {
  for (const { leftOut, record } of all) if (leftOut) tally(reading, leftOut, { record });
  const rows = all.filter(({ leftOut }) => !leftOut).map((said) => readRecord(said, reading));
  checkColumns(rows, reading);
  // A mark on both sides of a whole chat describes the chat.
  const notes = rows.filter(isPrivate);
  const isChat =
    !reading.app && notes.length === rows.length && groupBy(rows, (row) => row.name ?? row.message.role).size > 1;
  for (const note of isChat ? [] : notes) note.name = INTERNAL_NOTE;
  return [...byConversation(rows, reading)].map(([id, own]) => {
    const start = reading.entries.length;
    for (const row of withoutOtherVersions(own, reading)) {
      const { content, tool_calls, tool_call_id } = row.message;
      countUnread(row.fields, reading, row.place);
      const isEmpty = !row.isNative && !content && !tool_calls && !tool_call_id;
      if (isEmpty) tally(reading, "emptyMessages", row.place);
      else reading.entries.push(row);
    }
    return { ...(id && { id }), messages: reading.entries.slice(start).map(({ message }) => message) };
  });
}

/** One record may lack its speaker or its text. If they all do, these are under other keys. */
function checkColumns(all: Row[], reading: Reading): void {
  const rows = all.filter(({ isNative }) => !isNative);
  reading.layout ??= rows[0]?.layout;
  for (const column of ["roleColumn", "textColumn"] as const) {
    const hasOwn = ({ said, message }: Row) => "name" in said || (column === "textColumn" && message.content);
    const isKnown = rows.some((row) => row.layout[column].length > 0 || (!reading.options[column] && hasOwn(row)));
    if (rows[0] && !isKnown) requireColumn(rows[0].layout, column, reading.options);
  }
}

function byConversation(rows: Row[], { options }: Reading): Map<string | undefined, Row[]> {
  if (options.conversationColumn === "") return new Map([[undefined, rows]]);
  const numbers = ticketNumbers(rows);
  const cellOf = ({ fields, layout }: Row): unknown => fields[findColumn(layout, "conversationColumn") ?? numbers];
  const groups = groupBy(rows, (row) => idOf(cellOf(row) ?? row.said.conversation, row.said.record));
  const stray = groups.get(undefined)?.find(({ name }) => name !== "");
  if (!stray || groups.size === 1) return groups;
  // A merged cell gives a lone conversation's id only on its first row, and a JSON system prompt may have none.
  const isLone = groups.size === 2 && (!stray.said.isRow || groups.get(undefined)?.length === rows.length - 1);
  if (!isLone) fail("noId", [], { ...stray.place, setting: "conversationColumn" });
  return new Map([[[...groups.keys()].find(Boolean), rows]]);
}

/** A bare "N.º" numbers tickets if it repeats. One that has a 1 may count rows, so it must repeat often and not restart. */
function ticketNumbers(rows: Row[]): string {
  const [key = "\n"] = rows[0]?.layout.number ?? [];
  const numbers = rows.map(({ fields }) => fields[key]).filter(Boolean);
  const starts = numbers.filter((number, at) => Number(number) <= 1 && number !== numbers[at - 1]).length;
  return starts < 2 && new Set(numbers).size < numbers.length * (starts ? 0.75 : 1) ? key : "\n";
}
