import { type Bench, SMALL } from "../bench.js";
import { asText, cachedModel } from "../cached-model.js";
import { answerText, type Contender, SUMMARY_TOKENS, type SummaryModel } from "../contenders/contender.js";
import { langChainTuned } from "../contenders/langchain.js";
import { langmemTuned } from "../contenders/langmem.js";
import { ours } from "../contenders/ours.js";
import { plainWindow } from "../contenders/window.js";
import { FILES, type File, type Message, type Question } from "../data.js";
import { FILLER } from "../filler.js";
import { count, matches, textOf, wilson } from "../measures.js";
import { type Figures, percent, table, whole } from "../page.js";
import { resolveModel } from "../product.js";
import { newTally, replay, type Share, type Tally } from "../replay.js";
import { type Case, drawSample, type SampleOptions } from "../sample.js";

export interface RealOptions extends SampleOptions {
  model?: string;
  minutes: number;
  estimate?: true;
}

const ANSWER_TOKENS = 24;
const COLUMNS = [
  ["Right answers", "answers", "locomo"],
  ["Right answers", "answers", "crosswoz"],
  ["Evidence", "evidence", "locomo"],
  ["Evidence", "evidence", "crosswoz"],
  ["Values", "values", "airline"],
] as const;

/** Every contender's input is put the same way, as a transcript, whatever roles it uses. */
function answerer(model: SummaryModel): (input: Message[], question: Question) => Promise<boolean> {
  return async (input, { question, answer }) => {
    const lines = input.map(asText).map(({ role, content }) => `${role}: ${content}`);
    const content = `${lines.join("\n")}\n\nFrom the text above, answer in a few words: ${question}`;
    return matches(answerText(await model([{ role: "user", content }], ANSWER_TOKENS)), answer);
  };
}

/** Replays a case with filler, counting each distinct prompt less the prefix that it shares with the one before. */
async function estimate({ file, chat }: Case, contenders: Contender[]): Promise<string[]> {
  const seen = new Set<string>();
  const cost = { summaries: 0, answers: 0, read: 0, written: 0 };
  let previous = "";
  const model: SummaryModel = async (prompt, most = SUMMARY_TOKENS) => {
    const text = textOf(prompt);
    if (seen.has(text)) return FILLER;
    let shared = 0;
    while (shared < text.length && text[shared] === previous[shared]) shared++;
    cost[most === ANSWER_TOKENS ? "answers" : "summaries"]++;
    cost.read += count(text.slice(shared));
    cost.written += Math.min(most, count(FILLER));
    seen.add(text);
    previous = text;
    return FILLER;
  };
  for (const one of contenders)
    await replay(one, [chat], { budget: SMALL, model, thorough: true, answer: answerer(model) });
  return [`${FILES[file]} ${chat.id}`, ...[chat.questions?.length ?? 0, ...Object.values(cost)].map(String)];
}

function withInterval(share: Share): string {
  const [low, high] = wilson(share.hits, share.total).map((bound) => whole(100 * bound));
  return `${share.hits} of ${share.total} (${low} to ${high}%)`;
}

export async function realModel({ data, peers }: Bench, options: RealOptions): Promise<Figures> {
  const sample = drawSample(data, options);
  const others = [langmemTuned, langChainTuned, plainWindow].filter((peer) => peers.includes(peer));
  const lineUp = (summaryContextWindow?: number): Contender[] => {
    const slow = { summaryTimeout: 3_600_000, summaryContextWindow };
    return [ours("", slow), ours("recall", { ...slow, recall: "auto" }), ...others];
  };
  const costs: string[][] = [];
  for (const one of sample) costs.push(await estimate(one, lineUp()));
  const totals = [1, 2, 3, 4, 5].map((column) => whole(costs.reduce((all, row) => all + Number(row[column]), 0)));
  const head = ["Estimate", "Questions", "Summaries", "Answers", "o200k tokens read", "Written, if none ends early"];
  const cost = table(head, [...costs, ["All", ...totals]]);
  if (options.estimate) return { markdown: cost, targets: [] };
  console.error(cost);

  const { model: real, label, contextWindow } = await resolveModel(options.model, { log: console.error });
  if (real === "extractive") throw new Error("extractive cannot answer questions. Set --model to a language model.");
  const signal = AbortSignal.timeout(Math.round(options.minutes * 60_000));
  const cached = cachedModel(real, label, signal);
  // Contenders swallow a model's errors, and a row that had one would say nothing of the model's summaries.
  let failure: unknown;
  const model: SummaryModel = (prompt, most) =>
    cached(prompt, most).catch((error: unknown) => {
      failure ??= error;
      return "";
    });

  const contenders = lineUp(contextWindow);
  const finished: Case[] = [];
  const tallies = new Map<string, Tally>();
  const run = (contender: Contender, { chat }: Case, tally?: Tally): Promise<Tally> =>
    replay(contender, [chat], { budget: SMALL, model, thorough: true, answer: answerer(model), tally });
  const tallyOf = ({ name }: Contender, file: File): Tally =>
    tallies.get(name + file) ?? (tallies.set(name + file, newTally()).get(name + file) as Tally);
  for (const one of sample) {
    for (const contender of contenders) {
      if (failure) break;
      console.error(`${whole(process.uptime())} s: ${FILES[one.file]} ${one.chat.id}, ${contender.name}`);
      await run(contender, one);
    }
    if (failure) break;
    // Only a chat that all have finished counts. This second pass is served from the cache.
    for (const contender of contenders) await run(contender, one, tallyOf(contender, one.file));
    finished.push(one);
  }
  if (failure && !signal.aborted) throw failure;
  if (finished.length === 0)
    throw new Error("No chat was finished in time. Run it again to go on, or raise --minutes.");

  const columns = COLUMNS.filter(([, , file]) => finished.some((one) => one.file === file));
  const rows = contenders.map((contender) => [
    contender.name,
    ...columns.map(([, measure, file]) =>
      (measure === "evidence" ? percent : withInterval)(tallyOf(contender, file)[measure]),
    ),
  ]);
  const sizes = Object.keys(FILES).map((file) => `--${file} ${finished.filter((one) => one.file === file).length}`);
  const flags = `--slice ${options.slice} --questions ${options.questions} --seed ${options.seed}`;
  const figures = table(["", ...columns.map(([title, , file]) => `${title}: ${FILES[file]}`)], rows);
  return { markdown: `Model: ${label}. Sample: \`${sizes.join(" ")} ${flags}\`\n\n${figures}`, targets: [] };
}
