import { type Cache, cachesOf } from "./cost.js";
import type { Budget } from "./figures.js";
import { roundRatio } from "./format.js";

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
