import type { Command } from "commander";
import { addCorrectionFlags } from "../common/correction.js";
import { addExample, addFileFlags, addJsonFlag, addSettingFlags } from "../common/flags.js";

export function compactCommand(program: Command): void {
  const command = program
    .command("compact")
    .description("fit a conversation into the budget, and print what the model would receive")
    .argument("[file]", "JSON, JSON Lines, CSV or a transcript (default: standard input)")
    .option("--state <file>", "resume from this file's summary, and save the new one there")
    .option("--conversation <id>", "pick one of several, by its id or its number from 1")
    .option("--force", "summarize even under the budget")
    .option("--focus <text>", "what the summary should give most room to; implies --force");
  addExample(command, "compact chat.json --max-tokens 4000 --model extractive --json");
  addJsonFlag(command, "print messages, history, state and report: one line for each conversation");
  addFileFlags(addSettingFlags(addCorrectionFlags(command), { omit: ["background", "rememberUsers"] }));
  command.action(async (file, flags) => (await import("../actions/compact.js")).compact(file, flags));
}
