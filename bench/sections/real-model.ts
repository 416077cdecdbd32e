import { type Answerer, askQuestions, judgeSupport } from "../afterwards.js";
import { type Bench, SMALL } from "../bench.js";
import { asText, cachedModel } from "../cached-model.js";
import { answerText, type Contender, SUMMARY_TOKENS, type SummaryModel } from "../contenders/contender.js";
import { langChainTuned } from "../contenders/langchain.js";
import { langmemTuned } from "../contenders/langmem.js";
import { ours } from "../contenders/ours.js";
import { plainWindow } from "../contenders/window.js";
import { FILES } from "../data.js";
import { FILLER } from "../filler.js";
import { count, matches, textOf, wilson } from "../measures.js";
import { type Figures, percent, table, whole } from "../page.js";
import { resolveModel } from "../product.js";
import { replay } from "../replay.js";
import { type Case, drawSample, SAMPLED, type SampleOptions } from "../sample.js";
import { pooled, type Share } from "../share.js";

export interface RealOptions extends SampleOptions {
  model?: string;
  minutes: number;
  estimate?: true;
}

const ANSWER_TOKENS = 24;
const COLUMNS = [
  ["Said at hand", "said", "support"],
  ["Half-truths", "halfTruths", "support"],
  ["Right answers", "answers", "locomo"],
  ["Right answers", "answers", "crosswoz"],
  ["Evidence", "evidence", "locomo"],
  ["Evidence", "evidence", "crosswoz"],
  ["Values", "values", "airline"],
] as const;

/** Every contender's input is put the same way, as a transcript, whatever roles it uses. */
function answerer(model: SummaryModel): Answerer {
  return async (input, { question, answer }) => {
    const lines = input.map(asText).map(({ role, content }) => `${role}: ${content}`);
    const content = `${lines.join("\n")}\n\nFrom the text above, answer in a few words: ${question}`;
    return matches(answerText(await model([{ role: "user", content }], ANSWER_TOKENS)), answer);
  };
}

type Score = Partial<Record<(typeof COLUMNS)[number][1], Share>>;

async function score(contender: Contender, { file, chat }: Case, model: SummaryModel): Promise<Score> {
  const { values, ends } = await replay(contender, [chat], { budget: SMALL, model });
  return file === "support" ? judgeSupport(ends) : { values, ...(await askQuestions(ends, answerer(model))) };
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
  for (const contender of contenders) await score(contender, { file, chat }, model);
  return [`${FILES[file]} ${chat.id}`, ...[chat.questions?.length ?? 0, ...Object.values(cost)].map(String)];
}

/** It treats questions as independent, which those of one chat are not, so the true range is wider. */
function withInterval(share: Share): string {
  const [low, high] = wilson(share.hits, share.total).map((bound) => whole(100 * bound));
  return `${share.hits} of ${share.total} (${low} to ${high}%)`;
}

export async function realModel(bench: Bench, options: RealOptions): Promise<Figures> {
  const sample = drawSample(bench.data, options);
  const others = [langmemTuned, langChainTuned, plainWindow].filter((peer) => bench.peersAt(SMALL).includes(peer));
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
  const finished: { file: Case["file"]; scores: Score[] }[] = [];
  for (const one of sample) {
    const scores: Score[] = [];
    for (const contender of contenders) {
      if (failure) break;
      console.error(`${whole(process.uptime())} s: ${FILES[one.file]} ${one.chat.id}, ${contender.name}`);
      scores.push(await score(contender, one, model));
    }
    // Only a chat that all have finished counts.
    if (failure) break;
    finished.push({ file: one.file, scores });
  }
  if (failure && !signal.aborted) throw failure;
  if (finished.length === 0)
    throw new Error("No chat was finished in time. Run it again to go on, or raise --minutes.");

  const columns = COLUMNS.filter(([, , file]) => finished.some((one) => one.file === file));
  const rows = contenders.map(({ name }, row) => [
    name,
    ...columns.map(([, measure, file]) => {
      const shares = finished.flatMap((one) => (one.file === file && one.scores[row]?.[measure]) || []);
      return (measure === "evidence" ? percent : withInterval)(pooled(shares));
    }),
  ]);
  const sizes = SAMPLED.map((file) => `--${file} ${finished.filter((one) => one.file === file).length}`);
  const flags = `--slice ${options.slice} --questions ${options.questions} --seed ${options.seed}`;
  const figures = table(["", ...columns.map(([title, , file]) => `${title}: ${FILES[file]}`)], rows);
  return { markdown: `Model: ${label}. Sample: \`${sizes.join(" ")} ${flags}\`\n\n${figures}`, targets: [] };
}
