// How each call went, for the summary model and the facts. Its result or its denial may come turns later.
import { type Call, type Exchange, groupExchanges, type Pairing, pairCalls } from "./exchanges.js";
import type { Part } from "./formats/format.js";
import type { Item } from "./item.js";

export interface Paired {
  /** With a result for each call that a person denied. It is for reading, and is never sent. */
  exchange: Exchange;
  /** Absent where no tool is used. */
  pairing: Pairing | undefined;
}

/** The exchanges of `items`, in order. `earlier` holds the calls before them that they answer. */
export function* pairExchanges(items: readonly Item[], earlier: readonly Item[]): Generator<Paired> {
  const calls = new Map<string, Call>();
  noteCalls(earlier, calls);
  for (const given of groupExchanges(items)) {
    noteCalls(given, calls);
    const exchange = given.map((item) => withDenials(item, given, calls));
    const usesTools = exchange.some(({ entry }) => entry.parts.some(({ type }) => /^(call|result)$/.test(type)));
    yield { exchange, pairing: usesTools ? pairCalls(exchange, calls) : undefined };
  }
}

/** Notes each call under its own id, and under that of a request to approve it. */
function noteCalls(items: readonly Item[], calls: Map<string, Call>): void {
  for (const { entry } of items) {
    for (const part of entry.parts) if (part.type === "call" && part.id) calls.set(part.id, part);
    for (const { id, callId, name, text } of entry.approvals ?? []) {
      calls.set(id, calls.get(callId) ?? { type: "call", id, name: name || "tool", text });
    }
  }
}

function withDenials(item: Item, exchange: Exchange, calls: Map<string, Call>): Item {
  const { entry } = item;
  if (!entry.denies) return item;
  const results = exchange.flatMap((other) => other.entry.parts.filter((part) => part.type === "result"));
  const denials = entry.denies
    .map((approval) => calls.get(approval)?.id ?? approval)
    .filter((id) => !results.some((result) => result.id === id))
    .map((id): Part => ({ type: "result", id, status: "denied", text: "" }));
  return { ...item, entry: { ...entry, parts: [...entry.parts, ...denials] } };
}
