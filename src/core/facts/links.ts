// Code cannot tell a refusal from an acceptance, so it ties each sentence to whatever could be one.
import { groupBy } from "../base/group-by.js";
import { tokensOf } from "../messages/item.js";
import { idOf, type Quote } from "../state/ledger.js";
import { countUses, type Read } from "./words.js";

/** So many tokens of a reply are enough to say yes or no. Its later sentences are tied by their words, like any other. */
const REPLY_TOKENS = 15;
/** A sentence as short as this, straight after one's own, is likely an afterthought that changes it. */
const AFTERTHOUGHT_TOKENS = 12;
/** An answer as short as this, such as "la 42" or "no, gracias", means nothing without what it answers. */
const BARE_ANSWER_TOKENS = 8;
/** A user mostly corrects a number within their next two turns, and the assistant, who gives many, within its next. */
const CORRECTION_TURNS = { user: 4, assistant: 2 };
/** One uncommon word in common is enough, if the conversation seldom uses it. */
const LEAST_LIKENESS = 0.7;
const FEW_USES = 4;
const LEAST_SHARE = 0.1;
const BY_OTHER_SPEAKER = 0.7;
const BOTH_WITH_NUMBERS = 1.5;
/** Only the most alike are kept, or in a long conversation every sentence would be tied to too many to quote. */
const MOST_LATER = 3;

/** Said more often than this, with only its numbers changed, a sentence corrects nothing. */
const MOST_REPEATS = 3;

export function isUsers({ speaker }: Pick<Quote, "speaker">): boolean {
  return speaker.startsWith("user");
}

/** Ties sentences to those from `firstNew` on. It changes the quotes that it is given. */
export function linkQuotes(quotes: Quote[], firstNew: number, read: Read): void {
  linkNeighbours(quotes, firstNew);
  linkAmounts(quotes, firstNew, read);
  const isRepeat = createRepeatTest(quotes);
  const distinct = quotes.filter((quote) => !isRepeat(quote));
  const firstDistinct = quotes.slice(0, firstNew).filter((quote) => !isRepeat(quote)).length;
  linkCorrections(distinct, firstDistinct);
  linkSameThing(distinct, firstDistinct, read);
}

/** The same for sentences that differ only in their numbers. */
export function shapeOf({ text }: Quote): string {
  return text.replace(/\d+/g, "0");
}

export function createRepeatTest(quotes: Quote[]): (quote: Quote) => boolean {
  const uses = countUses(quotes.map((quote) => [shapeOf(quote)]));
  return (quote) => (uses.get(shapeOf(quote)) ?? 0) > MOST_REPEATS;
}

export function isQuestion({ text }: Quote): boolean {
  return /[?？؟]\P{L}*$/u.test(text);
}

function isAfterthought(quote: Quote): boolean {
  return quote.tokens <= AFTERTHOUGHT_TOKENS && !isQuestion(quote);
}

function need(quote: Quote, other: Quote): void {
  if (!quote.needs.includes(idOf(other))) quote.needs.push(idOf(other));
}

/** The assistant is quoted through to the end of its turn and the start of the reply, with nothing left out between. */
function linkNeighbours(quotes: Quote[], firstNew: number): void {
  let replyTokens = 0;
  let answered: Quote | undefined;
  for (const [at, quote] of quotes.entries()) {
    const previous = quotes[at - 1];
    if (!previous) continue;
    const sameTurn = previous.turn === quote.turn;
    if (!isUsers(quote) || quote.turn > previous.turn + 1) answered = undefined;
    else if (!isUsers(previous)) [answered, replyTokens] = [previous, 0];
    if (at >= firstNew) {
      if (sameTurn && (!isUsers(quote) || isAfterthought(quote))) need(previous, quote);
      if (previous === answered && quote.tokens <= BARE_ANSWER_TOKENS) need(quote, previous);
      if (answered && replyTokens < REPLY_TOKENS) need(answered, quote);
    }
    replyTokens += quote.tokens;
  }
}

