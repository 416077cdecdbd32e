import type { PageFailure } from "../../src/server/page/protocol.js";
import { type Cause, failureTexts } from "./texts.js";

/** These share their codes with others, so they are told apart by how the server's message begins. */
const CAUSES: Record<Cause, RegExp> = {
  summaryTooLong: /^The summary takes/,
  pinsTooLarge: /^The pins would take/,
  pinTooLong: /^A pin must be/,
  tooManyPins: /^A conversation can have \d+ pins/,
  pinsOff: /^Pins are listed with the facts/,
  unnamedChat: /^This chat names no conversation/,
  summaryOverBudget: /^maxSummaryTokens \(\d+\) must be below/,
  messageTooLarge: /^Message \d+ and what must stay/,
  badThreadId: /^A thread id must be/,
};
const GONE = ["thread_not_found", "chat_not_found", "thread_deleted"];

/** A failure in the page's language. The server's own words, written for programmers, follow only one that has no text here. */
export function explain({ code = "", message }: PageFailure): string {
  const t = failureTexts.value;
  const known = new Map(Object.entries(t.codes)).get(GONE.includes(code) ? "not_found" : code);
  if (known) return known;
  const cause = (Object.keys(CAUSES) as Cause[]).find((name) => CAUSES[name].test(message));
  if (cause) return t.causes[cause](...(message.match(/\d+/g) ?? []));
  return `${code.startsWith("model_") ? t.modelFailed : t.other} ${t.details} ${message}`;
}
