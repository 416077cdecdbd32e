import { type Activity, type BareReport, beginningOf, type ChatActivity, RECENT } from "../../state/activity.js";
import { lengthOf } from "../../state/proof.js";
import type { Report } from "../../state/report.js";
import type { Memory } from "../../state/stored.js";
import type { ChatRequest } from "./find.js";

/** Conversations often open alike, so a chat is found by each of its beginnings up to this length. */
const OPENING = 12;

/** What a chat is found by after this request. */
export function activityOf(request: ChatRequest, memory: Memory): Activity & Pick<ChatActivity, "isNamed"> {
  const { length } = request.list;
  const isNamed = request.conversation !== null;
  const lengths = new Set(memory.checkpoints.map(lengthOf));
  for (let back = 1; back <= RECENT; back++) lengths.add(length - back);
  for (let next = 1; next < length; next = next < OPENING ? next + 1 : next * 2) lengths.add(next);
  const earlier = [...lengths].filter((one) => !isNamed && one > 0 && one < length).sort((a, b) => a - b);
  const head = beginningOf(request, length);
  return { version: 2, earlier: earlier.map((one) => beginningOf(request, one)), head, isNamed };
}

export function bareReport({ summary: _summary, facts: _facts, record: _record, ...report }: Report): BareReport {
  return {
    ...report,
    recalled: report.recalled.map(({ text: _text, ...passage }) => passage),
    // A provider's error may quote what it was sent.
    warnings: report.warnings.map((warning) =>
      warning.code === "model_failed"
        ? { ...warning, message: "The summary model failed. The server's log says how." }
        : warning,
    ),
  };
}
