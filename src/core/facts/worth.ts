import type { Quote } from "../state/ledger.js";
import { createRepeatTest, isQuestion, isUsers, shapeOf } from "./links.js";
import { isIdentifier } from "./mentions.js";
import { countUses, type Read } from "./words.js";

/** Past these, a sentence is no likelier to matter for having more rare words, or more tokens. */
const MOST_RARE_WORDS = 8;
const MOST_TOKENS = 25;

// Factors for what a sentence is.
const BY_USER = 2.5;
const QUESTION = 0.3;
const WITH_IDENTIFIER = 2.5;
const WITH_AMOUNT = 3;
/** An amount that the assistant names may be an offer, which must outweigh a user's small talk. */
const OFFER = 1.4;
const WITH_DATE_OR_NUMBER = 1.4;
/** It says what the conversation is for. */
const FIRST_REQUEST = 2;

/** Sets each quote's `worth`: its words that are rare here and elsewhere, by who said them and what they hold. */
export function weighQuotes(quotes: Quote[], read: Read): void {
  const uses = countUses(quotes.map(({ text }) => read(text).words.keys()));
  const scale = Math.log(quotes.length + 10);

  // What was said several times is quoted from the last, in case it was undone in between.
  const isRepeat = createRepeatTest(quotes);
  const keyOf = (quote: Quote): string => (isRepeat(quote) ? shapeOf(quote) : quote.speaker + quote.text);
  const lastSaid = new Map(quotes.map((quote) => [keyOf(quote), quote]));

  for (const quote of quotes) {
    const { text, tokens, turn } = quote;
    const { words, values } = read(text);
    let rareWords = 0;
    for (const [stem, weight] of words) rareWords += weight * (1 - Math.log(uses.get(stem) ?? 1) / scale);
    if ((words.size < 2 && !/\d/.test(text)) || lastSaid.get(keyOf(quote)) !== quote) rareWords = 0;
    let worth = Math.min(MOST_RARE_WORDS, rareWords) * Math.sqrt(Math.min(MOST_TOKENS, tokens));
    if (isUsers(quote)) worth *= turn <= 2 ? BY_USER * FIRST_REQUEST : BY_USER;
    if (isQuestion(quote)) worth *= QUESTION;
    if (values.some(isIdentifier)) worth *= WITH_IDENTIFIER;
    if (values.some(({ kind }) => kind === "amount")) worth *= isUsers(quote) ? WITH_AMOUNT : WITH_AMOUNT * OFFER;
    else if (/\d/.test(text)) worth *= WITH_DATE_OR_NUMBER;
    quote.worth = Math.round(worth * 10) / 10;
  }
}
