import { type Command, InvalidArgumentError, Option } from "commander";
import { addExample, addFileFlags, addJsonFlag, addSettingFlags } from "../common/flags.js";

export function replayCommand(program: Command): void {
  const help = "one budget, or several to compare, such as 1024,4000 (default: 1024 plus the system prompt)";
  const command = program
    .command("replay")
    .description("play a conversation turn by turn: what a budget costs, saves and loses")
    .argument("[file]", "JSON, JSON Lines, CSV or a transcript (default: standard input)")
    .option("--html <file>", "also write a self-contained report with a chart")
    .option("--price <model>", "the agent's model, such as gpt-4.1-mini, to give cost in US dollars")
    .option("--summary-price <model>", "price the summary calls as this model (default: --model, or else --price)");
  addExample(command, "replay chat.json --max-tokens 2000,4000 --model extractive --html report.html");
  addJsonFlag(command).addOption(new Option("--max-tokens <n,...>", help).argParser(addBudgets).helpGroup("Settings:"));
  addFileFlags(addSettingFlags(command, { omit: ["maxTokens", "rememberUsers"] }));
  command.action(async (file, flags) => (await import("../actions/replay.js")).replay(file, flags));
}

function addBudgets(text: string, known: number[] = []): number[] {
  // "4,000" is refused, not read as two budgets.
  if (!text.split(",").every((one) => /^[1-9]\d{0,14}$/.test(one.trim()))) {
    throw new InvalidArgumentError("Write whole numbers with no thousands separator, such as 1024,4000.");
  }
  return [...new Set([...known, ...text.split(",").map(Number)])];
}
