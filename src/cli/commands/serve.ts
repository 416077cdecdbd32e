import { type Command, InvalidArgumentError, Option } from "commander";
import { SERVER_DEFAULTS } from "../../server/common/options.js";
import { addExample, addSettingFlags, addStoreFlag, MEGABYTE, wholeNumber } from "../common/flags.js";

export function serveCommand(program: Command): void {
  const { host, port, maxBodyBytes, maxSummaries, stopTimeout } = SERVER_DEFAULTS;
  const token = new Option("--access-token <token>", "what clients must send; needed off loopback");
  const command = program
    .command("serve")
    .description("summarize for any OpenAI or Anthropic client, with a REST API and a page")
    .option("--upstream <url>", "the provider's base URL; each request's own model then writes its summaries")
    .option("--host <address>", "the address to listen on", host)
    .option("--port <n>", "the port to listen on, or 0 for any", portNumber, port)
    .addOption(token.env("SUMMARIZER_ACCESS_TOKEN"))
    .option("--allow-host <name...>", "host names that the server is reached by")
    .option("--max-body-mb <n>", "the largest request", wholeNumber, maxBodyBytes / MEGABYTE)
    .option("--max-summaries <n>", "calls to summary models at one time", wholeNumber, maxSummaries)
    .option(
      "--retention-days <n>",
      "delete threads, chats and checkpoints this long after their last write",
      wholeNumber,
    )
    .option("--inspect", "keep the last input of recent chats in memory, for GET /v1/chats/{id}")
    .option("--stop-timeout <ms>", "how long a stop waits for work under way", wholeNumber, stopTimeout);
  addExample(command, "serve --upstream https://api.openai.com/v1 --max-tokens 8000");
  addSettingFlags(addStoreFlag(command));
  command.action(async (flags) => (await import("../actions/serve.js")).serve(flags));
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Write a port from 0 to 65535.");
  return Number(text);
}
