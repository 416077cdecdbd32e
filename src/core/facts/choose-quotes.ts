import { largest } from "../messages/clip.js";
import type { CountTokens } from "../messages/counter.js";
import { idOf, type Quote } from "../state/ledger.js";
import { isUsers } from "./links.js";
import { writeQuotes } from "./write-quotes.js";

/** What a line's bullet and speaker take, and a day's heading. */
const LINE_TOKENS = 3;
const DAY_TOKENS = 8;
/** A sentence that would bring more than this many with it is too tangled to quote. */
const LARGEST_GROUP = 24;
/** Below this likeness, two sentences share no more than one fairly rare word. */
const CLOSE_LIKENESS = 1;

export interface QuoteChoice {
  tokens: number;
  /** The least worth for each token, of a quote that is chosen for its own sake. */
  leastMerit?: number;
  /** Whether the agent sees it anyway. It then costs nothing, and is not chosen. */
  isVisible?: (quote: Quote) => boolean;
  /** Whether it may be chosen for its own sake. */
  isWanted?: (quote: Quote) => boolean;
}

function closestLater(quote: Quote): Quote["later"] {
  const mayBeClaim = !isUsers(quote) || /\d/.test(quote.text);
  return mayBeClaim ? quote.later.slice(0, 1).filter(([, likeness]) => likeness >= CLOSE_LIKENESS) : [];
}

/**
 * For each wanted quote: itself and all that it needs, directly or not. It is left out if one of those is gone. What follows
 * only as context brings just its closest later sentence, and only if it may be an offer or a value. Otherwise a group
 * would soon be the whole conversation.
 */
function groupsOf(quotes: Quote[], wanted: Quote[]): Map<Quote, Quote[]> {
  const byId = new Map(quotes.map((quote) => [idOf(quote), quote]));
  const groupOf = (first: Quote): Quote[] | undefined => {
    const group = [first];
    for (const quote of group) {
      const later = quote === first || quote.message < first.message ? quote.later : closestLater(quote);
      for (const id of [...quote.needs, ...later.map(([id]) => id)]) {
        const needed = byId.get(id);
        if (!needed || group.length > LARGEST_GROUP) return undefined;
        if (!group.includes(needed)) group.push(needed);
      }
    }
    return group;
  };
  const groups = new Map<Quote, Quote[]>();
  for (const quote of wanted) {
    const group = groupOf(quote);
    if (group) groups.set(quote, group);
  }
  return groups;
}

/** The groups that are worth most for their size and fit, best first. Each holds only the quotes that it adds. */
export function chooseQuotes(quotes: Quote[], { tokens, leastMerit = 0, isVisible, isWanted }: QuoteChoice): Quote[][] {
  if (tokens <= LINE_TOKENS) return [];
  const visible = new Set(isVisible && quotes.filter(isVisible));
  const wanted = quotes.filter(
    (quote) =>
      quote.worth > leastMerit * (quote.tokens + LINE_TOKENS) && !visible.has(quote) && (isWanted?.(quote) ?? true),
  );
  let waiting = Array.from(groupsOf(quotes, wanted).values(), (group) => group.filter((quote) => !visible.has(quote)));
  const chosen: Quote[][] = [];
  const days = new Set<string | undefined>([undefined]);
  const said = new Set<string>();

  for (let free = tokens; ; ) {
    let best: { group: Quote[]; cost: number; merit: number } | undefined;
    for (const group of waiting) {
      let cost = 0;
      let worth = 0;
      let day: string | undefined;
      for (const quote of group) {
        cost += quote.tokens + LINE_TOKENS + (quote.day === day || days.has(quote.day) ? 0 : DAY_TOKENS);
        worth += said.has(quote.text) ? 0 : quote.worth;
        day = quote.day;
      }
      const merit = worth / cost;
      if (cost <= free && merit > (best?.merit ?? 0)) best = { group, cost, merit };
    }
    if (!best) return chosen;

    const added = best.group;
    chosen.push(added);
    free -= best.cost;
    for (const { day, text } of added) {
      days.add(day);
      said.add(text);
    }
    waiting = waiting
      .filter(([first]) => !added.includes(first as Quote))
      .map((group) => (group.length > 1 ? group.filter((quote) => !added.includes(quote)) : group));
  }
}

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
