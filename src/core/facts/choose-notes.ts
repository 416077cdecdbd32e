import type { CountTokens } from "../messages/counter.js";
import type { Note } from "../state/ledger.js";
import { findValues } from "../values/find.js";
import { wordsOf } from "./words.js";

/** What a line's bullet and end take, and a day's heading. */
const LINE_TOKENS = 2;
const DAY_TOKENS = 9;
const VALUE_WORTH = 3;
const FIRM_MERIT = 1000;
/** A word that is this rare, and that so few notes have, says that they are about the same thing. */
export const RARE_WORD = 0.6;
const FEW_NOTES = 3;

export function tokensOfNotes(notes: Note[], count: CountTokens): number {
  return notes.reduce(
    (sum, { text, day }, at) => sum + count(text) + LINE_TOKENS + (day === notes[at - 1]?.day ? 0 : DAY_TOKENS),
    0,
  );
}

/**
 * For when the model has not made room itself: the firm notes first, and then those that say most for their size. Age
 * counts for nothing, but a later note may correct an earlier one about the same thing, so it never goes before that.
 */
export function rankNotes(notes: Note[], count: CountTokens): Note[] {
  const holders = new Map<string, Note[]>();
  const merits = new Map<Note, number>();
  for (const note of notes) {
    const words = wordsOf(note.text);
    const worth = [...words.values()].reduce((sum, weight) => sum + weight, VALUE_WORTH * findValues(note.text).length);
    merits.set(note, worth / (count(note.text) + LINE_TOKENS) + (note.isFirm ? FIRM_MERIT : 0));
    for (const [stem, weight] of words)
      if (weight >= RARE_WORD && !holders.get(stem)?.push(note)) holders.set(stem, [note]);
  }
  const meritOf = (note: Note): number => merits.get(note) ?? 0;
  const own = new Map(merits);
  for (const alike of [...holders.values()].filter(({ length }) => length <= FEW_NOTES)) {
    for (const [at, note] of alike.entries()) {
      merits.set(note, Math.max(meritOf(note), ...alike.slice(0, at).map((earlier) => own.get(earlier) ?? 0)));
    }
  }
  return notes.toReversed().sort((a, b) => meritOf(b) - meritOf(a));
}

/** The notes that fit, in their order. */
export function trimNotes(notes: Note[], tokens: number, count: CountTokens): Note[] {
  if (tokensOfNotes(notes, count) <= tokens) return notes;
  const days = new Set<string | undefined>([undefined]);
  const kept = new Set<Note>();
  let free = tokens;
  for (const note of rankNotes(notes, count)) {
    free -= count(note.text) + LINE_TOKENS + (days.has(note.day) ? 0 : DAY_TOKENS);
    if (free < 0) break;
    days.add(note.day);
    kept.add(note);
  }
  return notes.filter((note) => kept.has(note));
}
