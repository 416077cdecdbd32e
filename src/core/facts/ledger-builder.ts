import type { Steps } from "../base/steps.js";
import type { CountTokens } from "../messages/counter.js";
import { wholeSentences } from "../messages/sentences.js";
import { holdsMask, maskSecrets } from "../secrets/mask.js";
import { idOf, type Ledger, type Lookup, type Quote } from "../state/ledger.js";
import { chooseQuotes } from "./choose-quotes.js";
import { markingMentioned, rankRows, withRows } from "./choose-rows.js";
import { isUsers, linkQuotes } from "./links.js";
import { addLookup } from "./lookups.js";
import { type Mention, mentionsInProse } from "./mentions.js";
import { VALUE_WORTH, ValueList } from "./value-list.js";
import { createReader, type Read } from "./words.js";
import { weighQuotes } from "./worth.js";

/** The most that a ledger holds. */
export interface LedgerSize {
  quoteTokens: number;
  rows: number;
  values: number;
  /** Zero where the user's messages and the files are not kept. */
  requestTokens: number;
  files: number;
}

/** In characters. A longer sentence is a list or a pasted text, and a longer message is a document. */
const LONGEST_SENTENCE = 800;
export const LONGEST_MESSAGE = 12_000;
const MOST_PINNED = 200;

/** Adds to a copy of a ledger, one message at a time. */
export class LedgerBuilder {
  readonly #ledger: Ledger;
  #values: ValueList;
  readonly #size: LedgerSize;
  readonly #count: CountTokens;
  readonly #patterns: RegExp[];
  #read: Read;
  /** Since the last `settle`: where the new quotes start, the sentences that cannot be quoted, and all that was said. */
  #firstNew: number;
  #unquotable = new Set<Quote>();
  #said: string[] = [];

  constructor(
    base: Ledger,
    { size, count, patterns = [] }: { size: LedgerSize; count: CountTokens; patterns?: RegExp[] },
  ) {
    const quotes = base.quotes.map((quote) => ({ ...quote, needs: [...quote.needs], later: [...quote.later] }));
    this.#ledger = { ...base, quotes };
    this.#values = new ValueList(base.values);
    this.#firstNew = quotes.length;
    this.#size = size;
    this.#count = count;
    this.#patterns = patterns;
    this.#read = createReader(patterns);
  }

  nextMessage(day: string | undefined): void {
    this.#ledger.messages++;
    this.#ledger.day = day;
  }

  /** Marks that something is missing here, so that what comes next is not taken for a reply. */
  skipTurn(): void {
    this.#ledger.turns++;
    this.#ledger.speaker = undefined;
  }

  addPinned(text: string): void {
    this.#ledger.pinned = [...new Set([...this.#ledger.pinned, text])].slice(-MOST_PINNED);
  }

