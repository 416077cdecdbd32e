import { CommanderError } from "commander";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { nameFlags } from "./flags.js";
import { log } from "./terminal.js";

/** Says what went wrong, and returns the exit code: 2 for wrong usage, 1 for anything else. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const ours = error instanceof SummarizerError ? error : undefined;
  log(`error: ${ours?.setting && ours.code !== "invalid_input" ? nameFlags(ours.message) : messageOf(error)}`);
  return ours?.code === "invalid_setting" || ours?.code === "budget_too_small" ? 2 : 1;
}
