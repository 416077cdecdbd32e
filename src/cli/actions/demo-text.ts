import { CLOSING, HEADINGS, isDayLine, linesOf } from "../../core/state/record.js";
import type { SampleMessage } from "../../tools/samples/index.js";
import { count } from "../common/terminal.js";
import type { Check } from "./demo-checks.js";

const SECTIONS = ["notes", "quotes", "lookups", "values"] as const;

function width(): number {
  return Math.min(process.stdout.columns || 120, 120) - 1;
}

export function heading(title: string): string {
  return `\n── ${title} ${"─".repeat(Math.max(2, 76 - title.length))}`;
}

/** One line for a day of the script: its date, its length and how it opens. */
export function describeDay(messages: SampleMessage[]): string {
  const [first] = messages;
  const line = `${first?.createdAt?.slice(0, 10)}, ${count(messages.length, "message")}: ${first?.content}`;
  return line.length > width() ? `${line.slice(0, width() - 1)}…` : line;
}

/** Of each section of the record, the first line that holds each value: whole, and under its day. */
export function excerpt(record: string, values: string[]): string {
  const sections = SECTIONS.flatMap((section) => {
    const lines = linesOf(record.replace(CLOSING, ""), section);
    const chosen = new Set(values.map((value) => lines.findIndex((line) => line.includes(value))));
    const shown = new Set<string>();
    let day = "";
    for (const [at, line] of lines.entries()) {
      if (isDayLine(line)) day = line;
      else if (chosen.has(at)) shown.add(day).add(line);
    }
    if (shown.size === 0) return [];
    const others = lines.filter((line) => !shown.has(line) && !isDayLine(line)).length;
    const rest = others > 0 ? `[and ${count(others, "other line")}]` : "";
    return [[HEADINGS[section].trim(), ...shown, rest].filter(Boolean).join("\n")];
  });
  return sections.join("\n\n");
}

/** The notes that a record has and an earlier one had not, under their days. */
export function newNotes(record = "", earlier = ""): string {
  const [now = [], before = []] = [record, earlier].map((text) => linesOf(text.replace(CLOSING, ""), "notes"));
  const lines = now.filter((line) => isDayLine(line) || !before.includes(line));
  const shown = lines.filter((line, at) => !isDayLine(line) || !isDayLine(lines[at + 1] ?? ""));
  return shown.length > 0 ? `\n\nNew notes:\n${shown.join("\n")}` : "";
}

export function describeCheck({ name, value, note, foundIn }: Check): string {
  if (note) return `✓ The ${name}, "${value}", is in a note: ${note}`;
  if (foundIn.length === 0) return `✗ The ${name}, "${value}", is missing.`;
  return `✓ The ${name}, "${value}", is in the ${foundIn.join(" and the ")}.`;
}
