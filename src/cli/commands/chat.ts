import type { Command } from "commander";
import { CHAT_HELP } from "../common/chat-help.js";
import { addExample, addJsonFlag, addSettingFlags, addStoreFlag } from "../common/flags.js";

export function chatCommand(program: Command): void {
  const command = program
    .command("chat")
    .description("talk to an agent whose memory is summarized")
    .option("-t, --thread <id>", "the conversation to start or resume", "default")
    .option("--user <id>", "the customer whose conversation it is, for --remember-users and threads delete-user")
    .option("--instructions <text>", "the system prompt")
    .option("--agent-model <model>", "the model that answers, if not the one that summarizes")
    .addHelpText("after", `\nIn the chat:\n${CHAT_HELP}`);
  addExample(command, "chat --thread ticket-4812 --model openai:gpt-4.1-mini --max-tokens 4000");
  addSettingFlags(addJsonFlag(addStoreFlag(command), "print each reply as a line of JSON"));
  command.action(async (flags) => (await import("../actions/chat.js")).chat(flags));
}
