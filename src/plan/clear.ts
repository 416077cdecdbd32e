import { clearItems } from "../messages/cleared.js";
import { groupExchanges } from "../messages/exchanges.js";
import { type Item, tokensOf } from "../messages/item.js";
import type { PlanContext } from "./context.js";
import { recordTokens } from "./view.js";
import type { Candidate } from "./window.js";

/** What is cleared must stay readable, so a history that is replaced is never cleared. */
export function canClear({ settings, conversation }: Pick<PlanContext, "settings" | "conversation">): boolean {
  return settings.preset === "agent" && settings.outputMessagesKey !== "messages" && !conversation.replaced;
}

export interface Clearing {
  /** The first message that stays as it is. */
  before: number;
  /** Whether it would change anything. */
  gains: boolean;
  /** What the record and the messages before it would then take, as a share of the room. */
  share: number;
}

/** The next batch: all but the newest `keep` tokens. The last calls and their results always stay, since they may be unread. */
export function nextClearing({ tail, view }: Candidate, context: PlanContext): Clearing | undefined {
  if (!canClear(context)) return undefined;
  const { budget, counter } = context;
  const exchanges = groupExchanges(tail);
  let first = Math.max(
    0,
    exchanges.findLastIndex(([head]) => head?.entry.role === "assistant"),
  );
  for (let kept = tokensOf(exchanges.slice(first).flat()); first > 0; first--) {
    kept += tokensOf(exchanges[first - 1] ?? []);
    if (kept > budget.keep) break;
  }
  const before = (exchanges[first]?.[0] as Item | undefined)?.position ?? 0;
  const now = exchanges.slice(0, first).flat();
  const old = clearItems(now, before, counter);
  return {
    before,
    gains: tokensOf(old) < tokensOf(now),
    share: (tokensOf(old) + (view ? recordTokens(view, context) : 0)) / budget.room,
  };
}
