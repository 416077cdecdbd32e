import { type Bench, SMALL } from "../bench.js";
import { oursAtDefaults } from "../contenders/ours.js";
import { type Chat, withoutSystem } from "../data.js";
import { changingFiller } from "../filler.js";
import { textOf } from "../measures.js";
import { atLeast, type Figures, type Target, table, withCount } from "../page.js";
import { type Replayed, replay } from "../replay.js";
import { Share } from "../share.js";

const AIRLINE_GOALS = [
  { budget: SMALL, keepsSystem: false, rows: 75, calls: 25 },
  { budget: 2048, keepsSystem: false, values: 99, rows: 95, rule: 90 },
  { budget: 2048, keepsSystem: true, values: 99, rows: 95, rule: 90 },
];

/** Model-written. None has a digit or a name, which would have it kept as a value. */
const RULES = [
  "Please never phone me, because I can only answer in writing.",
  "Whatever we change, do not put me in a seat by the emergency exit.",
  "Always tell me the total before you charge anything.",
  "My wife must not hear about this trip, so send nothing to our home.",
  "I use a wheelchair and need help at every gate.",
];

const play = (chats: Chat[], budget: number): Promise<Replayed> =>
  replay(oursAtDefaults, chats, { budget, model: changingFiller() });
const ruleAt = (index: number): string => RULES[index % RULES.length] as string;

async function measureRule(chats: Chat[], budget: number): Promise<Share> {
  const ruled = chats.map(({ id, messages }, index) => {
    const first = messages.find(({ role }) => role === "user");
    const content = `${first?.content} ${ruleAt(index)}`;
    return { id, messages: messages.map((one) => (one === first ? { ...one, content } : one)) };
  });
  const kept = new Share();
  for (const [index, { input, summarized }] of (await play(ruled, budget)).ends.entries())
    if (summarized) kept.add(textOf(input).includes(ruleAt(index)));
  return kept;
}

export async function record(bench: Bench): Promise<Figures> {
  const targets: Target[] = [];
  const airlineRows: string[][] = [];
  for (const { budget, keepsSystem, ...goals } of AIRLINE_GOALS) {
    const chats = keepsSystem ? bench.data.airline : bench.data.airline.map(withoutSystem);
    const { values, rows, calls } = await play(chats, budget);
    const rule = await measureRule(chats, budget);
    const where = `Airline, ${budget}${keepsSystem ? " with its system prompt" : ""}`;
    const callRate = calls.percent.toFixed(1);
    airlineRows.push([where, ...[values, rows, rule].map(withCount), callRate]);
    if (goals.values) targets.push(atLeast(`Values at hand, ${where}`, values, goals.values));
    targets.push(atLeast(`Rows at hand, ${where}`, rows, goals.rows));
    if (goals.rule) targets.push(atLeast(`Standing rule, ${where}`, rule, goals.rule));
    if (goals.calls) {
      const met = calls.percent <= goals.calls;
      targets.push({
        measure: `Summary calls per 100, ${where}`,
        target: `at most ${goals.calls}`,
        result: callRate,
        met,
      });
    }
  }

  const head = ["", "Values at hand", "Rows at hand", "Standing rule", "Summary calls per 100"];
  return { markdown: table(head, airlineRows), targets };
}
