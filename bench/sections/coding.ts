import { editedPaths, judgeCoding } from "../afterwards.js";
import { type Bench, logged } from "../bench.js";
import { oursAsAgent, oursAtDefaults } from "../contenders/ours.js";
import type { Chat, Message } from "../data.js";
import { changingFiller } from "../filler.js";
import { atLeast, atMostTimes, type Figures, outOf, percent, type Target, table, times, whole } from "../page.js";
import { replay } from "../replay.js";
import type { Share } from "../share.js";

const BUDGET = 30_000;

/** The run, and then the same work on other files. The paths of the first half are edited only there. */
function doubled({ id, messages }: Chat): Chat {
  let json = JSON.stringify(messages.filter(({ role }) => role !== "system"));
  const names = new Set(editedPaths(messages).map((path) => path.slice(path.lastIndexOf("/") + 1)));
  for (const name of names) json = json.replaceAll(`/${name}`, `/next-${name}`);
  return { id, messages: [...messages, ...(JSON.parse(json) as Message[])] };
}

export async function coding(bench: Bench): Promise<Figures> {
  const own = [oursAtDefaults, oursAsAgent];
  const plain = await bench.play(oursAtDefaults, "coding", BUDGET);
  const rows: string[][] = [];
  const targets: Target[] = [];
  for (const contender of [...own, ...bench.peersAt(BUDGET)]) {
    const { ratios, summaryInput, over } = await bench.play(contender, "coding", BUDGET);
    const { words, files } = await bench.coding(contender, BUDGET);
    let later: Share | undefined;
    if (own.includes(contender)) {
      const play = () => replay(contender, bench.data.coding.map(doubled), { budget: BUDGET, model: changingFiller() });
      later = judgeCoding((await logged(`Coding, twice as long: ${contender.name}`, play)).ends).files;
    }
    const kept = [words, files, later].map((share) => (share ? outOf(share) : "–"));
    rows.push([contender.name, ...kept, percent(over), whole(summaryInput), times(ratios.warm), times(ratios.cold)]);
    if (contender !== oursAsAgent || !later) continue;

    const where = `Coding, ${whole(BUDGET)}, with the agent preset`;
    targets.push(
      atLeast(`The user's words, ${where}`, words, 90),
      atLeast(`Edited files, ${where}`, files, 100),
      atLeast(`Edited files on a run twice as long, ${where}`, later, 100),
      atMostTimes(`Warm cost against no preset, ${where}`, ratios.warm / plain.ratios.warm, 1.35),
    );
  }
  const kept = ["The user's words", "Edited files", "Edited files, twice as long"];
  return { markdown: table(["", ...kept, "Over budget", "Summary input", "Warm cost", "Cold cost"], rows), targets };
}
