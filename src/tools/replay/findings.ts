// What the figures mean, in words. The terminal and the HTML report show the same ones.

import type { Budget, Verdict } from "./budgets.js";
import type { Comparison } from "./compare.js";
import { type Cache, type PricedModel, TYPICAL_CACHE } from "./cost.js";
import { perMillion, times } from "./format.js";
import { commonCaches, number, plural } from "./tables.js";

const WHEN: Record<Cache, string> = {
  warm: "With a warm cache",
  cold: "With no cache",
  timed: "By the messages' own times",
};

/** Names the summary model, and says so if it did not write the summaries. */
export function modelLine(label: string, { budgets }: Comparison): string {
  const sum = (key: "summaries" | "standIns"): number => budgets.reduce((all, one) => all + one[key], 0);
  if (sum("standIns") === 0) return label;
  return `${label}, which failed: picked sentences stood in for ${number(sum("standIns"))} of ${plural(sum("summaries"), "summary", "summaries")}`;
}

/** Whether summarizing pays, and which budget is cheapest. */
export function verdictLines({ budgets, cheapest }: Comparison): string[] {
  const played = budgets.filter(({ conversations }) => conversations > 0);
  const most = Math.max(...played.map(({ conversations }) => conversations));
  const leftOut = played
    .filter(({ conversations }) => conversations < most)
    .map(({ maxTokens }) => `${number(maxTokens)} is not compared, since it could play fewer of the conversations.`);
  if (cheapest.length > 0) return [...leftOut, ...cheapest.map((verdict) => verdictLine(verdict, played.length > 1))];
  const nothing = leftOut.length > 0 ? "Otherwise nothing" : "Nothing";
  return [...leftOut, `${nothing} was summarized, so it costs the same as sending the whole history.`];
}

function verdictLine({ cache, maxTokens, ratio, pays }: Verdict, several: boolean): string {
  const cost = `${times(ratio)} the whole history`;
  const budget = number(maxTokens);
  if (pays) return `${WHEN[cache]}, ${several ? `${budget} is cheapest` : "summarizing pays"}: it costs ${cost}.`;
  return `${WHEN[cache]}, summarizing does not pay: ${several ? `the cheapest budget that summarizes, ${budget},` : "it"} costs ${cost}.`;
}

/** What each budget loses. */
export function lossLines({ budgets }: Comparison): string[] {
  return budgets.flatMap((one) => [
    ...(one.messagesSummarized + one.messagesCleared + one.valuesLost > 0 ? [lossLine(one)] : []),
    ...(one.turnsShortened > 0 ? [shortenedLine(one)] : []),
  ]);
}

function shortenedLine({ maxTokens, turnsShortened }: Budget): string {
  return `At ${number(maxTokens)}, ${plural(turnsShortened, "turn")} had only part of a message that was too large.`;
}

function lossLine({ maxTokens, messagesSummarized, messagesCleared, valuesKept, valuesLost }: Budget): string {
  const all = valuesKept + valuesLost;
  const share = valuesLost > 0 ? `lacks ${number(valuesLost)} of the` : "holds all";
  const losses = [
    messagesSummarized > 0 && `has a summary in place of ${plural(messagesSummarized, "message")}`,
    messagesCleared > 0 && `has tool results or arguments cleared in ${plural(messagesCleared, "message")}`,
    all > 0 && `${share} ${number(all)} ids, dates and amounts`,
  ];
  return `At ${number(maxTokens)}, the last input ${losses.filter(Boolean).join(", and ")}.`;
}

/** How the figures were taken. */
export function methodLines(comparison: Comparison): string[] {
  const { prices, budgets } = comparison;
  const { least, minutes } = prices?.agent.cache ?? TYPICAL_CACHE;
  const rates = prices
    ? [`The agent: ${ratesOf(prices.agent)}`, `Summaries: ${ratesOf(prices.summary)}`]
    : ["A cached token counts 0.1, one written to the cache 1.25, and the summary model's output 5."];
  return [
    "Cost is the agent's input and the summary calls, as a multiple of sending the whole history: under 1 is a saving.",
    ...(prices && prices.agent.name === prices.summary.name ? [`Prices: ${ratesOf(prices.agent)}`] : rates),
    `Nothing under ${number(least)} tokens is cached. ` +
      (commonCaches(comparison).includes("timed")
        ? `By the messages' times, the cache expires after ${minutes} minutes.`
        : `The cache is warm while turns are at most ${minutes} minutes apart, and too few messages have times to tell.`),
    ...(budgets.some(({ cost }) => cost.estimated)
      ? ["No model wrote these summaries, so the cost includes an estimate of what one would charge."]
      : []),
    ...(budgets.some(({ messagesSummarized, messagesCleared }) => messagesSummarized + messagesCleared > 0)
      ? ["The agent's steps are those in the file. Any that it would add, to look up what it lost, are not counted."]
      : []),
    "Only ids, dates, amounts, phones, emails and links are traced. Names, promises and reasons may be lost uncounted.",
  ];
}

function ratesOf({ name, tariff: [{ input, cacheRead, cacheWrite, output }] }: PricedModel): string {
  const [plain, read, written, out] = [input, cacheRead, cacheWrite, output].map((rate) => perMillion(rate));
  return `${name}, at ${plain} a million tokens in, ${read} cached, ${written} written to the cache and ${out} out.`;
}
