import { type Command, Option } from "commander";
import { addExample, addGroup, addJsonFlag, addSettingFlags, choice, number } from "../common/flags.js";

export function textCommand(program: Command): void {
  const command = program
    .command("text")
    .description("summarize a document of any length")
    .argument("[file]", "plain text or Markdown (default: standard input)")
    .option("--encoding <label>", "in place of the detected one, such as windows-1252");
  addExample(command, "text report.txt --style bullets --model openai:gpt-4.1-mini");
  addSettingFlags(addJsonFlag(command), { only: ["model", "summaryContextWindow", "summaryTimeout"] });
  addGroup(command, "Settings:", [
    choice("--style <style>", "the default is concise", "concise", "detailed", "bullets", "executive"),
    new Option("--chunk-prompt <text>", "summarizes each chunk, given as {text}"),
    new Option("--final-prompt <text>", "writes the result from {text}, in place of a style"),
    number("--max-summary-tokens <n>", "most that the result may take (default: 256 to 1024, by style)"),
    number("--chunk-tokens <n>", "most text in one call (default: 4000)"),
    number("--overlap-tokens <n>", "most that a chunk repeats of the one before (default: 5% of a chunk)"),
    number("--concurrency <n>", "calls at once (default: 4, or 1 for a local model)"),
    choice("--on-model-error <action>", "stop, the default, or pick sentences", "throw", "fallback"),
  ]);
  command.action(async (file, flags) => (await import("../actions/text.js")).text(file, flags));
}
