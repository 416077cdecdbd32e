// Declares the commands. Each one's file in actions/ is loaded only when it runs, so that --help is instant.
import { readFileSync } from "node:fs";
import { InvalidArgumentError, Option } from "commander";
import { SERVER_DEFAULTS } from "../server/common/options.js";
import { CHAT_HELP, choice, FlagsCommand, MEGABYTE, number, wholeNumber } from "./common/flags.js";

const CONVERSATION_FILE = "JSON, JSON Lines, CSV or a transcript (default: standard input)";

export function createProgram(): FlagsCommand {
  const { version, description } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  const program = new FlagsCommand("summarizer-node")
    .description(description)
    .version(version)
    .showHelpAfterError("Add --help for usage.")
    .exitOverride()
    .example("compact chat.json --max-tokens 4000 --model extractive");

  program
    .command("demo")
    .description("watch a long support chat being summarized, with no set-up")
    .addOption(
      choice(
        "--lang <lang>",
        "the chat's language (default: es, or en for a model that writes only English)",
        "es",
        "en",
      ),
    )
    .option("--full", "print every message, and all that the agent receives")
    .jsonFlag()
    .settingFlags({ omit: ["background", "rememberUsers"] })
    .addHelpText("after", "\nHere --max-tokens is 4400, and --max-summary-tokens 200.")
    .example("demo --lang en")
    .action(async (flags) => (await import("./actions/demo.js")).demo(flags));

  program
    .command("chat")
    .description("talk to an agent whose memory is summarized")
    .option("-t, --thread <id>", "the conversation to start or resume", "default")
    .option("--user <id>", "the customer whose conversation it is, for --remember-users and threads delete-user")
    .option("--instructions <text>", "the system prompt")
    .option("--agent-model <model>", "the model that answers, if not the one that summarizes")
    .storeFlag()
    .jsonFlag("print each reply as a line of JSON")
    .settingFlags()
    .addHelpText("after", `\nIn the chat:\n${CHAT_HELP}`)
    .example("chat --thread ticket-4812 --model openai:gpt-4.1-mini --max-tokens 4000")
    .action(async (flags) => (await import("./actions/chat.js")).chat(flags));

  program
    .command("compact")
    .description("fit a conversation into the budget, and print what the model would receive")
    .argument("[file]", CONVERSATION_FILE)
    .option("--state <file>", "resume from this file's summary, and save the new one there")
    .option("--conversation <id>", "pick one of several, by its id or its number from 1")
    .option("--force", "summarize even under the budget")
    .option("--focus <text>", "what the summary should give most room to; implies --force")
    .jsonFlag("print messages, history, state and report: one line for each conversation")
    .correctionFlags()
    .settingFlags({ omit: ["background", "rememberUsers"] })
    .fileFlags()
    .example("compact chat.json --max-tokens 4000 --model extractive --json")
    .action(async (file, flags) => (await import("./actions/compact.js")).compact(file, flags));

  const budgets = "one budget, or several to compare, such as 1024,4000 (default: 1024 plus the system prompt)";
  program
    .command("replay")
    .description("play a conversation turn by turn: what a budget costs, saves and loses")
    .argument("[file]", CONVERSATION_FILE)
    .option("--html <file>", "also write a self-contained report with a chart")
    .option("--price <model>", "the agent's model, such as gpt-4.1-mini, to give cost in US dollars")
    .option("--summary-price <model>", "price the summary calls as this model (default: --model, or else --price)")
    .jsonFlag()
    .group("Settings:", [new Option("--max-tokens <n,...>", budgets).argParser(addBudgets)])
    .settingFlags({ omit: ["maxTokens", "rememberUsers"] })
    .fileFlags()
    .example("replay chat.json --max-tokens 2000,4000 --model extractive --html report.html")
    .action(async (file, flags) => (await import("./actions/replay.js")).replay(file, flags));

  program
    .command("text")
    .description("summarize a document of any length")
    .argument("[file]", "plain text or Markdown (default: standard input)")
    .option("--encoding <label>", "in place of the detected one, such as windows-1252")
    .jsonFlag()
    .settingFlags({ only: ["model", "summaryContextWindow", "summaryTimeout"] })
    .group("Settings:", [
      choice("--style <style>", "the default is concise", "concise", "detailed", "bullets", "executive"),
      new Option("--chunk-prompt <text>", "summarizes each chunk, given as {text}"),
      new Option("--final-prompt <text>", "writes the result from {text}, in place of a style"),
      number("--max-summary-tokens <n>", "most that the result may take (default: 256 to 1024, by style)"),
      number("--chunk-tokens <n>", "most text in one call (default: 4000)"),
      number("--overlap-tokens <n>", "most that a chunk repeats of the one before (default: 5% of a chunk)"),
      number("--concurrency <n>", "calls at once (default: 4, or 1 for a local model)"),
      choice("--on-model-error <action>", "stop, the default, or pick sentences", "throw", "fallback"),
    ])
    .example("text report.txt --style bullets --model openai:gpt-4.1-mini")
    .action(async (file, flags) => (await import("./actions/text.js")).text(file, flags));

  addThreads(program);

  const { host, port, maxBodyBytes, maxSummaries, stopTimeout } = SERVER_DEFAULTS;
  const token = new Option("--access-token <token>", "what clients must send; needed off loopback");
  const retention = "delete threads, chats and checkpoints this long after their last write";
  program
    .command("serve")
    .description("summarize for any OpenAI or Anthropic client, with a REST API and a page")
    .option("--upstream <url>", "the provider's base URL; each request's own model then writes its summaries")
    .option("--host <address>", "the address to listen on", host)
    .option("--port <n>", "the port to listen on, or 0 for any", portNumber, port)
    .addOption(token.env("SUMMARIZER_ACCESS_TOKEN"))
    .option("--allow-host <name...>", "host names that the server is reached by")
    .option("--max-body-mb <n>", "the largest request", wholeNumber, maxBodyBytes / MEGABYTE)
    .option("--max-summaries <n>", "calls to summary models at one time", wholeNumber, maxSummaries)
    .option("--retention-days <n>", retention, wholeNumber)
    .option("--inspect", "keep the last input of recent chats in memory, for GET /v1/chats/{id}")
    .option("--stop-timeout <ms>", "how long a stop waits for work under way", wholeNumber, stopTimeout)
    .storeFlag()
    .settingFlags()
    .example("serve --upstream https://api.openai.com/v1 --max-tokens 8000")
    .action(async (flags) => (await import("./actions/serve.js")).serve(flags));

  return program;
}

