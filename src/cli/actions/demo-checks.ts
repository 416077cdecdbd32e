import type { SampleMessage } from "../../samples/index.js";
import type { Report } from "../../state/report.js";

export type Sent = { messages: SampleMessage[]; report: Report };

export interface Check {
  name: string;
  value: string;
  /** Whether every message that held it is summarized. */
  summarized: boolean;
  foundIn: string[];
}

/** Looks for each value in what is really sent, and says which parts of that hold it. */
export function findAnswer(answer: Record<string, string>, script: SampleMessage[], sent: Sent): Check[] {
  const { messages, report } = sent;
  const recent = script.slice(1 + report.summarizedMessages);
  const parts = Object.entries({
    summary: report.summary,
    facts: report.facts,
    "recalled passages": report.recalled,
    "recent messages": recent,
  });
  return Object.entries(answer).map(([name, value]) => {
    const holds = (text: unknown): boolean => JSON.stringify(text ?? "").includes(value);
    const foundIn = parts.flatMap(([part, text]) => (holds(messages) && holds(text) ? [part] : []));
    return { name, value, summarized: !holds(recent), foundIn };
  });
}
