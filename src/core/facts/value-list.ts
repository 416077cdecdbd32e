import { idOf, type Quote, type Value } from "../state/ledger.js";
import type { Kind } from "../values/find.js";
import { freshness } from "./choose-rows.js";
import { isIdentifier, type Mention } from "./mentions.js";
import type { Read } from "./words.js";

/** What people said, and what the agent acted on, is likelier to be needed again than what a tool listed. */
export const VALUE_WORTH = { user: 4, argument: 4, assistant: 3, result: 1.5, other: 0.3 };
/** A value of this worth was said, or passed to a tool. */
export const USED_VALUE = 2;
/** Factors: for the caller's own patterns, and for what is no plain identifier, such as a link. */
const KIND_WORTH: Partial<Record<Kind, number>> = { custom: 2, id: 1 };
const OTHER_KIND_WORTH = 0.7;
/** A value among more than this many counts for less. */
const FEW_VALUES = 8;
/** Each further mention adds this part of its own worth, up to a limit. */
const REPEAT_WORTH = 0.25;
const MOST_WORTH = 8;
/** One text's values of one kind are worth the same, and far fewer are kept, so the rest would only be trimmed again. */
const MOST_ADDED = 5000;

/** A day in this form is there to be passed to a tool, so it is listed as an identifier is. */
const ISO_DAY = /^\d{4}-\d\d-\d\d$/;
/** Three digits or more on their own, as in "mine ends in 141". A host may carry forward our mark of a shortened text. */
const LOOSE_DIGITS = /(?<![\d.,]|shortened from )\d{3,}(?![.,]?\d)/;

export function worthNow({ worth, message }: Value, now: number): number {
  return worth * freshness(message, now);
}

/** The values that can be listed bare, each once, in the order of their first mention. */
export class ValueList {
  readonly #values: Map<string, Value>;

  constructor(values: Value[]) {
    this.#values = new Map(values.map((value) => [value.text, value]));
  }

  get all(): Value[] {
    return [...this.#values.values()];
  }

  add(mentions: Mention[], where: Pick<Value, "source" | "worth" | "message" | "quote">): void {
    const distinct = new Map<string, Mention>();
    for (const mention of mentions) {
      const canStandBare = isIdentifier(mention) || ISO_DAY.test(mention.value);
      if (canStandBare && !distinct.has(mention.value)) distinct.set(mention.value, mention);
    }
    const share = where.worth / Math.sqrt(Math.max(1, distinct.size / FEW_VALUES));
    const source = where.source.replace(/\s+/g, " ");
    const added = new Map<Kind, number>();
    for (const { value: text, label, kind } of distinct.values()) {
      const old = this.#values.get(text);
      added.set(kind, (added.get(kind) ?? 0) + 1);
      if (!old && (added.get(kind) ?? 0) > MOST_ADDED) continue;
      const both = [share * (KIND_WORTH[kind] ?? OTHER_KIND_WORTH), old?.worth ?? 0];
      const worth = Math.min(MOST_WORTH, Math.max(...both) + REPEAT_WORTH * Math.min(...both));
      // It stays under its first source, unless only a later one says what it is.
      const origin = old && (old.label || !label) ? old : { label, source };
      const quote = old ? where.quote && old.quote : where.quote;
      const value = { text, label: origin.label, source: origin.source, message: where.message };
      this.#values.set(text, { ...value, worth: Math.round(worth * 100) / 100, ...(quote && { quote }) });
    }
  }

  /** A value that was corrected with a few digits cannot be listed beside its correction, so only its quote may show it. */
  dropCorrected(quotes: Quote[], read: Read): void {
    const byId = new Map(quotes.map((quote) => [idOf(quote), quote]));
    for (const { text, quote: id = "" } of this.#values.values()) {
      const quote = byId.get(id);
      const isCorrection = (next: Quote | undefined): boolean =>
        next !== undefined &&
        next.speaker === quote?.speaker &&
        LOOSE_DIGITS.test(next.text) &&
        read(next.text).values.length === 0;
      if (quote?.needs.some((needed) => isCorrection(byId.get(needed)))) this.#values.delete(text);
    }
  }

  /** Keeps the best `most`. Returns whether any that was said or used was dropped. */
  trim(most: number, now: number): boolean {
    if (this.#values.size <= most) return false;
    const ranked = this.all.sort((a, b) => worthNow(b, now) - worthNow(a, now));
    for (const { text } of ranked.slice(most)) this.#values.delete(text);
    return ranked.slice(most).some(({ worth }) => worth >= USED_VALUE);
  }
}
