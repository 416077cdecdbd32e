import { fold, statedRole } from "../common/names.js";
import { fail, quote } from "../common/problem.js";
import type { Reading } from "../common/reading.js";
import { timeColumns } from "../common/time-columns.js";

interface Group {
  rows: number;
  customers: Set<string>;
  answered: boolean;
}

/**
 * Looks for a conversation column under a heading that we do not know: one that cuts the table into groups of one
 * customer and their answers. If the customers have different names it refuses the table, and otherwise gives a notice.
 * Several customers that no column keeps apart get a notice too.
 */
export function checkMergedChats(reading: Reading): void {
  const { columns, options, ungrouped } = reading;
  if (!ungrouped || options.conversationColumn !== undefined) return;
  const { headings, rows } = ungrouped;
  const spoken = new Map(reading.spoken.map((one) => [one.message as object, one]));
  const taken = [...Object.values(columns), ...timeColumns(headings, options)];
  let doubtful: string | undefined;
  for (const [at, heading] of headings.entries()) {
    if (!heading || taken.includes(heading)) continue;
    const byValue = new Map<string, Group>();
    for (const { message, cells } of rows) {
      const { role } = message;
      const name = spoken.get(message)?.name ?? "";
      if (role !== "user" && role !== "assistant") continue;
      const value = cells[at]?.trim() ?? "";
      const group = byValue.get(value) ?? { rows: 0, customers: new Set(), answered: false };
      byValue.set(value, group);
      group.rows++;
      if (role === "user") group.customers.add(fold(name));
      else group.answered = true;
    }
    const groups = [...byValue.values()];
    const chats = groups.filter(({ customers, answered }) => customers.size === 1 && answered);
    if (byValue.has("") || chats.length < 2 || chats.length < groups.length * 0.75) continue;
    const customers = new Set(chats.flatMap(({ customers }) => [...customers]));
    if (customers.size > 1) fail("customersApart", [quote(heading)], { setting: "conversationColumn" });
    const countsTurns = [...byValue.keys()].every((value) => Number(value) <= byValue.size);
    if (!countsTurns || chats.some((chat) => chat.rows > 2)) doubtful ??= heading;
  }
  const named = reading.spoken.filter(({ message, name }) => message.role === "user" && !statedRole(name));
  const customers = new Set(named.map(({ name }) => fold(name)));
  if (doubtful)
    reading.notices.push({ code: "mayBeSeveral", values: [quote(doubtful)], setting: "conversationColumn" });
  else if (customers.size > 1) reading.notices.push({ code: "manyCustomers", values: [String(customers.size)] });
}
