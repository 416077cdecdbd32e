import { sliceWhole } from "../../core/messages/clip.js";
import type { Comparison, Run } from "./compare.js";
import { lossLines, methodLines, verdictLines } from "./findings.js";
import { budgetTable, conversationTable, number, plural, type Table } from "./tables.js";

const MOST_SUMMARIES = 12;
const MOST_VALUES = 20;

/** The comparison as text. Long lists are cut, and say so. */
export function terminalReport(comparison: Comparison): string {
  const [only, second] = comparison.conversations;
  const details = second ? [align(conversationTable(comparison))] : (only?.runs ?? []).flatMap(describeRun);
  const findings = [verdictLines, lossLines, methodLines].map((lines) => lines(comparison).join("\n"));
  return [align(budgetTable(comparison)), ...findings.filter(Boolean), ...details].join("\n\n");
}

function describeRun({ maxTokens, totals }: Run): string[] {
  if (!totals) return [];
  const { summaries, kept, lost } = totals;
  const heading = `At ${number(maxTokens)} tokens`;
  if (summaries.length === 0 && lost.length === 0) return [`${heading}: nothing had to be summarized.`];
  const steps = summaries
    .slice(-MOST_SUMMARIES)
    .map(({ turn, summarizedMessages, added, dropped }) => [
      `turn ${number(turn)}`,
      number(summarizedMessages),
      `+${added.sentences.length} -${dropped.sentences.length}`,
      `+${added.facts.length} -${dropped.facts.length}`,
    ]);
  const losses = lost
    .slice(0, MOST_VALUES)
    .map(({ value, lostAt = 0, role, context }) => [value, `turn ${number(lostAt)}`, `${role}: ${context}`]);
  const more = (length: number, most: number, side: string): string =>
    length > most ? ` (the ${side} ${most}; --html and --json have all)` : "";
  const last = summaries.at(-1);
  const values = kept.slice(0, MOST_VALUES).map(({ value }) => cut(value, 40));
  return [
    `${heading}: ${plural(summaries.length, "summary", "summaries")}${more(summaries.length, MOST_SUMMARIES, "last")}`,
    steps.length > 0 && indent(align([["Written at", "Messages covered", "Sentences", "Fact lines"], ...steps])),
    last !== undefined && indent(`Last summary:\n${indent(`${last.summary}\n\n${last.factsText}`.trim())}`),
    kept.length > 0 &&
      indent(`In the last input${more(kept.length, MOST_VALUES, "first")}:\n${indent(values.join(" · "))}`),
    lost.length > 0 && indent(`Lost${more(lost.length, MOST_VALUES, "first")}:\n${indent(align(losses, false))}`),
  ].filter((block) => block !== false);
}

function align(table: Table, numeric = true): string {
  const rows = table.map((row) => row.map((cell, at) => cut(cell.replace(/[^\S\u00a0]+/g, " "), at === 0 ? 36 : 60)));
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const pad = (cell: string, at: number): string => cell[numeric && at > 0 ? "padStart" : "padEnd"](widths[at] ?? 0);
  return rows.map((row) => row.map(pad).join("   ").trimEnd()).join("\n");
}

const cut = (text: string, most: number): string => (text.length > most ? `${sliceWhole(text, 0, most - 1)}…` : text);
const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ");
