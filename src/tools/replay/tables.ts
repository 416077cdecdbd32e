import { type Figures, figuresOf } from "./budgets.js";
import type { Comparison, Played } from "./compare.js";
import { type Cache, cachesOf } from "./cost.js";
import { dollars, percent, times } from "./format.js";

/** Rows of cells, the header first. The terminal and the HTML report show the same ones. */
export type Table = string[][];

export const number = (value: number): string => value.toLocaleString("en");
export const plural = (amount: number, one: string, many = `${one}s`): string =>
  `${number(amount)} ${amount === 1 ? one : many}`;

export function nameOf({ id }: Played, at: number): string {
  return id === undefined ? `#${at + 1}` : id.replace(/\s+/g, " ");
}

export function savedShare({ tokensSaved, tokensWithout }: Figures): string {
  return percent(tokensSaved, tokensWithout);
}

export function keptShare({ valuesKept, valuesLost }: Figures): string {
  return `${number(valuesKept)} of ${number(valuesKept + valuesLost)}`;
}

export const CACHES: Record<Cache, string> = { warm: "warm cache", cold: "no cache", timed: "by its times" };

/** Spaces that neither the terminal's table nor HTML collapses. */
const INDENT = "\u00a0\u00a0";

type Row = [label: string, cell: (figures: Figures) => string];

const ROWS: Row[] = [
  ["Turns", ({ turns }) => number(turns)],
  ["Tokens sent without summarizing", ({ tokensWithout }) => number(tokensWithout)],
  ["Tokens sent with summarizing", ({ tokensWith }) => number(tokensWith)],
  ["Summary calls, in and out", ({ tokensSummarizing }) => number(tokensSummarizing)],
  ["Tokens saved, net", (figures) => `${number(figures.tokensSaved)} (${savedShare(figures)})`],
  ["Largest input", ({ largestInput }) => number(largestInput)],
  ["Summaries", ({ summaries }) => number(summaries)],
  ["Messages summarized", ({ messagesSummarized }) => number(messagesSummarized)],
];
const CLEARED: Row = ["Messages cleared", ({ messagesCleared }) => number(messagesCleared)];
const VALUES: Row = ["Ids, dates, amounts in last input", keptShare];

/** The ways of caching for which every budget that was played has a figure. */
export function commonCaches({ budgets }: Comparison): Cache[] {
  const untimed = budgets.find(({ conversations, cost }) => conversations > 0 && cost.ratio.timed === undefined);
  return untimed ? cachesOf(untimed.cost.ratio) : ["warm", "cold", "timed"];
}

function costRows(comparison: Comparison): Row[] {
  return commonCaches(comparison).flatMap((cache): Row[] => {
    const ratio: Row = [`Cost, ${CACHES[cache]}`, ({ cost }) => times(cost.ratio[cache] ?? 0)];
    const money: Row[] = [
      [`${INDENT}with summarizing`, ({ cost }) => dollars(cost.summarized[cache] ?? 0)],
      [`${INDENT}whole history`, ({ cost }) => dollars(cost.whole[cache] ?? 0)],
    ];
    return comparison.prices ? [ratio, ...money] : [ratio];
  });
}

/** The default Max Tokens leaves the system prompt out. Without this row, an input would seem to be over its budget. */
function systemOnTopRows({ budgets, conversations }: Comparison): Table {
  const largest = budgets.map(({ maxTokens }, at) =>
    conversations.reduce((most, { runs }) => Math.max(most, runs[at]?.turns?.at(-1)?.budget ?? 0), maxTokens),
  );
  const isOnTop = budgets.some(({ maxTokens }, at) => largest[at] !== maxTokens);
  return isOnTop ? [["With the system prompt on top", ...largest.map((tokens) => number(tokens))]] : [];
}

/** A column for each budget. */
export function budgetTable(comparison: Comparison): Table {
  const { budgets } = comparison;
  const { length } = comparison.conversations;
  const played = budgets.map(({ conversations }) => `${number(conversations)} of ${number(length)}`);
  const cleared = budgets.some(({ messagesCleared }) => messagesCleared > 0) ? [CLEARED] : [];
  return [
    ["Max Tokens", ...budgets.map(({ maxTokens }) => number(maxTokens))],
    ...systemOnTopRows(comparison),
    ...(length > 1 ? [["Conversations played", ...played]] : []),
    ...[...ROWS, ...cleared, VALUES, ...costRows(comparison)].map(([label, cell]) => [
      label,
      ...budgets.map((one) => (one.conversations > 0 ? cell(one) : "-")),
    ]),
  ];
}

/** A row for each conversation under each budget. */
export function conversationTable(comparison: Comparison): Table {
  const columns: Row[] = [
    ["Turns", ({ turns }) => number(turns)],
    ["Tokens saved", savedShare],
    ...commonCaches(comparison).map((cache): Row => [`Cost, ${cache}`, ({ cost }) => times(cost.ratio[cache] ?? 0)]),
    ["Summaries", ({ summaries }) => number(summaries)],
    ["Values there", keptShare],
  ];
  const rows = comparison.conversations.flatMap((played, at) =>
    played.runs.map((run, index) => {
      const figures = run.totals && figuresOf([run]);
      const cells = columns.map(([, cell]) => (figures ? cell(figures) : "-"));
      return [index === 0 ? nameOf(played, at) : "", number(run.maxTokens), ...cells];
    }),
  );
  return [["Conversation", "Max Tokens", ...columns.map(([label]) => label)], ...rows];
}

/** What kept a budget from being played, and its warnings: each kind once, with the first place where it was seen. */
export function noticesOf({ budgets, conversations }: Comparison): string[] {
  return budgets.flatMap(({ maxTokens }, index) => {
    const kinds = new Map<string, { message: string; first: string; times: number }>();
    for (const [at, played] of conversations.entries()) {
      const { error, totals } = played.runs[index] ?? {};
      const found = error
        ? [{ code: error.code, message: `Not played. ${error.message}` }]
        : (totals?.warnings ?? []).map(({ code, message, turn, turns }) => ({
            code,
            message: `${message} (${plural(turns, "turn")}, from turn ${number(turn)})`,
          }));
      for (const { code, message } of found) {
        const kind = kinds.get(code) ?? { message, first: nameOf(played, at), times: 0 };
        kinds.set(code, { ...kind, times: kind.times + 1 });
      }
    }
    return [...kinds.values()].map(({ message, first, times }) => {
      const where = conversations.length > 1 ? `, in ${first}${times > 1 ? ` and ${number(times - 1)} more` : ""}` : "";
      return `At ${number(maxTokens)} tokens${where}: ${message}`;
    });
  });
}
