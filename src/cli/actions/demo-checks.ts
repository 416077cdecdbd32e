import { CLOSING, linesOf } from "../../core/state/record.js";
import type { Report } from "../../core/state/report.js";
import type { SampleMessage } from "../../tools/samples/index.js";

export type Sent = { messages: SampleMessage[]; report: Report };

export interface Check {
  name: string;
  value: string;
  /** Whether every message that held it is summarized. */
  summarized: boolean;
  foundIn: string[];
  /** The note that says it in other words, where nothing has it word for word. */
  note?: string;
}

const REFUND = /refund|reembols|devol/i;
/** A note is in the model's own words. It counts if it has all of these. An identifier has no other wording. */
const KEY_WORDS: Record<string, RegExp[]> = {
  offer: [/voucher|vale/i, /\b20\b/],
  promise: [/reserv/i, /first pair|primer par/i],
  "refused offer": [REFUND, /119[.,]90/],
  refusal: [REFUND, /declin|refus|reject|turn\w* down|(not|n't) want|no refund|rechaz|no (l[oa] )?(quier|quis|acept)/i],
};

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
  const notes = linesOf(report.record?.replace(CLOSING, "") ?? "", "notes").map((line) => line.slice(2));
  return Object.entries(answer).map(([name, value]) => {
    const holds = (text: unknown): boolean => JSON.stringify(text ?? "").includes(value);
    const foundIn = parts.flatMap(([part, text]) => (holds(messages) && holds(text) ? [part] : []));
    const check = { name, value, summarized: !holds(recent), foundIn };
    const note = notes.find((text) => KEY_WORDS[name]?.every((word) => word.test(text)));
    return note && foundIn.length === 0 ? { ...check, foundIn: ["facts"], note } : check;
  });
}
