// The measure of cost, for `replay`, the page and the benchmark. It imports no code, so a browser can load it.
import type { ReplayTurn } from "./replay.js";

/** One call to the agent's model. */
export interface Call {
  tokens: number;
  /** The tokens of its leading messages that equal those of the call before. */
  repeated: number;
  /** When it was made, in milliseconds, if that is known. */
  time?: number | undefined;
}

/** The price of one token, in a request of more than `above` input tokens. */
export interface Rates {
  above: number;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** What a model charges, from small requests to large ones. */
export type Tariff = readonly [Rates, ...Rates[]];

/** The tokens of one request, by how they are charged. `read` and `written` are parts of `input`. */
interface Charge {
  input: number;
  read?: number;
  written?: number;
  output?: number;
}

export interface Cost {
  /** Each call finds the one before in the cache. */
  warm: number;
  /** No cache is used. */
  cold: number;
  /** As `warm`, but the cache expires between calls that are far apart. Absent when the calls have no times. */
  timed?: number | undefined;
}

export type Cache = keyof Cost;

/** A typical model, in units of one uncached input token. */
export const TYPICAL: Tariff = [{ above: 0, input: 1, cacheRead: 0.1, cacheWrite: 1.25, output: 5 }];

export interface CacheRules {
  /** A prefix of fewer tokens is neither written to the cache nor read from it. */
  least: number;
  /** How long a prefix stays in the cache after its last use. */
  minutes: number;
}

export const TYPICAL_CACHE: CacheRules = { least: 1024, minutes: 5 };

export function priceOf({ input, read = 0, written = 0, output = 0 }: Charge, tariff: Tariff): number {
  const rates = tariff.findLast(({ above }) => input > above) ?? tariff[0];
  const uncached = input - read - written;
  return uncached * rates.input + read * rates.cacheRead + written * rates.cacheWrite + output * rates.output;
}

/** What the agent's calls in one conversation cost. */
export function costOf(calls: readonly Call[], tariff: Tariff, { least, minutes }: CacheRules = TYPICAL_CACHE): Cost {
  const cost = { warm: 0, cold: 0, timed: 0 };
  let before: number | undefined;
  for (const { tokens, repeated, time } of calls) {
    const expired = time !== undefined && before !== undefined && time - before > minutes * 60_000;
    cost.warm += priceWithCache({ tokens, repeated }, tariff, least);
    cost.cold += priceOf({ input: tokens }, tariff);
    cost.timed += priceWithCache({ tokens, repeated: expired ? 0 : repeated }, tariff, least);
    before = time ?? before;
  }
  // A call with no time counts as prompt, so a few times among many calls would only restate `warm`.
  const known = calls.filter(({ time }) => time !== undefined).length;
  return known > calls.length / 2 ? cost : { warm: cost.warm, cold: cost.cold };
}

function priceWithCache({ tokens, repeated }: Call, tariff: Tariff, least: number): number {
  if (tokens < least) return priceOf({ input: tokens }, tariff);
  const read = repeated < least ? 0 : repeated;
  return priceOf({ input: tokens, read, written: tokens - read }, tariff);
}

/** The same calls, had each been sent the whole history, which repeats all of the one before. */
export function wholeHistory(calls: readonly Omit<Call, "repeated">[]): Call[] {
  return calls.map((call, at) => ({ ...call, repeated: calls[at - 1]?.tokens ?? 0 }));
}

/** The ways of caching that a cost has a figure for. */
export function cachesOf({ timed }: Cost): Cache[] {
  return timed === undefined ? ["warm", "cold"] : ["warm", "cold", "timed"];
}

function mapCost(like: Cost, figure: (cache: Cache) => number): Cost {
  return { warm: figure("warm"), cold: figure("cold"), ...(like.timed !== undefined && { timed: figure("timed") }) };
}

/** What summarizing cost, beside what sending the whole history would have. */
interface Bill {
  whole: Cost;
  /** The agent's input, and the summary calls. */
  summarized: Cost;
  /** The summary calls alone. */
  summaryCalls: number;
  /** `summarized` as a multiple of `whole`: under 1 is a saving. */
  ratio: Cost;
}

export function billOf(whole: Cost, sent: Cost, summaryCalls: number): Bill {
  const summarized = mapCost(sent, (cache) => (sent[cache] ?? 0) + summaryCalls);
  return withRatio(whole, summarized, summaryCalls);
}

/** The sum has a `timed` only if every part has one. */
export function addBills(bills: readonly Bill[]): Bill {
  const like = bills.find(({ whole }) => whole.timed === undefined)?.whole ?? bills[0]?.whole ?? { warm: 0, cold: 0 };
  const sum = (pick: (bill: Bill) => number | undefined): number =>
    bills.reduce((all, one) => all + (pick(one) ?? 0), 0);
  return withRatio(
    mapCost(like, (cache) => sum(({ whole }) => whole[cache])),
    mapCost(like, (cache) => sum(({ summarized }) => summarized[cache])),
    sum(({ summaryCalls }) => summaryCalls),
  );
}

function withRatio(whole: Cost, summarized: Cost, summaryCalls: number): Bill {
  const ratio = mapCost(whole, (cache) => (summarized[cache] ?? 0) / (whole[cache] || 1));
  return { whole, summarized, summaryCalls, ratio };
}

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
