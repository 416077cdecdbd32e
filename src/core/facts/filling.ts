import { remembering } from "../base/remembering.js";
import type { CountTokens } from "../messages/counter.js";
import type { Ledger, Lookup, Quote, Value } from "../state/ledger.js";
import { HEADINGS } from "../state/record.js";
import { rankNotes, tokensOfNotes } from "./choose-notes.js";
import { chooseQuotes } from "./choose-quotes.js";
import type { Place } from "./choose-rows.js";
import { rankFiles } from "./files.js";
import { rankRequests, withTaskFitted } from "./requests.js";
import { type Chosen, type Sections, textOfSections, writeSections } from "./write-facts.js";

/** What the agent sees anyway. */
export interface Scene {
  /** The summary and the recent messages, and of that what people said. */
  text: string;
  said: string;
  /** The number of the first recent message. */
  firstVisible: number;
  pins: string[];
}

/** A quote is as good as visible when a sentence this long stands in the scene. A short one may stand there by chance. */
const DISTINCT_CHARACTERS = 20;
/** Below this worth for each token, a quote is a greeting or the like, and is not worth paying for on every turn. */
const LEAST_QUOTE_MERIT = 0.25;
/** The share for files that were only looked at. They can be found again. */
const OTHER_FILES = 0.05;
/** How many entries fit is guessed by proportion so many times, and then found by halves. */
const GUESSES = 5;

/** A record that is being filled. Each method adds the best that fit in a share of the room that is left. */
export class Filling {
  chosen: Chosen;
  #used = 0;
  #sections: Sections | undefined;
  readonly #ledger: Ledger;
  readonly #scene: Scene;
  #tokens: number;
  #forQuotes: number;
  readonly #count: CountTokens;

  constructor(ledger: Ledger, scene: Scene, room: { tokens: number; quotes: number }, count: CountTokens) {
    this.chosen = {
      pins: [],
      notes: [],
      requests: [],
      allRequests: ledger.requests?.filter(({ message }) => message < scene.firstVisible) ?? [],
      files: [],
      quotes: [],
      lookups: ledger.lookups,
      rows: new Set(),
      outcomes: new Set(),
      wide: false,
      values: [],
    };
    this.#ledger = ledger;
    this.#scene = scene;
    this.#tokens = Math.max(0, room.tokens);
    this.#forQuotes = room.quotes;
    // Most lines are the same from one try to the next.
    this.#count = remembering(count);
  }

