import { runNow } from "../base/steps.js";
import type { CountTokens } from "../messages/counter.js";
import type { Ledger, Quote, Value } from "../state/ledger.js";
import { markingMentioned, rankRows, SPOKEN_OF } from "./choose-rows.js";
import { Filling, type Scene } from "./filling.js";
import { worthNow } from "./value-list.js";
import { createValueFinder, findValues, occursIn } from "./values.js";
import { type Written, writeFacts } from "./write-facts.js";

export interface Selection extends Written {
  /** How many values and pins are neither listed nor visible. */
  omitted: number;
}

/** The parts of the room that the stages of `selectFacts` may take, each of what the stages before it left. */
export interface FactShares {
  fragments: number;
  requests: number;
  files: number;
  /** In tokens: the most for all the stages after those. */
  rest: number;
  outcomes: number;
  usedValues: number;
  keptQuotes: number;
  mainQuote: number;
  quotesBeforeRows: number;
  otherRows: number;
}

/** A value of this worth was said or passed to a tool. One below the second was among very many in a result. */
const USED_VALUE = 2;
const LISTED_VALUE = 0.35;
/** Only a sentence with an amount and an identifier or a date, such as an offer with its code, is worth this much. */
const MAIN_QUOTE = 600;

/** Fills `tokens` with what the agent is likeliest to need. */
export function selectFacts(
  ledger: Ledger,
  scene: Scene,
  tokens: number,
  shares: FactShares,
  count: CountTokens,
): Selection {
  const now = ledger.messages;
  const earlier = ledger.lookups.filter(({ message }) => message < scene.firstVisible);
  const lookups = runNow(markingMentioned(earlier, scene.said));
  const rows = rankRows(lookups, now);
  const isVisible = createValueFinder(scene.text);
  const values = ledger.values.filter(({ text }) => !isVisible(text));
  values.sort((a, b) => worthNow(b, now) - worthNow(a, now));
  const valuesWorth = (least: number): Value[] => values.filter((value) => value.worth >= least);
  const pins = [...new Set([...scene.pins, ...ledger.pinned.toReversed()])];
  // What matters most is spoken of again, and so comes with the most context. By its size it would lose to small talk.
  const main = ledger.quotes.reduce<Quote | undefined>(
    (a, b) => (b.worth > (a?.worth ?? MAIN_QUOTE) ? b : a),
    undefined,
  );
  const record = new Filling({ ...ledger, lookups }, scene, tokens, count);

  for (const pin of pins) record.addPin(pin);
  record.addFragments(shares.fragments);
  if (ledger.requests) {
    record.addRequests(shares.requests);
    record.addFiles(shares.files);
    record.limitRest(shares.rest);
  }
  record.addOutcomes(shares.outcomes);
  record.addValues(valuesWorth(USED_VALUE), shares.usedValues);
  record.addQuotes(shares.keptQuotes, ({ kept }) => kept === true);
  record.addQuotes(shares.mainQuote, (quote) => quote === main);
  record.addQuotes(
    rows.length > 0 || valuesWorth(LISTED_VALUE).length > record.chosen.values.length ? shares.quotesBeforeRows : 1,
  );
  record.addValues(valuesWorth(LISTED_VALUE), 1);
  record.addRows(
    rows.filter(({ worth }) => worth >= SPOKEN_OF),
    1,
  );
  record.addRows(rows, shares.otherRows);
  record.addQuotes(1);
  record.addValues(values, 1);
  record.widenTables();

  const written = writeFacts(record.chosen);
  const unquoted = ledger.quotes.filter((quote) => /\d/.test(quote.text) && !record.chosen.quotes.includes(quote));
  const known = [
    ...values.map(({ text }) => text),
    ...unquoted.flatMap(({ text }) => findValues(text).map(({ value }) => value)),
  ];
  const missing = new Set(known.filter((value) => !occursIn(written.text, value) && !isVisible(value)));
  const filesLeftOut = ledger.files?.filter(({ changes, path }) => changes && !written.text.includes(path)).length ?? 0;
  return { ...written, omitted: missing.size + filesLeftOut + pins.length - record.chosen.pins.length };
}
