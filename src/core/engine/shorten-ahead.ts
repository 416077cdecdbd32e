import { runGently } from "../base/steps.js";
import { LARGE_TEXT } from "../base/text-memo.js";
import { scanMessagesAhead } from "../facts/scan.js";
import { groupExchanges } from "../messages/exchanges.js";
import { charactersOf, type Item, tokensOf } from "../messages/item.js";
import type { PlanContext } from "../plan/budget.js";
import { leastTokens, shorteningOversize } from "../plan/squeeze.js";

/** The planner cannot wait. So the long work that it is about to ask for is done here, in steps, and remembered. */
export async function shortenAhead(tail: Item[], { budget, counter, settings }: PlanContext): Promise<void> {
  if (tokensOf(tail) <= budget.room) return;
  await scanMessagesAhead(tail, [], counter.memo);
  if (settings.onOversize === "throw" || leastTokens(tail, budget) > budget.room) return;
  const oversize = groupExchanges(tail).filter((exchange) => tokensOf(exchange) > budget.room);
  const characters = oversize.flat().reduce((sum, { entry }) => sum + charactersOf(entry), 0);
  if (characters >= LARGE_TEXT) await runGently(shorteningOversize(tail, budget, counter));
}
