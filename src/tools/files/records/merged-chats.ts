import { jsonText } from "../../../core/base/fields.js";
import { groupBy } from "../../../core/base/group-by.js";
import { fold, statedRole } from "../common/names.js";
import { fail, quote } from "../common/problem.js";
import type { Entry, Reading } from "../common/reading.js";

const customersIn = (entries: Entry[]): Set<string> =>
  new Set(entries.filter(({ message }) => message.role === "user").map(({ name = "" }) => fold(name)));
const isChat = (entries: Entry[]): boolean =>
  customersIn(entries).size === 1 && entries.some(({ message }) => message.role === "assistant");

/**
 * Looks for a conversation column under a heading that we do not know: one that cuts the table into groups of one
 * customer and their answers. If the customers have different names it refuses the table, and otherwise gives a notice.
 * Several customers that no column keeps apart get a notice too.
 */
export function checkMergedChats({ entries, layout, options, notices, app }: Reading): void {
  const rows = entries.filter(({ fields, message }) => fields && /^(user|assistant)$/.test(String(message.role)));
  if (options.conversationColumn !== undefined) return;
  const taken = layout ? [...layout.roleColumn, ...layout.textColumn, ...layout.timeColumn] : [];
  let doubtful: string | undefined;
  for (const heading of app ? [] : Object.keys(rows[0]?.fields ?? {})) {
    if (!heading.trim() || taken.includes(heading) || typeof rows[0]?.fields?.[heading] === "object") continue;
    const groups = groupBy(rows, ({ fields }) => jsonText(fields?.[heading]));
    const chats = [...groups.values()].filter(isChat);
    if (groups.has("") || chats.length < 2 || chats.length < groups.size * 0.75) continue;
    if (customersIn(chats.flat()).size > 1) fail("customersApart", [quote(heading)], { setting: "conversationColumn" });
    const countsTurns = [...groups.keys()].every((value) => Number(value) <= groups.size);
    if (!countsTurns || chats.some((chat) => chat.length > 2)) doubtful ??= heading;
  }
  const named = customersIn(rows.filter(({ name }) => name && !statedRole(name)));
  if (doubtful) notices.push({ code: "mayBeSeveral", values: [quote(doubtful)], setting: "conversationColumn" });
  else if (named.size > 1) notices.push({ code: "manyCustomers", values: [String(named.size)] });
}
