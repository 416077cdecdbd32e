import { addBills, type Cache, cachesOf, type ReplayBill } from "./cost.js";
import { roundRatio } from "./format.js";
import type { Totals } from "./totals.js";

/** Totals as counts, which add up over conversations. */
export type Figures = ReturnType<typeof figuresOf>;

/** One budget, over the conversations that could be played with it. */
export interface Budget extends Figures {
  maxTokens: number;
  conversations: number;
}

export function figuresOf(runs: readonly { totals: Totals; cost: ReplayBill }[]) {
  const played = runs.map(({ totals }) => totals);
  const bills = runs.map(({ cost }) => cost);
  const sum = (pick: (totals: Totals) => number): number => played.reduce((total, one) => total + pick(one), 0);
  return {
    turns: sum(({ turns }) => turns),
    tokensWithout: sum(({ tokensWithout }) => tokensWithout),
    tokensWith: sum(({ tokensWith }) => tokensWith),
    /** The summary model's input and output. */
    tokensSummarizing: sum(({ usage }) => usage.inputTokens + usage.outputTokens),
    tokensSaved: sum(({ tokensSaved }) => tokensSaved),
    largestInput: played.reduce((most, { largestInput }) => Math.max(most, largestInput), 0),
    summaries: sum(({ summaries }) => summaries.length),
    /** Those that failed to come from the summary model, so that picked sentences stood in. */
    standIns: sum(({ summaries }) => summaries.filter(({ source }) => source === "stand-in").length),
    /** The messages that the last turn's summary stands for. */
    messagesSummarized: sum(({ summaries }) => summaries.at(-1)?.summarizedMessages ?? 0),
    messagesCleared: sum(({ messagesCleared }) => messagesCleared),
    /** The turns at which a message was too large, and was sent in part. */
    turnsShortened: sum(({ warnings }) => warnings.find(({ code }) => code === "message_shortened")?.turns ?? 0),
    valuesKept: sum(({ kept }) => kept.length),
    valuesLost: sum(({ lost }) => lost.length),
    cost: { ...addBills(bills), estimated: bills.some(({ estimated }) => estimated) },
  };
}

/** Which budget costs least with one way of caching. */
export interface Verdict {
  cache: Cache;
  maxTokens: number;
  /** Its cost, as a multiple of sending the whole history. */
  ratio: number;
  /** Whether that is a saving. If it is not, no budget that was compared pays. */
  pays: boolean;
}

/**
 * A verdict for each way of caching, among the budgets that changed some input or called the model. One that could not play as many
 * conversations as another is not compared.
 */
export function verdictsOf(budgets: readonly Budget[]): Verdict[] {
  const most = Math.max(1, ...budgets.map(({ conversations }) => conversations));
  const compared = budgets.filter(
    ({ conversations, summaries, tokensSummarizing, tokensWith, tokensWithout }) =>
      conversations === most && (summaries > 0 || tokensSummarizing > 0 || tokensWith !== tokensWithout),
  );
  const [first] = compared;
  if (!first) return [];
  return cachesOf(first.cost.ratio).map((cache) => {
    const ratioOf = ({ cost }: Budget): number => cost.ratio[cache] ?? Infinity;
    const cheapest = compared.reduce((best, one) => (ratioOf(one) < ratioOf(best) ? one : best));
    const ratio = ratioOf(cheapest);
    return { cache, maxTokens: cheapest.maxTokens, ratio, pays: roundRatio(ratio) < 1 };
  });
}
