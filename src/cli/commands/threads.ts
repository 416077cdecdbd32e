import type { Command } from "commander";
import { addCorrectionFlags } from "../common/correction.js";
import { addExample, addJsonFlag, addSettingFlags, addStoreFlag } from "../common/flags.js";

const load = (): Promise<typeof import("../actions/threads.js")> => import("../actions/threads.js");

export function threadsCommand(program: Command): void {
  const threads = program
    .command("threads")
    .description("list, show, brief, correct, export or delete stored conversations");
  addExample(threads, "threads list --store support.db");
  const add = (usage: string, description: string, example: string): Command =>
    addExample(addStoreFlag(threads.command(usage)).description(description), `threads ${example}`);

  addJsonFlag(add("list", "list the threads", "list --prefix ticket-"))
    .option("--prefix <text>", "only ids that start with this")
    .action(async (flags) => (await load()).listThreads(flags));
  addJsonFlag(add("show <id>", "print a thread's messages, summary and facts", "show ticket-4812")).action(
    async (id, flags) => (await load()).showThread(id, flags),
  );
  const brief = add("brief <id>", "brief a person who takes over a thread", 'brief ticket-4812 --focus "the refund"');
  addJsonFlag(brief).option("--focus <text>", "what to give most room to");
  addSettingFlags(brief, {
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
  brief.action(async (id, flags) => (await load()).briefThread(id, flags));
  const correct = add(
    "correct <id>",
    "replace a thread's summary, or remove or pin a fact",
    'correct ticket-4812 --remove PED-48213 --pin "The order is PED-48231."',
  );
  addSettingFlags(addCorrectionFlags(addJsonFlag(correct)), { only: ["maxTokens", "maxSummaryTokens", "timeZone"] });
  correct.action(async (id, flags) => (await load()).correctThread(id, flags));
  addJsonFlag(
    add("export [ids...]", "print threads, by default all, as JSON Lines", "export ticket-4812 > ticket.jsonl"),
    "the output is always JSON",
  ).action(async (ids, flags) => (await load()).exportThreads(ids, flags));
  addJsonFlag(
    add("delete <ids...>", "delete threads and what later ones carried from them", "delete ticket-4812"),
  ).action(async (ids, flags) => (await load()).deleteThreads(ids, flags));
  addJsonFlag(add("delete-user <id>", "delete a user's threads and chats", "delete-user customer-4812"))
    .option("--scope <scope>", "the user's scope: for a key of the server, the HASH in its threads' key:HASH/ID")
    .action(async (id, flags) => (await load()).deleteUser(id, flags));
}
