import { CommanderError } from "commander";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import type { SummarizerEvent } from "../../core/base/events.js";
import type { Report } from "../../core/state/report.js";
import { nameFlags } from "./flags.js";
import { count, log } from "./terminal.js";

/** Says on standard error that the command is waiting for a summary. */
export function logProgress(event: SummarizerEvent, label: string): void {
  if (event.type === "start" && !event.background)
    log(`Summarizing ${count(event.messages, "message")} with ${label}…`);
  if (event.type === "progress" && event.read < event.messages) log(`Read ${event.read} of ${event.messages}`);
}

export function logWarnings({ warnings }: Pick<Report, "warnings">): void {
  for (const { message } of warnings) log(`warning: ${nameFlags(message)}`);
}

export function describeReport({ tokensBefore, tokensAfter, budget, summarizedMessages }: Report): string {
  const sent = `${count(tokensAfter, "token")} of a budget of ${budget.toLocaleString("en")}`;
  if (summarizedMessages === 0) return `${sent}. Nothing is summarized.`;
  const whole = `The whole conversation takes ${tokensBefore.toLocaleString("en")}`;
  return `${sent}. ${whole}; the summary stands for ${count(summarizedMessages, "message")}.`;
}

/** Sets the exit code to 1 when picked sentences were printed in place of the model's summary. */
export function failOnStandIn({ summarySource }: Pick<Report, "summarySource">): void {
  if (summarySource !== "stand-in") return;
  log("error: The summary model failed, so the result holds picked sentences in place of its summary. Check --model.");
  process.exitCode = 1;
}

/** Says what went wrong, and returns the exit code: 2 for wrong usage, 1 for anything else. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const ours = error instanceof SummarizerError ? error : undefined;
  log(`error: ${ours?.setting && ours.code !== "invalid_input" ? nameFlags(ours.message) : messageOf(error)}`);
  return ours?.code === "invalid_setting" || ours?.code === "budget_too_small" ? 2 : 1;
}
