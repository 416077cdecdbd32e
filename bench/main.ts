import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { Bench, logged } from "./bench.js";
import { type Figures, publish, targetTable } from "./page.js";
import { atHand } from "./sections/at-hand.js";
import { coding } from "./sections/coding.js";
import { cost } from "./sections/cost.js";
import { promises } from "./sections/promises.js";
import { type RealOptions, realModel } from "./sections/real-model.js";
import { record } from "./sections/record.js";
import { resent } from "./sections/resent.js";
import { support } from "./sections/support.js";
import { threads } from "./sections/threads.js";
import { waiting } from "./sections/waiting.js";

type Section = (bench: Bench) => Promise<Figures>;

const SECTIONS: Record<string, Section> = {
  promises,
  "at-hand": atHand,
  support,
  record,
  cost,
  coding,
  waiting,
  threads,
  resent,
};

function number(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

const command = new Command("npm run bench --")
  .description("Runs summarizer-node beside its peers, and writes the figures into docs/benchmarks.md.")
  .argument("<folder>", "holds airline.jsonl, locomo.jsonl, crosswoz.jsonl, support.jsonl and coding.jsonl")
  .addOption(new Option("--only <sections...>", "run only these").choices(Object.keys(SECTIONS)).conflicts("model"))
  .option("--ours", "leave out the peers' replays, and only print")
  .option("--keep-peers", "take the peers' replays from their last run, in bench/peers.json")
  .option("--no-write", "only print")
  .optionsGroup("With a real model:")
  .option("--model <spec>", "as in the CLI; it writes every summary and answers the questions")
  .option("--locomo <chats>", "LoCoMo chats to sample", number, 4)
  .option("--crosswoz <chats>", "CrossWOZ chats to sample", number, 1)
  .option("--airline <chats>", "airline chats to sample", number, 2)
  .option("--support <chats>", "support chats to sample, each taken whole", number, 2)
  .option("--slice <tokens>", "the most to take of each chat", number, 1600)
  .option("--questions <count>", "the most to ask of each chat", number, 10)
  .option("--seed <number>", "chooses the chats", number, 1)
  .option("--minutes <minutes>", "stop then, and report the chats that every contender finished", number, 25)
  .option("--estimate", "print the sample's cost in tokens, and stop")
  .parse();
const options = command.opts<RealOptions & { only?: string[]; ours?: true; keepPeers?: true; write: boolean }>();

try {
  // npm runs a script from the package's root, wherever it was called.
  const folder = resolve(process.env.INIT_CWD ?? ".", command.args[0] ?? "");
  const peers = options.ours ? "none" : options.keepPeers ? "keep" : "run";
  const write = options.write && !options.ours && !options.estimate && !options.model;
  const bench = new Bench(folder, { peers, write });
  const chosen: [string, Section][] =
    options.model || options.estimate
      ? [["real-model", () => realModel(bench, options)]]
      : Object.entries(SECTIONS).filter(([name]) => options.only?.includes(name) ?? true);
  const targets: Figures["targets"] = [];
  for (const [name, run] of chosen) {
    const figures = await logged(`Section ${name}`, () => run(bench));
    console.log(`\n## ${name}\n\n${figures.markdown}\n`);
    targets.push(...figures.targets);
    if (write) publish(name, figures, Object.keys(SECTIONS));
  }
  if (targets.length > 0) console.log(targetTable(targets));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
// The Python driver would keep the process alive.
process.stdout.write("", () => process.exit());