function addThreads(program: FlagsCommand): void {
  const threads = program
    .command("threads")
    .description("list, show, brief, correct, export or delete stored conversations")
    .example("threads list --store support.db");

  function add(usage: string, description: string, example: string): FlagsCommand {
    const command = threads.command(usage).description(description).example(`threads ${example}`).storeFlag();
    return command.action(async () => (await import("./actions/threads.js")).runThreads(command));
  }

  add("list", "list the threads", "list --prefix ticket-")
    .jsonFlag()
    .option("--prefix <text>", "only ids that start with this");
  add("show <id>", "print a thread's messages, summary and facts", "show ticket-4812").jsonFlag();
  add("brief <id>", "brief a person who takes over a thread", 'brief ticket-4812 --focus "the refund"')
    .jsonFlag()
    .option("--focus <text>", "what to give most room to")
    .settingFlags({
      only: [
        "model",
        "maxTokens",
        "maxSummaryTokens",
        "facts",
        "timeZone",
        "onModelError",
        "summaryContextWindow",
        "summaryTimeout",
      ],
    });
  const correction = '--remove PED-48213 --pin "The order is PED-48231."';
  add("correct <id>", "replace a thread's summary, or remove or pin a fact", `correct ticket-4812 ${correction}`)
    .jsonFlag()
    .correctionFlags()
    .settingFlags({ only: ["maxTokens", "maxSummaryTokens", "timeZone"] });
  add("export [ids...]", "print threads, by default all, as JSON Lines", "export ticket-4812 > ticket.jsonl").jsonFlag(
    "the output is always JSON",
  );
  add("delete <ids...>", "delete threads and what later ones carried from them", "delete ticket-4812").jsonFlag();
  add("delete-user <id>", "delete a user's threads and chats", "delete-user customer-4812")
    .jsonFlag()
    .option("--scope <scope>", "the user's scope: for a key of the server, the HASH in its threads' key:HASH/ID");
}

function addBudgets(text: string, known: number[] = []): number[] {
  // "4,000" is refused, not read as two budgets.
  if (!text.split(",").every((one) => /^[1-9]\d{0,14}$/.test(one.trim()))) {
    throw new InvalidArgumentError("Write whole numbers with no thousands separator, such as 1024,4000.");
  }
  return [...new Set([...known, ...text.split(",").map(Number)])];
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Write a port from 0 to 65535.");
  return Number(text);
}
