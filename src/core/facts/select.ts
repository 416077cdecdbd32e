import { runNow } from "../base/steps.js";
import type { CountTokens } from "../messages/counter.js";
import type { Ledger, Quote, Value } from "../state/ledger.js";
import { createValueFinder } from "../values/find.js";
import { markingMentioned, rankRows, SPOKEN_OF } from "./choose-rows.js";
import { Filling, type Scene } from "./filling.js";
import { USED_VALUE, worthNow } from "./value-list.js";
import { type Written, writeFacts } from "./write-facts.js";

export interface Selection extends Written {
  /** What a user would miss that is neither listed nor visible, each in a few words. */
  lost: string[];
}

/** The parts of the room that the stages of `selectFacts` may take, each of what the stages before it left. */
export interface FactShares {
  requests: number;
  files: number;
  outcomes: number;
  usedValues: number;
  mainQuote: number;
  quotesBeforeRows: number;
  otherRows: number;
}

/** In tokens: for all of the facts, for the notes before rows get a turn, for the quotes, and for those with the rows and values. */
export interface FactRoom {
  tokens: number;
  notes: number;
  quotes: number;
  picked: number;
}

/** A value below this worth was among very many in a result. */
const LISTED_VALUE = 0.35;
/** The model is asked to drop a few notes too many. With less than this share of them shown, something else took their room. */
const MOST_NOTES = 0.75;
const LONGEST_NAME = 60;

/** Fills the room with what the agent is likeliest to need. What is not needed of it stays empty. */
export function selectFacts(
  ledger: Ledger,
  scene: Scene,
  room: FactRoom,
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
  const notes = ledger.notes.filter(({ text }) => !pins.includes(text));
  // What matters most is spoken of again, and so comes with the most context. By its size it would lose to small talk.
  const main = ledger.quotes.reduce<Quote | undefined>((a, b) => (b.worth > (a?.worth ?? 0) ? b : a), undefined);

  const record = new Filling({ ...ledger, notes, lookups }, scene, room, count);
  for (const pin of pins) record.addPin(pin);
  if (ledger.requests) {
    record.addRequests(shares.requests);
    record.addFiles(shares.files);
  }
  record.addNotes(room.notes);
  record.within(room.picked, () => {
    record.addOutcomes(shares.outcomes);
    record.addValues(valuesWorth(USED_VALUE), ledger.quotes.length > 0 ? shares.usedValues : 1);
    if (rows.length === 0) record.addNotes(room.tokens);
    record.addQuotes(shares.mainQuote, (quote) => quote === main);
    const hasMore = rows.length > 0 || valuesWorth(LISTED_VALUE).length > record.chosen.values.length;
    record.addQuotes(hasMore ? shares.quotesBeforeRows : 1);
    record.addValues(valuesWorth(LISTED_VALUE), 1);
    record.addRows(
      rows.filter(({ worth }) => worth >= SPOKEN_OF),
      1,
    );
    record.addNotes(room.tokens);
    record.addRows(rows, shares.otherRows);
    record.addQuotes(1);
    record.addValues(values, 1);
    record.widenTables();
  });

  const { chosen } = record;
  const written = writeFacts(chosen);
  const isListed = createValueFinder(written.text);
  // Notes, or a run's list of files, say what was done too.
  const own = notes.filter(({ isEarlier }) => !isEarlier);
  const missing = own.filter((note) => !chosen.notes.includes(note));
  const isOnlyTrace = own.length === 0 && !ledger.files;
  const actions = lookups.filter(({ isAction, heading }) => isOnlyTrace && isAction && !written.text.includes(heading));
  const lost = [
    ...pins.filter((pin) => !chosen.pins.includes(pin)).map((pin) => `the pin "${nameOf(pin)}"`),
    ...missing.filter(({ isFirm }) => isFirm).map(({ text }) => `the note "${nameOf(text)}"`),
    ...(missing.length > own.length * (1 - MOST_NOTES) ? [`${missing.length} of the ${own.length} notes`] : []),
    ...actions.slice(-1).map(({ heading }) => `the call ${nameOf(heading)}`),
    ...valuesWorth(USED_VALUE).flatMap(({ text }) => (isListed(text) ? [] : text)),
    ...(ledger.files ?? []).flatMap(({ changes, path }) => (changes && !written.text.includes(path) ? path : [])),
  ];
  return { ...written, lost };
}

function nameOf(text: string): string {
  const characters = [...text.replace(/\s+/g, " ")];
  return characters.slice(0, LONGEST_NAME).join("") + (characters.length > LONGEST_NAME ? "…" : "");
}
