import { groupBy } from "../base/group-by.js";
import type { Part } from "./formats/format.js";
import type { Item } from "./item.js";

/** What cannot be split: a message, or an assistant turn with its reasoning, calls, approvals and results. */
export type Exchange = Item[];

export function groupExchanges(items: readonly Item[]): Exchange[] {
  const exchanges: Exchange[] = [];
  let pieced = false;
  for (const item of items) {
    const { role, fragment = false } = item.entry;
    const open = exchanges.at(-1);
    const sameTurn: boolean = role === "assistant" && open?.at(-1)?.entry.role === "assistant" && (fragment || pieced);
    // Going by order rather than ids, this holds when ids repeat or are absent. A system note never opens the window.
    if (open && (role === "tool" || role === "system" || sameTurn)) open.push(item);
    else exchanges.push([item]);
    pieced = fragment || (sameTurn && pieced);
  }
  return exchanges;
}

export interface Pairing {
  /** The call that each result answers. */
  calls: Map<Part, Call>;
  /** The results whose call is in an earlier exchange. */
  late: Set<Part>;
  unanswered: Set<Part>;
  /** The place of each call, from 1, among several to the same tool. */
  numbers: Map<Part, number>;
}

export type Call = Part & { type: "call" };

/** Pairs the results of an exchange by id, with its own calls or else with `earlier` ones, and the rest by position. */
export function pairCalls(exchange: Exchange, earlier?: ReadonlyMap<string, Call>): Pairing {
  const parts = exchange.flatMap(({ entry }) => entry.parts);
  const unanswered = new Set(parts.filter((part) => part.type === "call"));
  const byId: Map<string | undefined, Call[]> = groupBy([...unanswered], ({ id }) => id);
  const numbers = numberRepeatedCalls([...unanswered]);
  const calls: Pairing["calls"] = new Map();
  const pair = (result: Part, call: Call | undefined): void => {
    if (!call) return;
    unanswered.delete(call);
    calls.set(result, call);
  };

  const late = new Set<Part>();
  const results = parts.filter((part) => part.type === "result");
  for (const result of results) {
    const same = result.id === undefined ? undefined : byId.get(result.id);
    // The last call with an id takes any further results, as one that reports its progress gives.
    if (same) pair(result, same.length > 1 ? same.shift() : same[0]);
    else if (result.id && earlier?.has(result.id)) {
      pair(result, earlier.get(result.id));
      late.add(result);
    }
  }
  for (const result of results) {
    if (calls.has(result)) continue;
    // Gemini may give no ids, and names the function instead.
    const named = result.name ? [...unanswered].find(({ name }) => name === result.name) : undefined;
    pair(result, named ?? unanswered.values().next().value);
  }
  return { calls, late, unanswered, numbers };
}

function numberRepeatedCalls(calls: Call[]): Map<Part, number> {
  const byName = groupBy(calls, ({ name }) => name);
  const repeated = [...byName.values()].filter((same) => same.length > 1);
  return new Map(repeated.flatMap((same) => same.map((call, at) => [call, at + 1] as const)));
}

/** Providers want a user turn first, after any system messages. */
export function opensWithUser(items: readonly Item[]): boolean {
  return items.find(({ entry }) => entry.role !== "system")?.entry.role === "user";
}

export function isRequest(item: Item): boolean {
  return item.entry.role === "user";
}
