import { hashText } from "../messages/hash.js";
import { idOf, type Ledger, type Quote } from "../state/ledger.js";
import { withRows } from "./choose-rows.js";
import { isUsers } from "./links.js";
import { wholeSentences } from "./sentences.js";
import { textOfRow } from "./write-facts.js";

/** What a person removed is remembered by this hash, so that the state need not hold its text. */
export function removalKey(text: string): string {
  return hashText(text).slice(0, 16);
}

/** All the texts that can be removed from a ledger. */
export function textsOf({ quotes, lookups, values, fragments, requests = [], files = [] }: Ledger): string[] {
  const rows = lookups.flatMap(({ tables }) => tables.flatMap((table) => table.rows.map(textOfRow)));
  return [
    ...rows,
    ...[...quotes, ...values, ...fragments, ...requests].map(({ text }) => text),
    ...files.map(({ path }) => path),
  ];
}

/** The ledger without what a person removed. A quote that needs a removed one can no longer be chosen. */
export function withoutRemoved(ledger: Ledger, removed: string[]): Ledger {
  if (removed.length === 0) return ledger;
  const keys = new Set(removed);
  const stays = (text: string): boolean => !keys.has(removalKey(text));
  const isWhole = (heading: string): boolean => stays(heading) && heading.replace(/^\S+ /, "").split(", ").every(stays);
  const lookups = ledger.lookups
    .filter(({ heading }) => isWhole(heading))
    .map((lookup) =>
      lookup.outcome && !lookup.tables.every(({ rows }) => rows.map(textOfRow).every(stays))
        ? { ...lookup, outcome: "" }
        : lookup,
    );
  const rows = lookups.flatMap(({ tables }) => tables.flatMap((table) => table.rows));
  const gone = new Set(ledger.quotes.filter(({ text }) => !stays(text)).map(idOf));
  // A message of the user's goes with any of its sentences, and they go with it.
  const requests = ledger.requests?.filter(
    ({ text }) => stays(text) && wholeSentences(text).every((one) => stays(one.text)),
  );
  const unsaid = ledger.requests?.filter(({ text }) => !stays(text)).map(({ message }) => message) ?? [];
  for (const quote of ledger.quotes) if (unsaid.includes(quote.message)) gone.add(idOf(quote));
  // What the user said holds without a later sentence that only shared its words.
  const untied = (quote: Quote): Quote =>
    isUsers(quote) && quote.later.some(([id]) => gone.has(id))
      ? { ...quote, later: quote.later.filter(([id]) => !gone.has(id)) }
      : quote;
  return {
    ...ledger,
    quotes: ledger.quotes.filter((quote) => !gone.has(idOf(quote))).map(untied),
    lookups: withRows(lookups, new Set(rows.filter((row) => stays(textOfRow(row))))),
    values: ledger.values.filter(({ text }) => stays(text)),
    pinned: ledger.pinned.filter(stays),
    fragments: ledger.fragments.filter(({ text }) => stays(text)),
    ...(requests && { requests, files: ledger.files?.filter(({ path }) => stays(path)) }),
  };
}
