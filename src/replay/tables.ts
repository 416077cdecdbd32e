import { type Comparison, type Figures, figuresOf, type Played } from "./compare.js";

/** Rows of cells, the header first. The terminal and the HTML report show the same ones. */
export type Table = string[][];

export const number = (value: number): string => value.toLocaleString("en");
export const plural = (amount: number, one: string, many = `${one}s`): string =>
  `${number(amount)} ${amount === 1 ? one : many}`;

export function nameOf({ id }: Played, at: number): string {
  return id === undefined ? `#${at + 1}` : id.replace(/\s+/g, " ");
}

/** Rounded toward zero, so that it never claims more than there is. */
export function savedShare({ tokensSaved, tokensWithout }: Figures): string {
  return `${Math.trunc((100 * tokensSaved) / Math.max(1, tokensWithout))}%`;
}

export function keptShare({ valuesKept, valuesLost }: Figures): string {
  return `${number(valuesKept)} of ${number(valuesKept + valuesLost)}`;
}

const ROWS: [string, (figures: Figures) => string][] = [
  ["Turns", ({ turns }) => number(turns)],
  ["Tokens sent without summarizing", ({ tokensWithout }) => number(tokensWithout)],
  ["Tokens sent with summarizing", ({ tokensWith }) => number(tokensWith)],
  ["Summary calls, in and out", ({ tokensSummarizing }) => number(tokensSummarizing)],
  ["Net saving", (figures) => `${number(figures.tokensSaved)} (${savedShare(figures)})`],
  ["Largest input", ({ largestInput }) => number(largestInput)],
  ["Summaries", ({ summaries }) => number(summaries)],
  ["Exact values kept", keptShare],
];

/** A column for each budget. */
export function budgetTable({ budgets, conversations: { length } }: Comparison): Table {
  const played = budgets.map(({ conversations }) => `${number(conversations)} of ${number(length)}`);
  return [
    ["Max Tokens", ...budgets.map(({ maxTokens }) => number(maxTokens))],
    ...(length > 1 ? [["Conversations played", ...played]] : []),
    ...ROWS.map(([label, cell]) => [label, ...budgets.map((one) => (one.conversations > 0 ? cell(one) : "-"))]),
  ];
}

/** A row for each conversation under each budget. */
export function conversationTable({ conversations }: Comparison): Table {
  const header = ["Conversation", "Max Tokens", "Turns", "Without", "With", "Net saving", "Summaries", "Values kept"];
  const rows = conversations.flatMap((played, at) =>
    played.runs.map(({ maxTokens, totals }, index) => {
      const start = [index === 0 ? nameOf(played, at) : "", number(maxTokens)];
      if (!totals) return [...start, ...header.slice(2).map(() => "-")];
      const figures = figuresOf([totals]);
      const counts = [figures.turns, figures.tokensWithout, figures.tokensWith].map(number);
      return [...start, ...counts, savedShare(figures), number(figures.summaries), keptShare(figures)];
    }),
  );
  return [header, ...rows];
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
