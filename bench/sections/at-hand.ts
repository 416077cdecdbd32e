import { type Bench, LARGE, SMALL } from "../bench.js";
import { drawChart, type Panel } from "../chart.js";
import { OURS, oursAtDefaults, oursWithRecall } from "../contenders/ours.js";
import { FILES } from "../data.js";
import { atLeast, type Figures, percent, type Target, table } from "../page.js";

const COLUMNS = [
  { file: "airline", budget: SMALL, goal: 98 },
  { file: "airline", budget: LARGE, goal: undefined },
  { file: "locomo", budget: SMALL, goal: 72 },
  { file: "locomo", budget: LARGE, goal: 85 },
  { file: "crosswoz", budget: SMALL, goal: 92 },
] as const;

export async function atHand(bench: Bench): Promise<Figures> {
  const contenders = [...OURS, ...bench.peersAt(LARGE)];
  const rows = contenders.map(({ name }) => [name]);
  const head = [""];
  const panels: Panel[] = [];
  const targets: Target[] = [];

  for (const { file, budget, goal } of COLUMNS) {
    const [kind, judged] = file === "airline" ? ["Values", oursAtDefaults] : ["Evidence", oursWithRecall];
    const where = `${FILES[file]}, ${budget}`;
    const bars: Panel["bars"] = [];
    for (const [row, contender] of contenders.entries()) {
      const bar = { label: contender.name, ours: OURS.includes(contender) };
      if (budget < (contender.smallestBudget ?? 0)) {
        rows[row]?.push("–");
        bars.push(bar);
        continue;
      }
      const { values, over } = await bench.play(contender, file, budget);
      const share = file === "airline" ? values : await bench.evidence(contender, file, budget);
      const overBudget = over.percent > 10;
      rows[row]?.push(`${percent(share)}${overBudget ? "\\*" : ""}`);
      bars.push({ ...bar, percent: share.percent, overBudget });
      if (contender !== judged) continue;
      head.push(`${kind}: ${where} (n = ${share.total})`);
      const name = `${kind} at hand, ${where}${judged === oursWithRecall ? ", with recall" : ""}`;
      if (goal) targets.push(atLeast(name, share, goal));
    }
    if (goal) panels.push({ title: `${kind} at hand`, subtitle: `${where} tokens`, bars });
  }

  const note = "\\* Went over the budget on more than one call in ten.";
  return { markdown: `${table(head, rows)}\n\n${note}`, targets, chart: drawChart(panels) };
}
