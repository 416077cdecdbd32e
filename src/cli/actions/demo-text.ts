import type { SampleMessage } from "../../samples/index.js";
import { DAY_LINE, HEADINGS, linesOf } from "../../state/record.js";
import { count } from "../common/terminal.js";
import type { Check } from "./demo-checks.js";

const SECTIONS = ["quotes", "lookups", "values"] as const;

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

/** Of each section that code adds to the record, the first line that holds each value: whole, and under its day. */
export function excerpt(record: string, values: string[]): string {
  const sections = SECTIONS.flatMap((section) => {
    const lines = linesOf(record, section).filter((line) => /^[- ] /.test(line) || DAY_LINE.test(line));
    const chosen = new Set(values.map((value) => lines.findIndex((line) => line.includes(value))));
    const shown = new Set<string>();
    let day = "";
    for (const [at, line] of lines.entries()) {
      if (DAY_LINE.test(line)) day = line;
      else if (chosen.has(at)) shown.add(day).add(line);
    }
    if (shown.size === 0) return [];
    const others = lines.filter((line) => !shown.has(line) && !DAY_LINE.test(line)).length;
    const rest = others > 0 ? `[and ${count(others, "other line")}]` : "";
    return [[HEADINGS[section].trim(), ...shown, rest].filter(Boolean).join("\n")];
  });
  return sections.join("\n\n");
}

export function describeCheck({ name, value, foundIn }: Check): string {
  if (foundIn.length === 0) return `✗ The ${name}, "${value}", is missing.`;
  return `✓ The ${name}, "${value}", is in the ${foundIn.join(" and the ")}.`;
}
