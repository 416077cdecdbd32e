// Notes that go from one conversation to the user's next.

import type { CountTokens } from "../messages/counter.js";
import { emptyLedger, type Note } from "../state/ledger.js";
import { datedLines, linesOf, type Section } from "../state/record.js";
import { rankNotes, tokensOfNotes } from "./choose-notes.js";
import { withoutRemoved } from "./remove.js";

/** What one conversation hands on. */
export interface Legacy {
  notes: Note[];
  openedAt: number;
  /** The keys of what was removed from it or dropped, which no later conversation is to get from an older one. */
  removed: string[];
}

/** The most of the room that firm notes take before the newest conversation's others get a turn. */
const FIRM_SHARE = 0.65;
const HANDED_ON: Section[] = ["requests", "notes", "quotes", "lookups", "values"];

/** The lines of a record, each as a note under its day. A table or a message of several lines is one. */
export function linesAsNotes(facts: string): Note[] {
  return HANDED_ON.flatMap((section) => {
    const notes: Note[] = [];
    for (const { line, day } of datedLines(linesOf(facts, section))) {
      const last = notes.at(-1);
      if (last && line.startsWith(" ")) last.text += `; ${line.trim()}`;
      else notes.push({ text: line.slice(2).replace(/\s+/g, " "), day, sources: [] });
    }
    return notes;
  });
}

/** Chooses from what was handed on, newest conversation first. The firm notes of all go before the others. */
export function chooseEarlier(legacies: Legacy[], tokens: number, count: CountTokens): Note[] {
  const byConversation = legacies.map(({ notes, openedAt }) => {
    const removed = legacies.flatMap((other) =>
      other.openedAt >= openedAt && other.notes !== notes ? other.removed : [],
    );
    return withoutRemoved({ ...emptyLedger(), notes }, removed).notes;
  });
  const ranked = byConversation.map((notes) => rankNotes(notes, count));
  // What may correct a firm note ranks among the firm ones.
  const firm = ranked.flatMap((notes) => notes.slice(0, notes.findLastIndex(({ isFirm }) => isFirm) + 1));
  const inOrder = byConversation.toReversed().flat();
  const chosen = new Map<string, Note>();
  const shown = (): Note[] => inOrder.filter((note) => chosen.get(note.text) === note);
  const stages: [Note[], number][] = [
    [firm, tokens * FIRM_SHARE],
    [ranked[0] ?? [], tokens],
    [firm, tokens],
    [ranked.flat(), tokens],
  ];
  for (const [notes, most] of stages) {
    for (const note of notes) {
      if (chosen.has(note.text)) continue;
      chosen.set(note.text, note);
      if (tokensOfNotes(shown(), count) <= most) continue;
      // A later note may correct an earlier one, and ranks above it. So none is passed over.
      chosen.delete(note.text);
      break;
    }
  }
  return shown().map((note) => ({ ...note, isEarlier: true }));
}

export function withoutDeleted(notes: Note[], isDeleted: (key: string) => boolean): Note[] {
  return notes.filter(({ from }) => !from?.some(isDeleted));
}
