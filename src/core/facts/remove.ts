import { hashText } from "../messages/hash.js";
import { wholeSentences } from "../messages/sentences.js";
import { idOf, type Ledger, type Quote } from "../state/ledger.js";
import { type Found, findValues } from "../values/find.js";
import { withRows } from "./choose-rows.js";
import { isUsers } from "./links.js";
import { textOfRow } from "./write-facts.js";

/** Stands where a person took a part out of a line. */
export const STRUCK = "[removed]";

/** What a person removed is remembered by this hash, so that the state need not hold its text. */
export function removalKey(text: string): string {
  return hashText(text).slice(0, 16);
}

/** For the sentence behind a note that was removed. It is not noted or quoted again, but its other notes stay. */
export function forNextTime(key: string): string {
  return `${key}+`;
}

/** For an amount in the notes of one sentence. The same amount in a later note is another thing. */
export function keyIn(source: string, amount: string): string {
  return removalKey(`${source} ${amount}`);
}

/** All the texts that can be removed from a ledger. */
export function textsOf({ notes, quotes, lookups, values, requests = [], files = [] }: Ledger): string[] {
  const rows = lookups.flatMap(({ tables }) => tables.flatMap((table) => table.rows.map(textOfRow)));
  return [
    ...rows,
    ...lookups.map(({ heading }) => heading),
    ...[...notes, ...quotes, ...values, ...requests].map(({ text }) => text),
    ...files.map(({ path }) => path),
  ];
}

/** Makes a function that takes the removed values out of a text, and leaves the rest of it. */
function createStriker(removed: string[]): (text: string, sources?: string[]) => string {
  const keys = new Set(removed);
  return (text, sources = []) => {
    const isGone = ({ kind, value }: Found): boolean =>
      kind === "amount" && sources.length > 0
        ? sources.some((source) => keys.has(keyIn(source, value)))
        : keys.has(removalKey(value));
    if (keys.size > 0 && keys.has(removalKey(text))) return STRUCK;
    const gone = keys.size > 0 ? findValues(text).filter(isGone) : [];
    return gone.reduceRight(
      (rest, { start, value }) => rest.slice(0, start) + STRUCK + rest.slice(start + value.length),
      text,
    );
  };
}

/** The ledger without what a person removed. A quote that needs a removed one can no longer be chosen. */
export function withoutRemoved(ledger: Ledger, removed: string[]): Ledger {
  if (removed.length === 0) return ledger;
  const keys = new Set(removed);
  const stays = (text: string): boolean => !keys.has(removalKey(text));
  const strike = createStriker(removed);
  const struck = <Entry extends { text: string; sources?: string[] }>(entry: Entry): Entry => ({
    ...entry,
    text: strike(entry.text, entry.sources),
  });

  const whole = ledger.lookups.filter(({ heading }) => stays(heading));
  const rows = whole.flatMap(({ tables }) => tables.flatMap((table) => table.rows));
  const lookups = withRows(whole, new Set(rows.filter((row) => stays(textOfRow(row))))).map((lookup, at) => ({
    ...lookup,
    heading: strike(lookup.heading),
    ...(lookup.subject && !stays(lookup.subject) && { subject: removalKey(lookup.subject) }),
    ...(lookup.outcome && {
      outcome: lookup.tables.length < (whole[at]?.tables.length ?? 0) ? "" : strike(lookup.outcome),
    }),
    tables: lookup.tables.map((table) => ({
      ...table,
      shared: table.shared.map((text) => strike(text)),
      rows: table.rows.map((row) => ({ ...row, cells: row.cells.map((text) => strike(text)) })),
    })),
  }));

  const isGone = ({ text }: Quote): boolean => !stays(text) || keys.has(forNextTime(removalKey(text)));
  const gone = new Set(ledger.quotes.filter(isGone).map(idOf));
  // A message of the user's goes with any of its sentences, and they go with it.
  const requests = ledger.requests?.filter(({ text }) => stays(text) && wholeSentences(text).every(stays));
  const unsaid = ledger.requests?.filter(({ text }) => !stays(text)).map(({ message }) => message) ?? [];
  for (const quote of ledger.quotes) if (unsaid.includes(quote.message)) gone.add(idOf(quote));
  // What the user said holds without a later sentence that only shared its words.
  const untied = (quote: Quote): Quote =>
    isUsers(quote) ? { ...quote, later: quote.later.filter(([id]) => !gone.has(id)) } : quote;

  return {
    ...ledger,
    notes: ledger.notes.filter(({ text, sources }) => stays(text) && !sources.some((key) => keys.has(key))).map(struck),
    quotes: ledger.quotes
      .filter((quote) => !gone.has(idOf(quote)))
      .map(untied)
      .map(struck),
    lookups,
    values: ledger.values.filter(({ text }) => stays(text)),
    pinned: ledger.pinned.filter(stays),
    ...(requests && { requests: requests.map(struck), files: ledger.files?.filter(({ path }) => stays(path)) }),
  };
}
