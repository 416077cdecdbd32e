import type { Log } from "../base/events.js";
import { findValues, occursIn } from "../values/find.js";

/** Warns of each identifier in a summary that its sources lack. Amounts and dates may fairly be worked out or reworded. */
export function reportInvented(summary: string, sources: string, log: Log): void {
  for (const { kind, value } of findValues(summary)) {
    if (kind === "amount" || kind === "date" || occursIn(sources, value)) continue;
    log.warn("invented_value", `The summary has "${value}", which is not in its sources.`);
  }
}
