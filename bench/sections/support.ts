import { type Bench, SMALL } from "../bench.js";
import { OURS, oursAtDefaults } from "../contenders/ours.js";
import { atLeast, type Figures, outOf, percent, type Target, table } from "../page.js";

const COLUMNS = [
  { budget: SMALL, goal: 55 },
  { budget: 2000, goal: 80 },
];
const MOST_HALF_TRUTHS = 2;

export async function support(bench: Bench): Promise<Figures> {
  const rows: string[][] = [];
  const targets: Target[] = [];
  for (const contender of [...OURS, ...bench.peersAt(SMALL)]) {
    const row = [contender.name];
    for (const { budget, goal } of COLUMNS) {
      const { over } = await bench.play(contender, "support", budget);
      const { said, halfTruths } = await bench.support(contender, budget);
      row.push(`${percent(said)}${over.percent > 10 ? "\\*" : ""}`, outOf(halfTruths));
      if (contender !== oursAtDefaults) continue;
      targets.push(atLeast(`Said at hand, Support, ${budget}`, said, goal), {
        measure: `Half-truths, Support, ${budget}`,
        target: `at most ${MOST_HALF_TRUTHS}`,
        result: outOf(halfTruths),
        met: halfTruths.hits <= MOST_HALF_TRUTHS,
      });
    }
    rows.push(row);
  }
  const head = COLUMNS.flatMap(({ budget }) => [`Said at hand, ${budget}`, `Half-truths, ${budget}`]);
  const note = "\\* Went over the budget on more than one call in ten.";
  return { markdown: `${table(["", ...head], rows)}\n\n${note}`, targets };
}
