// The calls that steer a run, such as reading its rules or writing its plan. They are neither cleared nor cut away.
import { argumentsOf, keyOf } from "../messages/cleared.js";
import { type Call, type Exchange, groupExchanges, pairCalls } from "../messages/exchanges.js";
import type { Item } from "../messages/item.js";
import { neededIds } from "../messages/references.js";
import { userWords } from "../messages/user-words.js";
import type { Settings } from "../state/settings.js";
import type { PlanContext } from "./budget.js";
import { presetOf } from "./presets.js";
import { STEERING } from "./shares.js";

type Context = Pick<PlanContext, "settings" | "conversation" | "budget" | "counter">;

/** A call with its result. Others may have been made beside it, in the same exchange. */
export interface Answered {
  call: Call;
  exchange: Exchange;
  /** Of the call and its results, by `keyOf`. */
  keys: string[];
  tokens: number;
}

/** What is cleared must stay readable, so a history that is replaced is never cleared. */
export function canClear({ settings, conversation }: Pick<Context, "conversation"> & { settings: Settings }): boolean {
  return presetOf(settings).clears && settings.outputMessagesKey !== "messages" && !conversation.replaced;
}

/** Whether it calls one of the tools that `keepTools` names. */
export function isKept(exchange: Exchange, { settings }: Pick<Context, "settings">): boolean {
  return exchange.some(({ entry }) =>
    entry.parts.some((part) => part.type === "call" && settings.keepTools.includes(part.name)),
  );
}

/**
 * The newest call of each tool in `keepTools`. In a run, also the small ones by their place: the newest of each tool, and
 * what was read as the run opened. With `isUnread`, also the very first readings whatever their size, since one may be the rules.
 */
export function steeringCalls(items: Item[], context: Context, { isUnread = false } = {}): Answered[] {
  const { settings, budget } = context;
  if (settings.keepTools.length === 0 && !canClear(context)) return [];
  const calls = groupExchanges(items.filter(({ entry }) => entry.role !== "system"))
    .filter(standsAlone)
    .flatMap((exchange) => answeredIn(exchange, context));
  const newest = [...new Map(calls.map((one) => [one.call.name, one])).values()];
  const kept = new Set(newest.filter(({ call }) => settings.keepTools.includes(call.name)));
  if (!canClear(context)) return [...kept];

  const opening = calls.filter((one, at) => opensRun(one, context) && !isOutdated(one, calls.slice(at + 1)));
  const weightOf = ({ tokens, exchange }: Answered): number => tokens * ((exchange[0]?.position ?? 0) + 1);
  const first = opening.filter(({ exchange }) => isUnread && (exchange[0]?.position ?? 0) < STEERING.firstMessages);
  opening.sort((a, b) => weightOf(a) - weightOf(b));
  newest.sort((a, b) => a.tokens - b.tokens);
  for (const [kind, group] of Object.entries({ opening, newest, first })) {
    let left = budget.room * STEERING[kind as keyof typeof STEERING];
    for (const one of group) {
      if (kept.has(one) || one.tokens > left || one.exchange.some(userWords)) continue;
      kept.add(one);
      left -= one.tokens;
    }
  }
  return [...kept];
}

function answeredIn(exchange: Exchange, { counter }: Context): Answered[] {
  const { calls } = pairCalls(exchange);
  const found = new Map<Call, Answered>();
  for (const item of exchange) {
    for (const part of item.entry.parts) {
      const call = part.type === "call" ? part : calls.get(part);
      if (!call) continue;
      const { keys = [], tokens = 0 } = found.get(call) ?? {};
      found.set(call, { call, exchange, keys: [...keys, keyOf(item, part)], tokens: tokens + counter.part(part) });
    }
  }
  return [...found.values()];
}

/** Far more came back than was sent. A first plan is no such reading, and is outdated by the next. */
function opensRun({ call, exchange, tokens }: Answered, { counter }: Context): boolean {
  return (exchange[0]?.position ?? 0) < STEERING.openingMessages && tokens > 4 * counter.part(call);
}

/** Later calls have been about all that it was about, as an edit of the file that it read is. */
function isOutdated({ call }: Answered, later: Answered[]): boolean {
  const texts = (argumentsOf(call) ?? []).flatMap(([, value]) =>
    typeof value === "string" ? JSON.stringify(value) : [],
  );
  if (texts.length === 0) return later.some((one) => one.call.name === call.name);
  return texts.every((text) => later.some((one) => one.call.text.includes(text)));
}

/** Calls with their results, which are valid wherever they stand. */
function standsAlone(exchange: Exchange): boolean {
  if (exchange[0]?.entry.role !== "assistant" || exchange.at(-1)?.entry.role !== "tool") return false;
  return pairCalls(exchange).unanswered.size === 0 && neededIds(exchange, { byPlace: true }).length === 0;
}
