import type { Contender, SummaryModel } from "./contenders/contender.js";
import { langChain, langChainKeepingHalf, langChainTuned } from "./contenders/langchain.js";
import { langmem, langmemTuned } from "./contenders/langmem.js";
import { plainWindow } from "./contenders/window.js";
import { type Data, FILES, type File, loadData, withoutSystem } from "./data.js";
import { FILLER } from "./filler.js";
import { replay, type Tally } from "./replay.js";

export const SMALL = 1024;
export const LARGE = 4000;
export const writeFiller: SummaryModel = async () => FILLER;

/** What the sections of one run share. */
export class Bench {
  readonly folder: string;
  readonly data: Data;
  readonly peers: Contender[];
  readonly #tallies = new Map<string, Tally>();

  constructor(folder: string, { oursOnly }: { oursOnly: boolean }) {
    this.folder = folder;
    this.data = loadData(folder);
    this.peers = oursOnly ? [] : [langmem, langmemTuned, langChain, langChainKeepingHalf, langChainTuned, plainWindow];
  }

  /** Replays a file once for each contender and budget. Only the fixed filler gets every measure. */
  async tally(contender: Contender, file: File, budget: number, model = writeFiller): Promise<Tally> {
    const key = `${FILES[file]} at ${budget}: ${contender.name}${model === writeFiller ? "" : `, ${model.name}`}`;
    const known = this.#tallies.get(key);
    if (known) return known;
    const started = performance.now();
    // The airline system prompt alone is larger than the small budget.
    const chats = budget === SMALL ? this.data[file].map(withoutSystem) : this.data[file];
    const tally = await replay(contender, chats, { budget, model, thorough: model === writeFiller });
    console.error(`${key} (${((performance.now() - started) / 1000).toFixed(1)} s)`);
    this.#tallies.set(key, tally);
    return tally;
  }
}
