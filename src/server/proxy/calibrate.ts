import { countO200k, createCounter } from "../../core/messages/counter.js";
import type { Report } from "../../core/state/report.js";
import type { Summarizer } from "../../core/summarizer.js";
import type { ChatRequest } from "../apis/provider-api.js";

/** Definitions longer than this are not worth the time that counting them would take. */
const LONGEST_DEFINITIONS = 1_000_000;

/** It remembers its counts, and a client sends the same definitions on every turn. */
const counter = createCounter(countO200k, 0);

/** Corrects the summarizer's count by the input tokens that the provider reported for a request. */
export function calibrate(summarizer: Summarizer, report: Report, request: ChatRequest, reported: number): void {
  if (!reported || request.addsInput) return;
  const definitions = [request.tools, request.answerFormat].map((one) => (one ? JSON.stringify(one) : "")).join("");
  if (definitions.length > LONGEST_DEFINITIONS) return;
  // The provider counted these too, and in its own vocabulary, so they take their share of what it reported.
  const share = report.tokensAfter / (report.tokensAfter + counter.text(definitions));
  summarizer.calibrate(report, Math.floor(reported * share));
}