  addPin(pin: string): void {
    const all = [...this.#ledger.pinned, ...this.#scene.pins];
    this.#add([pin], 1, () => ({ pins: inOrder(all, [...this.chosen.pins, pin]) }));
  }

  /** Brings the notes up to so many tokens in all. */
  addNotes(tokens: number): void {
    const { notes } = this.#ledger;
    const have = this.chosen.notes;
    if (have.length === notes.length) return;
    const share = Math.min(1, (tokens - tokensOfNotes(have, this.#count)) / Math.max(1, this.#tokens - this.#used));
    this.#add([true], share, () => ({ notes }));
    if (this.chosen.notes === notes) return;
    const fresh = rankNotes(notes, this.#count).filter((note) => !have.includes(note));
    this.#add(fresh, share, (best) => ({ notes: inOrder(notes, [...have, ...best]) }));
  }

  addRequests(share: number): void {
    const room = (this.#tokens - this.#used) * share;
    const all = withTaskFitted(this.chosen.allRequests, room, this.#count);
    const ranked = rankRequests(all, room);
    this.#add(ranked, 1, (best) => ({ requests: inOrder(all, best) }));
  }

  addFiles(share: number): void {
    const { files = [] } = this.#ledger;
    const ranked = rankFiles(files);
    const changed = ranked.filter(({ changes }) => changes);
    this.#add(changed, share, (best) => ({ files: inOrder(files, best) }));
    const have = this.chosen.files;
    this.#add(ranked.slice(changed.length), OTHER_FILES, (best) => ({ files: inOrder(files, [...have, ...best]) }));
  }

  /** What `add` adds takes at most this. */
  within(tokens: number, add: () => void): void {
    const all = this.#tokens;
    this.#tokens = Math.min(all, this.#used + tokens);
    add();
    this.#tokens = all;
  }

  addValues(ranked: Value[], share: number): void {
    const have = new Set(this.chosen.values);
    const fresh = ranked.filter((value) => !have.has(value));
    this.#add(fresh, share, (best) => ({ values: inOrder(this.#ledger.values, [...have, ...best]) }));
  }

  /** What was done, and then the last word on each thing, newest first. Without it, a request that was met would seem to stand. */
  addOutcomes(share: number): void {
    const { lookups } = this.#ledger;
    const withOutcome = lookups.filter(({ outcome }) => outcome !== undefined);
    const last = new Map(withOutcome.map((lookup) => [lookup.subject ?? lookup.call, lookup]));
    const latest = [...new Set([...lookups.filter(({ isAction }) => isAction), ...last.values()])];
    const rankOf = ({ isAction, subject }: Lookup): number => (isAction ? 2 : subject ? 1 : 0);
    latest.sort((a, b) => rankOf(b) - rankOf(a) || b.message - a.message);
    this.#add(latest, share, (best) => ({ outcomes: new Set(best) }));
  }

  addRows(ranked: Place[], share: number): void {
    const have = this.chosen.rows;
    const fresh = ranked.map(({ row }) => row).filter((row) => !have.has(row));
    this.#add(fresh, share, (best) => ({ rows: new Set([...have, ...best]) }));
  }

  addQuotes(share: number, isWanted: (quote: Quote) => boolean = () => true): void {
    const { quotes } = this.#ledger;
    if (!quotes.some(isWanted)) return;
    const { firstVisible } = this.#scene;
    const visible = [this.#scene.text, ...this.chosen.notes.map(({ text }) => text)].join("\n");
    const have = new Set(this.chosen.quotes);
    const requests = new Map(this.chosen.requests.map(({ message, text }) => [message, text]));
    const isInRequest = (quote: Quote): boolean => requests.get(quote.message)?.includes(quote.text) === true;
    const groups = chooseQuotes(quotes, {
      tokens:
        Math.min(this.#forQuotes, (this.#tokens - this.#used) * share) -
        (have.size > 0 ? 0 : this.#count(HEADINGS.quotes)),
      leastMerit: LEAST_QUOTE_MERIT,
      isVisible: (quote) => have.has(quote) || quote.message >= firstVisible,
      isWanted: (quote) =>
        isWanted(quote) &&
        !isInRequest(quote) &&
        (quote.text.length < DISTINCT_CHARACTERS || !visible.includes(quote.text)),
    });
    const before = this.#used;
    this.#add(groups, 1, (best) => ({ quotes: inOrder(quotes, [...have, ...best.flat()]) }));
    this.#forQuotes -= this.#used - before;
  }

  widenTables(): void {
    if (this.chosen.rows.size > 0) this.#add([true], 1, () => ({ wide: true }));
  }

  /** What is measured is the text itself, since a quote or a row may take a value off the list. */
  #add<Entry>(ranked: Entry[], share: number, adding: (best: Entry[]) => Partial<Chosen>): void {
    const [before, known, used] = [this.chosen, this.#sections, this.#used];
    const room = (this.#tokens - used) * share;
    let fitting = 0;
    let tooMany = Math.min(ranked.length, Math.floor(room / 2)) + 1;
    for (let tries = 1, most = 1; tooMany - fitting > 1; tries++) {
      const changed = adding(ranked.slice(0, most));
      const chosen = { ...before, ...changed };
      const sections = writeSections(chosen, changed, known);
      const lines = textOfSections(sections).split(/(?<=\n)(?!\n)/);
      const size = lines.reduce((sum, line) => sum + this.#count(line), 0);
      if (size > used + room) tooMany = most;
      else [fitting, this.chosen, this.#sections, this.#used] = [most, chosen, sections, size];
      const guess = tries < GUESSES ? (most * room) / Math.max(1, size - used) : (fitting + tooMany) / 2;
      most = Math.min(tooMany - 1, Math.max(fitting + 1, Math.floor(guess)));
    }
  }
}

/** `some`, in the order that they have in `all`. */
function inOrder<Entry>(all: Entry[], some: Entry[]): Entry[] {
  const wanted = new Set(some);
  return [...new Set(all)].filter((entry) => wanted.has(entry));
}