  /** What a user or the assistant wrote. Returns its sentences. */
  addSaid(speaker: string, given: string): Quote[] {
    this.#said.push(given);
    return wholeSentences(maskSecrets(given)).map((text, at) => {
      const quote = this.#addQuote(speaker, text, at + 1);
      if (text.length > LONGEST_SENTENCE || holdsMask(text)) this.#unquotable.add(quote);
      const mentions = mentionsInProse(text, this.#patterns, this.#read(text).values);
      if (mentions.length > 0) this.addValues(mentions, speaker, worthOf(speaker), idOf(quote));
      return quote;
    });
  }

  /** A message that is not quoted from, since notes stand for it or it is too long. */
  addUnquoted(speaker: string, text: string, mentions: Mention[]): void {
    this.#said.push(text);
    this.addValues(mentions, speaker, worthOf(speaker));
  }

  /** Holds the place of a message that cannot be quoted, so that nothing which it may have answered is quoted either. */
  addUnquotable(speaker: string): Quote {
    const quote = this.#addQuote(speaker, "", 1);
    this.#unquotable.add(quote);
    return quote;
  }

  addArguments(tool: string, input: string, mentions: Mention[]): void {
    this.#said.push(input.slice(0, LONGEST_MESSAGE));
    this.addValues(mentions, `passed to ${tool}`, VALUE_WORTH.argument);
  }

  addResult(tool: string, { lookup, mentions }: { lookup: Omit<Lookup, "message">; mentions: Mention[] }): void {
    const { messages: message, day, lookups } = this.#ledger;
    this.#ledger.lookups = addLookup(lookups, { ...lookup, message, ...(day && { day }) });
    // The heading holds any status, without which an identifier would pass for something that was done.
    const source = lookup.outcome === undefined ? [tool, lookup.subject].filter(Boolean).join(" ") : lookup.heading;
    this.addValues(mentions, `tool ${source}`, VALUE_WORTH.result);
  }

  addValues(mentions: Mention[], source: string, worth = VALUE_WORTH.user, quote?: string): void {
    this.#values.add(mentions, { source, worth, quote, message: this.#ledger.messages });
  }

  /** Ties the new sentences to the old, and trims the ledger to its size. */
  *settle(): Steps<Ledger> {
    const ledger = this.#ledger;
    linkQuotes(ledger.quotes, this.#firstNew, this.#read);
    this.#values.dropCorrected(ledger.quotes, this.#read);
    const quotes = ledger.quotes.filter((quote) => !this.#unquotable.has(quote));
    weighQuotes(quotes, this.#read);
    yield;
    const held = quotes.slice(0, this.#firstNew).map(({ text }) => text);
    const lookups = yield* markingMentioned(ledger.lookups, [...held, ...this.#said].join("\n"));
    yield;
    ledger.quotes = trimQuotes(quotes, ledger.turns, this.#size.quoteTokens);
    ledger.lookups = trimLookups(lookups, ledger.messages, this.#size.rows);
    yield;
    if (this.#values.trim(this.#size.values, ledger.messages)) ledger.overflowed = true;
    this.#firstNew = ledger.quotes.length;
    this.#unquotable = new Set();
    this.#said = [];
    // Or a long backlog would keep every sentence in memory.
    this.#read = createReader(this.#patterns);
    const { day, ...rest } = ledger;
    return { ...rest, ...(day && { day }), values: this.#values.all };
  }

  #addQuote(speaker: string, text: string, sentence: number): Quote {
    const ledger = this.#ledger;
    if (speaker !== ledger.speaker) ledger.turns++;
    ledger.speaker = speaker;
    const { messages: message, turns: turn, day } = ledger;
    const tokens = this.#count(text);
    const quote: Quote = { message, sentence, turn, speaker, text, needs: [], later: [], worth: 0, tokens };
    if (day) quote.day = day;
    ledger.quotes.push(quote);
    return quote;
  }
}

function worthOf(speaker: string): number {
  return isUsers({ speaker }) ? VALUE_WORTH.user : VALUE_WORTH.assistant;
}

/** The last turns always stay: what they need has yet to be said. */
function trimQuotes(quotes: Quote[], lastTurn: number, tokens: number): Quote[] {
  if (quotes.reduce((sum, quote) => sum + quote.tokens, 0) <= tokens * 0.8) return quotes;
  // Of a long backlog, only the best few hundred can be in the running.
  const merits = Float64Array.from(quotes, (quote) => quote.worth / (quote.tokens + 3)).sort();
  const least = merits.at(-Math.ceil(tokens / 6)) ?? 0;
  const isWanted = (quote: Quote): boolean => quote.worth / (quote.tokens + 3) >= least;
  const chosen = new Set(chooseQuotes(quotes, { tokens, isWanted }).flat());
  return quotes.filter((quote, at) => chosen.has(quote) || (quote.turn >= lastTurn - 1 && at >= quotes.length - 40));
}

function trimLookups(lookups: Lookup[], now: number, most: number): Lookup[] {
  const ranked = rankRows(lookups, now);
  if (ranked.length <= most) return lookups;
  const kept = withRows(lookups, new Set(ranked.slice(0, most).map(({ row }) => row)));
  // A result with no rows left still says that an earlier one about its subject may be out of date.
  const subjects = new Set<string | undefined>();
  return kept
    .filter(({ tables, subject, outcome, isAction }) => {
      if (tables.length > 0 && subject) subjects.add(subject);
      return isAction || tables.length > 0 || subjects.has(subject) || (subject !== undefined && outcome !== undefined);
    })
    .slice(-most);
}
