import {
  type Bill,
  billOf,
  type CacheRules,
  type Charge,
  costOf,
  priceOf,
  type Tariff,
  TYPICAL,
  wholeHistory,
} from "./cost.js";
import type { ReplayTurn } from "./replay.js";

/** A model of the price list. Its rates are in US dollars. */
export interface PricedModel {
  /** As the list has it, such as "openai:gpt-4.1-mini". */
  name: string;
  tariff: Tariff;
  cache: CacheRules;
}

export interface Prices {
  agent: PricedModel;
  summary: PricedModel;
}

export interface ReplayBill extends Bill {
  /** No model wrote the summaries, so `summaryCalls` is what one would have charged. */
  estimated: boolean;
}

/** Where only one model has a price, the other is taken to be the same model. */
export function pairPrices(agent: PricedModel | undefined, summary: PricedModel | undefined): Prices | undefined {
  const known = agent ?? summary;
  return known && { agent: known, summary: summary ?? known };
}

/** About what the rules and the instruction add to each summary call. */
const PROMPT_TOKENS = 300;
/** What a model writes when it is given the default room. Picked sentences are often much shorter. */
const LEAST_WRITTEN = 200;

/** What the turns of one replay cost: in dollars, or without `prices` in uncached input tokens of a typical model. */
export function billFor(turns: readonly ReplayTurn[], prices?: Prices): ReplayBill {
  const [agent, summary] = [prices?.agent.tariff ?? TYPICAL, prices?.summary.tariff ?? TYPICAL];
  const times = turns.map(({ time }) => instantOf(time));
  const whole = wholeHistory(turns.map(({ tokensBefore }, at) => ({ tokens: tokensBefore, time: times[at] })));
  const sent = turns.map(({ tokensAfter, repeated = 0 }, at) => ({ tokens: tokensAfter, repeated, time: times[at] }));
  const estimated = turns.some(({ summarized }) => summarized) && turns.every(({ usage }) => usage.outputTokens === 0);
  const calls = turns.map((turn, at) =>
    estimated ? estimate(turn, turns[at - 1], summary) : priceOfCalls(turn.usage, summary),
  );
  const summaryCalls = calls.reduce((sum, price) => sum + price, 0);
  const cache = prices?.agent.cache;
  return { ...billOf(costOf(whole, agent, cache), costOf(sent, agent, cache), summaryCalls), estimated };
}

/** A backlog is read in chunks, and each is charged at the rates for its own size. */
function priceOfCalls({ calls, inputTokens, outputTokens }: ReplayTurn["usage"], tariff: Tariff): number {
  return calls && calls * priceOf({ input: inputTokens / calls, output: outputTokens / calls }, tariff);
}

/** A model would read the last summary, its quotes and the messages that leave the window, and write the new summary. */
function estimate(turn: ReplayTurn, before: ReplayTurn | undefined, tariff: Tariff): number {
  if (!turn.summarized) return 0;
  const arrived = turn.tokensBefore - (before?.tokensBefore ?? turn.sections.system);
  const left = Math.max(0, (before?.sections.messages ?? 0) + arrived - turn.sections.messages);
  const charge: Charge = {
    input: PROMPT_TOKENS + (before ? before.sections.summary + before.sections.facts : 0) + left,
    output: Math.max(LEAST_WRITTEN, turn.sections.summary),
  };
  return priceOf(charge, tariff);
}

/** A day with no hour cannot tell whether the cache had expired. */
function instantOf(time: string | undefined): number | undefined {
  if (!time?.includes(":")) return undefined;
  return Date.parse(time.replace("T", " ").replace(",", ".")) || undefined;
}
