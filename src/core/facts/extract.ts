import { largest } from "../messages/clip.js";
import type { CountTokens } from "../messages/counter.js";
import type { Quote } from "../state/ledger.js";
import { chooseQuotes } from "./choose-quotes.js";
import { writeQuotes } from "./write-quotes.js";

/** A summary without a model: the best quotes of the messages with these numbers, each with what it needs. */
export function extractQuotes(
  quotes: Quote[],
  [first, end]: [number, number],
  tokens: number,
  count: CountTokens,
): string {
  const groups = chooseQuotes(quotes, {
    tokens,
    isVisible: ({ message }) => message >= end,
    isWanted: ({ message }) => message >= first,
  });
  const write = (most: number): string => {
    const chosen = new Set(groups.slice(0, most).flat());
    return writeQuotes(quotes.filter((quote) => chosen.has(quote)))
      .map(({ text }) => text)
      .join("\n");
  };
  return write(largest(groups.length, (most) => count(write(most)) <= tokens));
}
