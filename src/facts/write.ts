import { defuse } from "../window/record.js";
import type { Fact } from "./fact.js";

/** Facts from one source, in their order. A key is not repeated, and `;` opens the next JSON object. */
export function writeValues(facts: Fact[]): string {
  let line = "";
  let last: Fact | undefined;
  for (const fact of facts) {
    if (last && last.text === fact.text && last.key === fact.key && last.row === fact.row) continue;
    if (last) line += !fact.key ? " … " : last.key === fact.key || last.row === fact.row ? ", " : "; ";
    line += fact.key && last?.key !== fact.key ? `${fact.key} ${fact.text}` : fact.text;
    last = fact;
  }
  return line;
}

/** A line for each message, newest first, so that a correction comes ahead of what it corrects. */
export function writeFacts(facts: Fact[]): string {
  const lines = new Map<string, Fact[]>();
  for (const fact of facts.toSorted((a, b) => b.at - a.at)) {
    const key = `${fact.at} ${fact.source}`;
    const line = lines.get(key) ?? [];
    lines.set(key, line);
    line.push(fact);
  }
  const write = (line: Fact[]): string => {
    const { source, subject } = line[0] as Fact;
    const about = subject && !line.some(({ value }) => value === subject) ? ` (${subject})` : "";
    return `- ${source}${about}: ${writeValues(line)}`.replace(/[\r\n]+/g, " ");
  };
  return defuse([...lines.values()].map(write).join("\n"));
}
