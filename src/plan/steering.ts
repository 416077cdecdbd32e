// The calls that steer a run, such as reading its rules or writing its plan. They are neither cleared nor cut away.
import { subjectOf } from "../messages/cleared.js";
import { type Call, type Exchange, groupExchanges, pairCalls } from "../messages/exchanges.js";
import { charactersOf, type Item, tokensOf } from "../messages/item.js";
import { neededIds } from "../messages/references.js";
import { userWords } from "../messages/user-words.js";
import type { Settings } from "../state/settings.js";
import type { PlanContext } from "./context.js";
import { STEERING } from "./shares.js";

type Context = Pick<PlanContext, "settings" | "conversation" | "budget">;

/** What is cleared must stay readable, so a history that is replaced is never cleared. */
export function canClear({ settings, conversation }: Pick<Context, "conversation"> & { settings: Settings }): boolean {
  return settings.preset === "agent" && settings.outputMessagesKey !== "messages" && !conversation.replaced;
}

export function callsOf(exchange: Exchange): Call[] {
  return exchange.flatMap(({ entry }) => entry.parts.filter((part) => part.type === "call"));
}

/** Whether it calls one of the tools that `keepTools` names. */
export function isKept(exchange: Exchange, { settings }: Pick<Context, "settings">): boolean {
  return callsOf(exchange).some(({ name }) => settings.keepTools.includes(name));
}

/**
 * The newest call of each tool in `keepTools`. In a run, also the small ones by their place: the newest of each tool, and
 * what was read as the run opened, until a later call is about the same thing.
 */
export function steeringCalls(items: Item[], context: Context): Exchange[] {
  const { settings, budget } = context;
  if (settings.keepTools.length === 0 && !canClear(context)) return [];
  const exchanges = groupExchanges(items.filter(({ entry }) => entry.role !== "system")).filter(standsAlone);
  const newestBy = (keyOf: (call: Call) => string): Map<string, Exchange> =>
    new Map(exchanges.flatMap((exchange) => callsOf(exchange).map((call) => [keyOf(call), exchange] as const)));
  const byTool = newestBy(({ name }) => name);
  const kept = new Set(settings.keepTools.flatMap((name) => (byTool.has(name) ? [byTool.get(name) as Exchange] : [])));
  if (!canClear(context)) return [...kept];

  const opening = [...newestBy((call) => subjectOf(call) ?? call.name).values()].filter(
    (exchange) => (exchange[0]?.position ?? 0) < STEERING.opening && isReading(exchange),
  );
  const newest = [...new Set(byTool.values())].sort((a, b) => tokensOf(a) - tokensOf(b));
  const [each, all] = [budget.room * STEERING.each, budget.room * STEERING.all];
  for (const group of [new Set(opening), newest]) {
    let left = all;
    for (const exchange of group) {
      if (kept.has(exchange) || tokensOf(exchange) > Math.min(each, left) || exchange.some(userWords)) continue;
      kept.add(exchange);
      left -= tokensOf(exchange);
    }
  }
  return [...kept];
}

/** Whether far more came back than was sent. A first plan is not one, and is outdated by the next. */
function isReading(exchange: Exchange): boolean {
  const sent = callsOf(exchange).reduce((sum, { text }) => sum + text.length, 0);
  return exchange.some(({ entry }) => entry.role === "tool" && charactersOf(entry) > 3 * sent);
}

/** Calls with their results, which are valid wherever they stand. */
function standsAlone(exchange: Exchange): boolean {
  if (exchange[0]?.entry.role !== "assistant" || exchange.at(-1)?.entry.role !== "tool") return false;
  return pairCalls(exchange).unanswered.size === 0 && neededIds(exchange, { byPlace: true }).length === 0;
}
