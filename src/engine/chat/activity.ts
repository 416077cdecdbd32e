import { type BareReport, beginningOf, type ChatActivity } from "../../state/activity.js";
import { lengthOf } from "../../state/proof.js";
import type { Report } from "../../state/report.js";
import type { Memory } from "../../state/stored.js";
import type { ChatRequest } from "./find.js";

/** Conversations often open alike, so a chat is found by each of its beginnings up to this length. */
const OPENING = 12;
/** And by each of this many before its end, where edits are made. */
const RECENT = 12;

/** A chat's activity with this request in it. `last` is what it was, and `isOwn` says that this request left it so. */
export function activityOf(
  request: ChatRequest,
  memory: Memory,
  last: ChatActivity | undefined,
  isOwn: boolean,
): Omit<ChatActivity, "model" | "finalPrompt"> {
  const { length } = request.list;
  const isNamed = request.conversation !== null;
  const lengths = new Set(memory.checkpoints.map(lengthOf));
  for (let back = 1; back <= RECENT; back++) lengths.add(length - back);
  for (let next = 1; next < length; next = next < OPENING ? next + 1 : next * 2) lengths.add(next);
  const earlier = [...lengths].filter((one) => !isNamed && one > 0 && one < length).sort((a, b) => a - b);
  const isRepeat = !isNamed && request.user === null && last?.head[0] === length && !isOwn;
  return {
    version: 2,
    earlier: earlier.map((one) => beginningOf(request, one)),
    head: beginningOf(request, length),
    isNamed,
    isShared: last?.isShared || isRepeat,
  };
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
