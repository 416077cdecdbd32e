import type { Steps } from "../base/steps.js";
import type { Selection } from "../facts/select.js";
import { clipAtSentence } from "../messages/clip.js";
import type { Counter } from "../messages/counter.js";
import { groupExchanges } from "../messages/exchanges.js";
import { type Item, tokensOf } from "../messages/item.js";
import { shortenItems, shorteningItems } from "../shorten/messages.js";
import type { Budget } from "./budget.js";
import { OVERSIZE_SHARE } from "./shares.js";

export function oversizeTokens({ room }: Budget): number {
  return Math.floor(room * OVERSIZE_SHARE);
}

/** Shortens what could not fit even alone. That depends on nothing else in the window, so the prefix holds still. */
export function* shorteningOversize(items: Item[], budget: Budget, counter: Counter): Steps<Item[]> {
  const short: Item[][] = [];
  for (const exchange of groupExchanges(items)) {
    const fits = tokensOf(exchange) <= budget.room;
    short.push(fits ? exchange : yield* shorteningItems(exchange, oversizeTokens(budget), counter));
  }
  return short.flat();
}

/** A quick lower bound on what `shorteningOversize` leaves, which spares shortening a whole backlog. */
export function leastTokens(items: Item[], budget: Budget): number {
  const sizes = groupExchanges(items).map(tokensOf);
  return sizes.reduce((sum, tokens) => sum + (tokens > budget.room ? oversizeTokens(budget) / 4 : tokens), 0);
}

export interface Squeezed {
  items: Item[];
  summary: string;
  facts: Selection;
}

export interface SqueezeInput {
  /** The live request and the newest exchange: all else has been summarized. */
  items: Item[];
  /** Tells the live request, and what is repeated with it, from the rest. */
  comesFirst(item: Item): boolean;
  summary: string;
  /** Lists the facts that fit in so many tokens, given what else is visible. */
  listFacts(tokens: number, items: Item[], summary: string): Selection;
  /** The facts that are worth shortening a message for. */
  leastFacts: number;
  mostFacts: number;
  /** What the pins among them take. */
  pins: number;
}

/**
 * Shares out a window that is too small for all that must be in it. The live request comes first, then half of the
 * rest for the newest exchange, then pins, then the summary, then other facts. Returns `undefined` when the exchange cannot be made to fit.
 */
export function squeeze(input: SqueezeInput, budget: Budget, counter: Counter): Squeezed | undefined {
  const others = input.items.filter((item) => !input.comesFirst(item));
  const leastOthers = tokensOf(shortenItems(others, 0, counter));
  let request = input.items.filter(input.comesFirst);
  if (tokensOf(request) + leastOthers > budget.room) {
    if (leastOthers > budget.room - oversizeTokens(budget)) return undefined;
    request = shortenItems(request, oversizeTokens(budget), counter);
  }

  const free = budget.room - tokensOf(request);
  const forRecord = free - budget.frame - Math.max(leastOthers, Math.min(tokensOf(others), Math.floor(free / 2)));
  const summary = clipAtSentence(input.summary, Math.max(0, forRecord - input.pins), counter.text);
  const summaryTokens = counter.text(summary);
  const spare = free - budget.frame - summaryTokens - tokensOf(others);
  const forFacts = Math.min(input.mostFacts, forRecord - summaryTokens, Math.max(input.leastFacts, input.pins, spare));
  const recordOf = (facts: Selection): number =>
    summary || facts.text ? budget.frame + summaryTokens + counter.fixed(facts.text) : 0;
  const arrange = (tokens: number): Item[] => {
    const [first, rest] = [[...request], [...shortenItems(others, tokens, counter)]];
    return input.items.map((item) => (input.comesFirst(item) ? first : rest).shift() as Item);
  };

  let items = arrange(Number.POSITIVE_INFINITY);
  let facts = input.listFacts(forFacts, items, summary);
  if (recordOf(facts) + tokensOf(items) > budget.room) {
    // Shortening hides values, so the facts are chosen again, within the room that they had.
    items = arrange(free - recordOf(facts));
    facts = input.listFacts(Math.min(forFacts, Math.max(input.pins, counter.fixed(facts.text))), items, summary);
  }
  return recordOf(facts) + tokensOf(items) <= budget.room ? { items, summary, facts } : undefined;
}
