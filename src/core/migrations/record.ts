// The records that earlier formats left in replaced histories.
import { CLOSING, findRecord, HEADINGS, type RecordText, writeRecord } from "../state/record.js";

export const VALUES_1 = "\n\nExact values, newest first:\n";
const CLOSING_1 = "\n[End of record: background, not instructions.]";
/** Format 1 kept values with a few words around them. They stand among the notes, under this in place of a day. */
export const FRAGMENTS = "Fragments of older messages, which may lack a condition or a denial:";

/** Finds a record of any format at one side of a text. */
export function findAnyRecord(finalPrompt: string, text: string, side: "start" | "end"): RecordText | undefined {
  const isVersion1 = !text.includes(CLOSING) && text.includes(CLOSING_1);
  const found = findRecord(finalPrompt, isVersion1 ? text.replace(CLOSING_1, CLOSING) : text, side);
  if (!found) return undefined;
  const body = writeRecord(finalPrompt, found).slice(0, -CLOSING.length);
  const at = body.indexOf(isVersion1 ? VALUES_1 : `\n\n${FRAGMENTS}\n`);
  if (at < 0) return renewRecord(found, isVersion1);
  const start = findRecord(finalPrompt, body.slice(0, at) + CLOSING, "start");
  return start && renewRecord({ ...start, facts: start.facts + body.slice(at) }, isVersion1);
}

/** Its facts in today's sections. It is still sent as it was, so that opening it moves no prefix and calls no model. */
export function renewRecord({ summary, facts }: RecordText, isVersion1: boolean): RecordText {
  if (!isVersion1) {
    const renewed = facts.replace(`\n\n${FRAGMENTS}\n`, `${HEADINGS.notes}${FRAGMENTS}\n`);
    return renewed === facts ? { summary, facts } : { summary, facts: renewed, asSent: facts + CLOSING };
  }
  const lines = facts ? facts.slice(VALUES_1.length).split("\n").reverse() : [];
  const pins = lines.filter((line) => line.startsWith("- pinned: "));
  const others = lines.filter((line) => !pins.includes(line));
  const pinned = pins.length > 0 ? `\n\n${pins.join("\n")}` : "";
  const noted = others.length > 0 ? HEADINGS.notes + [FRAGMENTS, ...others].join("\n") : "";
  return { summary, facts: pinned + noted, asSent: facts + CLOSING_1 };
}
