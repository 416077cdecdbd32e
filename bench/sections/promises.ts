import { type Bench, LARGE, logged, SMALL } from "../bench.js";
import { type Contender, SUMMARY_TOKENS, type SummaryModel } from "../contenders/contender.js";
import { OURS, oursAtDefaults } from "../contenders/ours.js";
import { filler } from "../filler.js";
import { sum } from "../measures.js";
import { type Figures, percent, type Target, table, whole } from "../page.js";
import { replay, type Tally } from "../replay.js";
import { pooled, type Share } from "../share.js";

const TOO_MUCH = filler(5 * SUMMARY_TOKENS);
const FAULTS: Record<string, SummaryModel> = {
  "always fails": () => Promise.reject(new Error("The model is down.")),
  "returns nothing": async () => "",
  "writes five times too much": async () => TOO_MUCH,
};
const FILES = ["airline", "locomo", "crosswoz"] as const;
const BROKEN = ["over", "unread", "invalid", "missing"] as const;
const HEAD = ["", "Over budget", "Never read", "Invalid", "Live request missing", "Summary calls per 100"];

const pool = (tallies: Tally[], measure: keyof Tally): Share => pooled(tallies.map((tally) => tally[measure]));

function none(measure: string, tallies: Tally[], measures: readonly (keyof Tally)[]): Target {
  const found = measures.map((name) => pool(tallies, name).hits);
  return { measure, target: "0", result: found.join(", "), met: sum(found) === 0 };
}

async function withFaults(bench: Bench): Promise<Target> {
  const tallies: Tally[] = [];
  for (const [fault, model] of Object.entries(FAULTS)) {
    await logged(`A model that ${fault}`, async () => {
      for (const budget of [SMALL, LARGE])
        for (const file of FILES)
          tallies.push(await replay(oursAtDefaults, bench.chats(file, budget), { budget, model }));
    });
  }
  return none("With a faulty model: over budget, invalid, live request missing", tallies, [
    "over",
    "invalid",
    "missing",
  ]);
}

export async function promises(bench: Bench): Promise<Figures> {
  const blocks: string[] = [];
  const own: Tally[] = [];
  for (const budget of [SMALL, LARGE]) {
    const played = new Map<Contender, Tally[]>();
    for (const contender of [...OURS, ...bench.peersAt(budget)]) {
      const tallies: Tally[] = [];
      for (const file of FILES) tallies.push(await bench.play(contender, file, budget));
      played.set(contender, tallies);
      if (OURS.includes(contender)) own.push(...tallies);
    }
    const rows = [...played].map(([{ name }, tallies]) => [
      name,
      ...BROKEN.map((measure) => percent(pool(tallies, measure))),
      pool(tallies, "calls").percent.toFixed(1),
    ]);
    const calls = pool(played.get(oursAtDefaults) ?? [], "over").total;
    blocks.push(`**At ${budget}** (${whole(calls)} calls)`, table(HEAD, rows));
  }
  const targets = [
    none("Over budget, never read, invalid, live request missing", own, BROKEN),
    await withFaults(bench),
  ];
  return { markdown: blocks.join("\n\n"), targets };
}
