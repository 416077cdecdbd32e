import type { View } from "../state/checkpoint.js";
import { idOf, type Ledger, type Quote } from "../state/ledger.js";
import { withRows } from "./choose-rows.js";
import { removalKey } from "./remove.js";
import type { Selection } from "./select.js";
import { textOfRow, writeFacts } from "./write-facts.js";

/** The facts that a view shows, after `clean` has been through them, and with these pins. Nothing is chosen anew. */
export function listAgain(ledger: Ledger, view: View, clean: (ledger: Ledger) => Ledger, pins: string[]): Selection {
  const keys = new Set(view.listed?.lineKeys.flat());
  // A view with no keys was read back from its text, and its ledger holds no more than it shows.
  const isShown = (text: string): boolean => !view.listed || keys.has(removalKey(text));
  const shownOf = <Entry extends { text: string }>(all: Entry[]): Entry[] => all.filter(({ text }) => isShown(text));
  const lookups = ledger.lookups.filter(({ heading }) => isShown(heading));
  const rows = lookups.flatMap(({ tables }) => tables.flatMap((table) => table.rows));
  const before: Ledger = {
    ...ledger,
    pinned: ledger.pinned.filter(isShown),
    notes: shownOf(ledger.notes),
    quotes: ledger.quotes.filter((quote) => view.listed?.quotes.includes(idOf(quote)) ?? true),
    lookups: withRows(lookups, new Set(rows.filter((row) => isShown(textOfRow(row))))),
    values: ledger.values.filter(({ text }) => isShown(text) || view.facts.includes(text)),
    requests: shownOf(ledger.requests ?? []),
    files: ledger.files?.filter(({ path }) => isShown(path)),
  };

  const write = (shown: Ledger, wide: boolean): Omit<Selection, "lost"> =>
    writeFacts({
      ...shown,
      pins: [...new Set([...shown.pinned, ...pins])],
      notes: shown.notes.filter(({ text }) => !pins.includes(text)),
      requests: shown.requests ?? [],
      allRequests: ledger.requests ?? [],
      files: shown.files ?? [],
      rows: new Set(shown.lookups.flatMap(({ tables }) => tables.flatMap((table) => table.rows))),
      outcomes: new Set(shown.lookups),
      wide,
    });
  const widest = write(
    { ...before, pinned: [], notes: [], quotes: [], values: [], requests: [], files: [] },
    true,
  ).text;
  const isWide = view.facts.includes(widest.slice(widest.lastIndexOf("\n\n")));
  const after = clean(before);
  return {
    ...write({ ...after, quotes: withoutOrphans(after.quotes, before.quotes) }, isWide),
    lost: view.listed?.lost ?? [],
  };
}

/** A quote goes with one that it needs. */
function withoutOrphans(left: Quote[], before: Quote[]): Quote[] {
  const gone = before.map(idOf).filter((id) => !left.some((quote) => idOf(quote) === id));
  const whole = left.filter(
    ({ needs, later }) => ![...needs, ...later.map(([id]) => id)].some((id) => gone.includes(id)),
  );
  return whole.length === left.length ? left : withoutOrphans(whole, before);
}