/** A sentence with a number is tied to its speaker's next one with a number, if that comes soon. */
function linkCorrections(quotes: Quote[], firstNew: number): void {
  const lastWithNumber = new Map<string, Quote>();
  for (const [at, quote] of quotes.entries()) {
    if (!/\d/.test(quote.text)) continue;
    const earlier = lastWithNumber.get(quote.speaker);
    const within = isUsers(quote) ? CORRECTION_TURNS.user : CORRECTION_TURNS.assistant;
    if (earlier && at >= firstNew && quote.turn - earlier.turn <= within) need(earlier, quote);
    lastWithNumber.set(quote.speaker, quote);
  }
}

/** People thank or stall before they turn an amount down. So it gets more of its reply, and a user's short next one. */
function linkAmounts(quotes: Quote[], firstNew: number, read: Read): void {
  const turns: Map<number, Quote[]> = groupBy(quotes, ({ turn }) => turn);
  const added = new Set(quotes.slice(firstNew));
  for (const quote of quotes) {
    if (!read(quote.text).values.some(({ kind }) => kind === "amount")) continue;
    const [reply = [], next = []] = [1, 3].map((step) => turns.get(quote.turn + step));
    const isLate = !isUsers(quote) && tokensOf(next) <= BARE_ANSWER_TOKENS;
    const answers = [...reply.slice(0, isUsers(quote) ? 1 : 2), ...(isLate ? next : [])];
    for (const other of answers) if (added.has(other) && !isQuestion(other)) need(quote, other);
  }
}

/** Ties each sentence to the later ones that share the most rare words with it. */
function linkSameThing(quotes: Quote[], firstNew: number, read: Read): void {
  const likeness = new Map<Quote, Map<Quote, number>>();
  for (const { holders, weight } of termsOf(quotes, read)) {
    const share = weight ** 2 * Math.min(1, FEW_USES / holders.length);
    if (share < LEAST_SHARE) continue;
    for (const [index, at] of holders.entries()) {
      if (at < firstNew || index === 0) continue;
      const quote = quotes[at] as Quote;
      const own = likeness.get(quote) ?? new Map<Quote, number>();
      likeness.set(quote, own);
      for (const other of holders.slice(0, index)) {
        const earlier = quotes[other] as Quote;
        own.set(earlier, (own.get(earlier) ?? 0) + share);
      }
    }
  }
  for (const quote of quotes.slice(firstNew)) {
    for (const [earlier, shared] of likeness.get(quote) ?? []) {
      const alike = shared * BOTH_WITH_NUMBERS < LEAST_LIKENESS ? 0 : shared * factorFor(earlier, quote);
      if (alike < LEAST_LIKENESS || earlier.text === quote.text || earlier.needs.includes(idOf(quote))) continue;
      earlier.later.unshift([idOf(quote), Math.round(alike * 100) / 100]);
      earlier.later = earlier.later.sort((a, b) => b[1] - a[1]).slice(0, MOST_LATER);
    }
  }
}

/** Each stem and form, with the quotes that hold it. A plural can make a word look rare, so its commonest form counts. */
function termsOf(quotes: Quote[], read: Read): Iterable<{ holders: number[]; weight: number }> {
  const terms = new Map<string, { holders: number[]; weight: number }>();
  const add = (term: string, weight: number, at: number): void => {
    const known = terms.get(term);
    if (!known) return void terms.set(term, { holders: [at], weight });
    known.holders.push(at);
    known.weight = Math.min(known.weight, weight);
  };
  for (const [at, { text }] of quotes.entries()) {
    const { words, forms } = read(text);
    for (const [stem, weight] of words) add(stem, weight, at);
    for (const form of forms) add(form, 1, at);
  }
  return terms.values();
}

/** People mostly undo their own words, and above all their own numbers. Of what a user said, only a number can be denied, in the answer. */
function factorFor(earlier: Quote, later: Quote): number {
  const haveNumbers = /\d/.test(earlier.text) && /\d/.test(later.text);
  if (earlier.speaker === later.speaker) return haveNumbers ? BOTH_WITH_NUMBERS : 1;
  if (!isUsers(earlier)) return BY_OTHER_SPEAKER;
  return haveNumbers && later.turn === earlier.turn + 1 ? BOTH_WITH_NUMBERS : 0;
}
