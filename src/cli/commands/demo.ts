import { type Command, Option } from "commander";
import { addExample, addJsonFlag, addSettingFlags } from "../common/flags.js";

export function demoCommand(program: Command): void {
  const command = program
    .command("demo")
    .description("watch a long support chat being summarized, with no set-up")
    .addOption(
      new Option(
        "--lang <lang>",
        "the chat's language (default: es, or en for a model that writes only English)",
      ).choices(["es", "en"]),
    )
    .option("--full", "print every message, and all that the agent receives")
    .addHelpText("after", "\nHere --max-tokens is 4400, and --max-summary-tokens 200.");
  addExample(command, "demo --lang en");
  addSettingFlags(addJsonFlag(command), { omit: ["background", "rememberUsers"] });
  command.action(async (flags) => (await import("../actions/demo.js")).demo(flags));
}
