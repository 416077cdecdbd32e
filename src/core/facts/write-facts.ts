import { groupBy } from "../base/group-by.js";
import { defuse } from "../state/forgery.js";
import {
  idOf,
  type Lookup,
  type Note,
  type Quote,
  type Row,
  type UsedFile,
  type UserMessage,
  type Value,
} from "../state/ledger.js";
import { HEADINGS, type Section } from "../state/record.js";
import { writeTable } from "../tables/write.js";
import { occursIn } from "../values/find.js";
import { narrow, withRows } from "./choose-rows.js";
import { writeFiles } from "./files.js";
import { writeMentions } from "./mentions.js";
import { writeRequests } from "./requests.js";
import { type Line, underDays, writeQuotes } from "./write-quotes.js";

/** What the record is to show. The lists are oldest first. */
export interface Chosen {
  pins: string[];
  notes: Note[];
  /** The user's messages that are shown, and all that could be. */
  requests: UserMessage[];
  allRequests: UserMessage[];
  files: UsedFile[];
  quotes: Quote[];
  /** All results, and the rows to show of them. */
  lookups: Lookup[];
  rows: Set<Row>;
  /** The results that are shown even with no row, for how they went. */
  outcomes: Set<Lookup>;
  /** Whether tables keep their columns of figures that nobody mentioned. */
  wide: boolean;
  values: Value[];
}

export interface Written {
  text: string;
  /** For each item of `factLines(text)`, the texts behind it. */
  shows: string[][];
  /** Its quotes, by `idOf`. */
  quotes: string[];
}

/** The text by which a row is known when it is removed. */
export function textOfRow({ cells }: Row): string {
  return cells.join(", ");
}

export type Sections = Record<Section, Line[]>;

/** In the record's order. */
const ORDER: Section[] = ["pins", "earlier", "requests", "files", "notes", "quotes", "lookups", "values"];

/** The lines of the sections that `changed` bears on, and `known` for the others. */
export function writeSections(chosen: Chosen, changed: Partial<Chosen> = chosen, known?: Sections): Sections {
  const { pins, notes, requests, files, quotes, rows, outcomes, wide } = changed;
  const sections: Sections = {
    pins: pins?.map((pin) => ({ text: defuse(pin), shows: [pin] })) ?? known?.pins ?? [],
    earlier: (notes ? writeNotes(notes.filter(({ isEarlier }) => isEarlier)) : known?.earlier) ?? [],
    requests: (requests ? writeRequests(requests, chosen.allRequests) : known?.requests) ?? [],
    files: (files ? writeFiles(files) : known?.files) ?? [],
    notes: (notes ? writeNotes(notes.filter(({ isEarlier }) => !isEarlier)) : known?.notes) ?? [],
    quotes: (quotes ? writeQuotes(quotes) : known?.quotes) ?? [],
    lookups: (rows || outcomes || wide ? writeLookups(chosen) : known?.lookups) ?? [],
    values: [],
  };
  // A value that a note, a quote or a row shows is not listed again.
  const shown = textOfSections(sections);
  return { ...sections, values: writeValues(chosen.values.filter(({ text }) => !occursIn(shown, text))) };
}

export function textOfSections(sections: Sections): string {
  const written = ORDER.filter((section) => sections[section].length > 0).map((section) => {
    const gap = section === "pins" ? HEADINGS.pins.slice(1) : "\n";
    return HEADINGS[section] + sections[section].map(({ text }) => text).join(gap);
  });
  return written.join("");
}

export function writeFacts(chosen: Chosen): Written {
  const sections = writeSections(chosen);
  const shows = ORDER.flatMap((section) => sections[section].map((line) => line.shows));
  return {
    text: textOfSections(sections),
    shows: shows.filter((texts) => texts.length > 0),
    quotes: chosen.quotes.map(idOf),
  };
}

function writeNotes(notes: Note[]): Line[] {
  return underDays(notes, ({ text }) => [{ text: `- ${text}`, shows: [text] }]);
}

/** A result comes with at least the heading of each later one about the same thing, which may have changed it. */
function writeLookups({ lookups, rows, outcomes, wide }: Chosen): Line[] {
  const subjects = new Set<string | undefined>();
  const shown = lookups.filter((lookup) => {
    const { tables, subject } = lookup;
    const isChosen = outcomes.has(lookup) || tables.some((table) => table.rows.some((row) => rows.has(row)));
    if (isChosen && subject) subjects.add(subject);
    return isChosen || subjects.has(subject);
  });
  return underDays(withRows(shown, rows), ({ heading, outcome, tables }) => {
    const lines = tables.flatMap((table): Line[] => {
      const { rows: kept, ...rest } = wide ? table : narrow(table);
      const texts = writeTable({ ...rest, rows: kept.map(({ cells }) => cells) });
      const all = table.rows.map(textOfRow);
      return texts.map((text, at) => ({ text: defuse(`  ${text}`), shows: at === 0 ? all : all.slice(at - 1, at) }));
    });
    // A table with no name goes on the heading's own line.
    const own = tables[0]?.name === "" ? lines.shift()?.text.trim() : tables.length === 0 && outcome;
    const shows = [heading, ...tables.flatMap((table) => table.rows.map(textOfRow))];
    return [{ text: defuse(`- ${heading}${own ? `: ${own}` : ""}`), shows }, ...lines];
  });
}

function writeValues(values: Value[]): Line[] {
  const bySource = groupBy(values, ({ source }) => source);
  return Array.from(bySource, ([source, own]) => ({
    text: defuse(`- ${source}: ${writeMentions(own.map(({ label, text }) => ({ label, value: text })))}`),
    shows: own.map(({ text }) => text),
  }));
}
