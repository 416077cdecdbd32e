import { type Clearing, clearItems, keyOf, linesOf } from "../messages/cleared.js";
import { type Exchange, groupExchanges, pairCalls } from "../messages/exchanges.js";
import { tokensOf } from "../messages/item.js";
import { findPointers, pointedAt } from "../messages/pointers.js";
import type { PlanContext } from "./budget.js";
import { CLEAR_UNTIL, SHORT_PART } from "./shares.js";
import { canClear, steeringCalls } from "./steering.js";
import { recordTokens } from "./view.js";
import type { Candidate } from "./window.js";

export interface Batch {
  clearing: Clearing;
  /** Whether it would change anything. */
  gains: boolean;
  /** What the record and the messages would then take, as a share of the room. Of the newest, only `keep` tokens count. */
  share: number;
}

/** A result or a call's arguments that a line could stand for. */
interface Clearable {
  key: string;
  position: number;
  tokens: number;
  saves: number;
}

/** The next batch: the large and the old first, until there is room for a good many steps. */
export function nextBatch({ tail, view, cleared }: Candidate, context: PlanContext): Batch | undefined {
  if (!canClear(context)) return undefined;
  const { budget, counter, conversation } = context;
  const originals = cleared?.originals ?? tail;
  const before = Math.max(cleared?.clearing.before ?? 0, startOfNewest(groupExchanges(tail), budget.keep));
  const exchanges = groupExchanges(originals);
  const whole = exchanges
    .filter(([head]) => (head?.position ?? 0) < before)
    .flatMap((exchange) => clearableIn(exchange, context))
    .filter(
      ({ key, position }) => position >= (cleared?.clearing.before ?? 0) || cleared?.clearing.spared.includes(key),
    );

  const steering = steeringCalls(originals, context, { isUnread: true }).flatMap(({ keys }) => keys);
  const staying = [...steering, ...pointedAt(findPointers(originals, before), originals)];
  const short = Math.max(SHORT_PART.tokens, budget.room * SHORT_PART.share);
  const weightOf = ({ saves, position }: Clearable): number => saves * (conversation.length - position);
  const ranked = whole
    .filter(({ key, tokens }) => tokens > short && !staying.includes(key))
    .sort((a, b) => weightOf(b) - weightOf(a));

  const record = view ? recordTokens(view, context) : 0;
  let excess = record + tokensOf(tail) - budget.room * CLEAR_UNTIL;
  const spared = new Set(whole.map(({ key }) => key));
  for (const { key, saves } of ranked) {
    if (excess <= 0) break;
    spared.delete(key);
    excess -= saves;
  }

  const clearing = { before, spared: [...spared] };
  const after = clearItems(originals, clearing, counter);
  const newest = tokensOf(after.filter(({ position }) => position >= before));
  const counted = record + tokensOf(after) - Math.max(0, newest - budget.keep);
  return { clearing, gains: tokensOf(after) < tokensOf(tail), share: counted / budget.room };
}

/** Where the newest `keep` tokens start. The last calls and their results are always among them, since they may be unread. */
function startOfNewest(exchanges: Exchange[], keep: number): number {
  let first = Math.max(
    0,
    exchanges.findLastIndex(([head]) => head?.entry.role === "assistant"),
  );
  for (let kept = tokensOf(exchanges.slice(first).flat()); first > 0; first--) {
    kept += tokensOf(exchanges[first - 1] ?? []);
    if (kept > keep) break;
  }
  return exchanges[first]?.[0]?.position ?? 0;
}

function clearableIn(exchange: Exchange, { counter }: PlanContext): Clearable[] {
  const pairing = pairCalls(exchange);
  return exchange.flatMap((item) => {
    const lines = linesOf(item, pairing);
    return item.entry.parts.flatMap((part, at) => {
      const line = lines[at];
      if (!line) return [];
      const tokens = counter.part(part);
      return { key: keyOf(item, part), position: item.position, tokens, saves: tokens - counter.text(line) };
    });
  });
}
