import type { Log } from "../base/events.js";
import { tokensOfNotes, trimNotes } from "../facts/choose-notes.js";
import { addNotes, type NoteContext, type Shown } from "../facts/notes.js";
import { runsOf } from "../facts/write-quotes.js";
import type { CountTokens } from "../messages/counter.js";
import { type Item, tokensOf } from "../messages/item.js";
import { readSafely } from "../secrets/answers.js";
import { idOf, type Note, type Quote } from "../state/ledger.js";
import type { Line } from "./chunks.js";
import { type Form, writeForm } from "./form.js";
import { type NoteRoom, WORDS_A_LINE } from "./prompts.js";

/** What a run of answers has made of the notes. */
export interface Noted {
  notes: Note[];
  /** The places among the messages of those that the notes stand for. The others get quotes. */
  covered: Set<number>;
  /** The quotes that the model dropped, by `idOf`. */
  dropped: string[];
}

export interface Start extends Omit<NoteContext, "secrets"> {
  notes: Note[];
  /** Those that the agent is shown beside the notes. The model can drop them as it does a note. */
  quotes: Quote[];
  /** The messages to read, and the few before them. */
  items: Item[];
  before: Item[];
  /** The tokens that the notes may take in the record. */
  room: number;
  count: CountTokens;
}

/** A line of the length that is asked for, with its share of the days' headings. */
const LINE_TOKENS = Math.round(WORDS_A_LINE * 1.6);
/** The model aims a little under the room, since it overshoots. */
const AIM = 0.95;
/** With less room than this, in tokens, the notes are for what the assistant must act on, and nothing else. */
const AMPLE = 1000;
/** The most that one answer may add: a part of what it read, within these numbers of lines. */
const SHARE_OF_CHUNK = 0.25;
const FEWEST_LINES = 10;
const MOST_LINES = 60;

/** The notes, while the model reads on from chunk to chunk. */
export class Notebook {
  noted: Noted;
  readonly #start: Start;
  #numbered: (Note & { quotes?: Quote[] })[] = [];
  #isHidden = false;
  #said: { texts: string[]; secrets: string[] } | undefined;
  /** The places of the messages that some chunk did not get enough notes of. A large message is in several. */
  readonly #lacking = new Set<number>();
  #tokensLeft: number;

  constructor(start: Start) {
    this.#start = start;
    this.#tokensLeft = tokensOf(start.items);
    this.noted = { notes: start.notes, covered: new Set(), dropped: [] };
  }

  /** The notes as the model is to see them: all, if they fit in so many tokens. */
  show(tokens: number, withQuotes: boolean): string {
    const { quotes, count } = this.#start;
    const held = withQuotes ? quotes.filter((quote) => !this.noted.dropped.includes(idOf(quote))) : [];
    const all = [...this.noted.notes, ...runsOf(held).map((run) => ({ ...run, sources: [] }))];
    this.#numbered = this.#isHidden ? [] : trimNotes(all, tokens, count);
    return writeForm(this.#numbered);
  }

  hide(): void {
    this.#isHidden = true;
  }

  /** What may be added for a chunk of so many tokens, or for any. `tokens` is the most that the answer's notes should take. */
  roomFor(chunk = this.#tokensLeft): Omit<NoteRoom, "hasEarlier"> & { tokens: number } {
    const { room, count, items, isRun } = this.#start;
    const linesIn = (tokens: number): number => Math.round(tokens / LINE_TOKENS);
    const free = linesIn(room * AIM - tokensOfNotes(this.noted.notes, count));
    // One chunk of a long backlog leaves room for the others.
    const fair = Math.min(chunk * SHARE_OF_CHUNK, (room * chunk) / Math.max(chunk, this.#tokensLeft, 1));
    const most = Math.max(1, Math.min(MOST_LINES, linesIn(room), Math.max(FEWEST_LINES, linesIn(fair))));
    const hasTools = items.some(({ entry }) => entry.role === "tool");
    const hasCarried = this.noted.notes.some(({ isEarlier }) => isEarlier);
    return { free, most, isAmple: room >= AMPLE, hasTools, isRun, hasCarried, tokens: most * LINE_TOKENS };
  }

  get secrets(): string[] {
    return this.#read().secrets;
  }

  /** Takes in the answer to a chunk. Unless it `isWhole`, it met its output cap among the notes. */
  add(answer: Form & { summary: string; earlier: string; isWhole: boolean }, chunk: Line[], log: Log): void {
    const { notes, covered, dropped } = this.noted;
    const { texts, secrets } = this.#read();
    const named = answer.drop.flatMap((number) => this.#numbered[number - 1] ?? []);
    const quoted = this.#numbered.filter(({ quotes }) => quotes).map(({ text }) => text);
    const messages = chunk.map(({ index, ...line }): Shown => ({ ...line, said: texts[index] ?? "" }));
    const round = {
      ...answer,
      written: answer.notes,
      dropped: named,
      messages,
      earlier: [answer.earlier, ...quoted].join("\n"),
    };
    const checked = addNotes(notes, round, { ...this.#start, secrets });
    for (const value of checked.invented) {
      log.warn("invented_value", `A note had "${value}", which is not in its sources, so it was not kept.`);
    }

    const places = chunk.map(({ index }) => index);
    for (const [at, place] of places.entries()) {
      if (!answer.isWhole || checked.lacking.includes(messages[at] as Shown)) this.#lacking.add(place);
    }
    this.#tokensLeft -= tokensOf(chunk);
    this.noted = {
      notes: checked.notes,
      covered: new Set([...covered, ...places].filter((place) => !this.#lacking.has(place))),
      dropped: [...dropped, ...named.flatMap(({ quotes = [] }) => quotes.map(idOf))],
    };
  }

  #read(): { texts: string[]; secrets: string[] } {
    this.#said ??= readSafely(this.#start.items, this.#start.before);
    return this.#said;
  }
}
