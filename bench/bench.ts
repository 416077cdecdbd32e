import { createHash } from "node:crypto";
import { askQuestions, judgeCoding, judgeSupport } from "./afterwards.js";
import type { Contender, SummaryModel } from "./contenders/contender.js";
import { langChain, langChainTuned } from "./contenders/langchain.js";
import { langmem, langmemTuned } from "./contenders/langmem.js";
import { mastraTuned } from "./contenders/mastra.js";
import { plainWindow } from "./contenders/window.js";
import { type Data, FILES, type File, loadData, withoutSystem } from "./data.js";
import { changingFiller, FILLER } from "./filler.js";
import { keepFigures, keptFigures } from "./kept.js";
import { type Replayed, replay, type Tally } from "./replay.js";
import type { Share } from "./share.js";

export const SMALL = 1024;
export const LARGE = 4000;
export const writeFiller: SummaryModel = async () => FILLER;

const PEERS = [langmem, langmemTuned, langChain, langChainTuned, mastraTuned, plainWindow];

/** Logs how long a piece of work took. */
export async function logged<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
  const started = performance.now();
  const value = await work();
  console.error(`${name} (${((performance.now() - started) / 1000).toFixed(1)} s)`);
  return value;
}

export interface BenchOptions {
  /** `"keep"` takes their figures from the last run, where it has them for the same data. */
  peers: "run" | "keep" | "none";
  /** Whether the peers' figures are kept for a later run. */
  write: boolean;
}

type Measured = Tally & Pick<Replayed["bill"], "ratios" | "summaryInput">;
type Replay = [contender: Contender, file: File, budget: number];

/** What the sections of one run share. Each file is replayed with filler, once for each contender and budget. */
export class Bench {
  readonly folder: string;
  readonly data: Data;
  readonly #options: BenchOptions;
  readonly #played = new Map<string, Replayed>();

  constructor(folder: string, options: BenchOptions) {
    this.folder = folder;
    this.data = loadData(folder);
    this.#options = options;
  }

  peersAt(budget: number): Contender[] {
    return this.#options.peers === "none" ? [] : PEERS.filter(({ smallestBudget = 0 }) => budget >= smallestBudget);
  }

  /** The airline system prompt alone is larger than the small budget. */
  chats(file: File, budget: number): Data[File] {
    return budget === SMALL ? this.data[file].map(withoutSystem) : this.data[file];
  }

  play(...which: Replay): Promise<Measured> {
    return this.#measure("replay", which, async ({ bill: { ratios, summaryInput }, ends: _, ...tally }) => ({
      ...tally,
      ratios,
      summaryInput,
    }));
  }

  evidence(...which: Replay): Promise<Share> {
    const ask = async ({ ends }: Replayed) => (await askQuestions(ends)).evidence;
    return this.#measure("evidence", which, (played) => logged(`Questions, ${nameOf(which)}`, () => ask(played)));
  }

  support(contender: Contender, budget: number): ReturnType<typeof judgeSupport> {
    return this.#measure("last message", [contender, "support", budget], ({ ends }) => judgeSupport(ends));
  }

  coding(contender: Contender, budget: number): Promise<ReturnType<typeof judgeCoding>> {
    return this.#measure("last step", [contender, "coding", budget], async ({ ends }) => judgeCoding(ends));
  }

  async #measure<Figures extends object>(
    kind: string,
    which: Replay,
    judge: (played: Replayed) => Promise<Figures>,
  ): Promise<Figures> {
    const [contender, file] = which;
    if (!PEERS.includes(contender)) return judge(await this.#replay(which));
    const data = createHash("sha256").update(JSON.stringify(this.data[file])).digest("hex").slice(0, 8);
    const key = `${nameOf(which)}, ${kind}, data ${data}`;
    const kept = this.#options.peers === "keep" && keptFigures<Figures>(key);
    if (kept) return kept;
    const figures = await judge(await this.#replay(which));
    if (this.#options.write) keepFigures(key, figures);
    return figures;
  }

  async #replay(which: Replay): Promise<Replayed> {
    const [contender, file, budget] = which;
    const name = nameOf(which);
    const options = { budget, model: changingFiller(), thorough: file !== "coding" };
    const played =
      this.#played.get(name) ?? (await logged(name, () => replay(contender, this.chats(file, budget), options)));
    this.#played.set(name, played);
    return played;
  }
}

const nameOf = ([contender, file, budget]: Replay): string => `${FILES[file]} at ${budget}: ${contender.name}`;
