import { type Bench, LARGE } from "../bench.js";
import { OURS, oursWithRecall } from "../contenders/ours.js";
import { FILES } from "../data.js";
import { atMostTimes, type Figures, table, times } from "../page.js";

const COLUMNS = [
  { file: "airline", budget: LARGE, kinds: ["warm", "cold"] },
  { file: "locomo", budget: LARGE, kinds: ["warm", "cold"] },
  { file: "support", budget: 2000, kinds: ["warm", "cold", "timed"] },
] as const;

export async function cost(bench: Bench): Promise<Figures> {
  const rows: string[][] = [];
  for (const contender of [...OURS, ...bench.peersAt(LARGE)]) {
    const row = [contender.name];
    for (const { file, budget, kinds } of COLUMNS) {
      const plays = budget >= (contender.smallestBudget ?? 0);
      const ratios = plays ? (await bench.play(contender, file, budget)).ratios : undefined;
      row.push(...kinds.map((kind) => times(ratios?.[kind])));
    }
    rows.push(row);
  }
  const head = COLUMNS.flatMap(({ file, budget, kinds }) =>
    kinds.map((kind) => `${FILES[file]}, ${budget}: ${kind === "timed" ? "by its times" : kind}`),
  );
  const { warm } = (await bench.play(oursWithRecall, "locomo", LARGE)).ratios;
  const targets = [atMostTimes(`Warm cost, LoCoMo, ${LARGE}, with recall`, warm, 1.8)];
  return { markdown: table(["", ...head], rows), targets };
}
