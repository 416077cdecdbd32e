import { runNow } from "../base/steps.js";
import { emptyLedger, idOf, type Ledger, type Lookup, type Note, type Quote } from "../state/ledger.js";
import { DAY_LINE, datedLines, linesOf, type RecordText } from "../state/record.js";
import { readFiles } from "./files.js";
import type { LedgerContext } from "./ledger.js";
import { LedgerBuilder } from "./ledger-builder.js";
import { type Mention, mentionsInProse } from "./mentions.js";
import { readRequests } from "./requests.js";
import { VALUE_WORTH } from "./value-list.js";
import { readQuotes, type Said } from "./write-quotes.js";

/** The ledger behind a record that a host carried forward with no state: what the record shows, and no more. */
export function ledgerOfRecord({ summary, facts }: RecordText, context: LedgerContext): Ledger {
  const { patterns = [] } = context;
  const unbulleted = (line: string): string => line.slice(2);
  const notes = readNotes(linesOf(facts, "notes"));
  const base = {
    ...emptyLedger(),
    pinned: linesOf(facts, "pins"),
    notes: [...readNotes(linesOf(facts, "earlier")).map((note) => ({ ...note, isEarlier: true })), ...notes],
    lookups: readLookups(linesOf(facts, "lookups")),
    ...(context.size.requestTokens > 0 && {
      requests: readRequests(linesOf(facts, "requests").map(unbulleted), context.count),
      files: readFiles(linesOf(facts, "files")),
    }),
  };
  const builder = new LedgerBuilder(base, context);

  // A value that the summary or a row shows has no line of its own, and the next record may leave that out.
  const { user, assistant, result } = VALUE_WORTH;
  builder.addValues(mentionsInProse(summary, patterns), "summary", assistant);
  for (const { text, tool } of notes)
    builder.addValues(mentionsInProse(text, patterns), tool ? "tool" : "earlier", tool ? result : assistant);
  for (const line of linesOf(facts, "lookups").filter((one) => !DAY_LINE.test(one)))
    builder.addValues(mentionsInProse(line, patterns), "tool", result);
  for (const line of linesOf(facts, "requests")) builder.addValues(mentionsInProse(line, patterns), "user", user);
  for (const line of linesOf(facts, "values")) {
    const [, source = "", list = ""] = /^- (.*?): (.*)$/.exec(line) ?? [];
    builder.addValues(
      readMentions(list, patterns),
      source,
      source.startsWith("user") ? user : /^(tool|attached)/.test(source) ? result : assistant,
    );
  }

  let previous: Quote | undefined;
  // A summary that was made with no model is quotes too.
  const said = [summary.split("\n"), linesOf(facts, "quotes")].flatMap((lines) => readQuotes(lines).said);
  const dateOf = ({ day = "" }: Said): string => day.slice(4);
  for (const { speaker, text, day, isReply } of said.sort((a, b) => dateOf(a).localeCompare(dateOf(b)))) {
    builder.nextMessage(day);
    if (!isReply) builder.skipTurn();
    for (const [at, quote] of builder.addSaid(speaker, text).entries()) {
      if (previous && (isReply || at > 0)) previous.needs.push(idOf(quote));
      previous = quote;
    }
  }
  builder.skipTurn();
  return runNow(builder.settle());
}

function readNotes(lines: string[]): Note[] {
  return datedLines(lines).map(({ line, day }) => {
    const tool = /^- \(tool ([^)]*)\) /.exec(line)?.[1];
    return { text: line.slice(2), ...(day && { day }), ...(tool && { tool }), sources: [] };
  });
}

/** Undoes `writeMentions`. A value that has no telling shape, such as a file's name, is known by its place. */
function readMentions(list: string, patterns: RegExp[]): Mention[] {
  return list.split("; ").flatMap((group) => {
    const [first = "", ...rest] = group.split(", ");
    const found = mentionsInProse(first, patterns).find(({ value }) => first.endsWith(value));
    const value = found?.value ?? first.slice(first.indexOf(" ") + 1);
    const label = first.slice(0, -value.length).trim();
    return [value, ...rest].map((one): Mention => ({ kind: "id", value: one, label }));
  });
}

/** A result that was read back is one row of lines, so that no row can be shown without its columns. */
function readLookups(lines: string[]): Lookup[] {
  const lookups: Lookup[] = [];
  for (const { line, day } of datedLines(lines, (one) => DAY_LINE.test(one))) {
    const last = lookups.at(-1);
    if (line.startsWith("- ")) {
      const subject = mentionsInProse(line.split(": ", 1)[0] ?? "", [])[0]?.value;
      const tables = [{ name: "", columns: [], shared: [], rows: [{ cells: [], mentioned: [] }], total: 1 }];
      lookups.push({ message: 0, ...(day && { day }), heading: line.slice(2), subject, call: "", tables });
    } else if (last) last.heading += `\n${line}`;
  }
  return lookups;
}
