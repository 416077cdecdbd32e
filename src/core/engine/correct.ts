import { SummarizerError } from "../base/errors.js";
import { checkOptions, isText, type Rules } from "../base/options.js";
import { withoutDeleted } from "../facts/earlier.js";
import { keysOf, withPartStruck } from "../facts/named.js";
import { addPins } from "../facts/pins.js";
import { listAgain } from "../facts/relist.js";
import { removalKey, withoutRemoved } from "../facts/remove.js";
import { readQuotes } from "../facts/write-quotes.js";
import { planBudget } from "../plan/budget.js";
import { correctionsKeyOf, shownFacts } from "../plan/view.js";
import { type Checkpoint, type Digest, summaryOf } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import { defuse } from "../state/forgery.js";
import { hashOfRecord } from "../state/record.js";
import { hasSameSaved, type Memory, mapSaved } from "../state/stored.js";
import type { Engine } from "./engine.js";
import { withoutCarried } from "./with-earlier.js";

/** What a person changes in the record. All of it is done, or none, and nothing else changes. */
export interface Correction {
  /** Takes the summary's place. The next summary extends it. */
  summary?: string;
  /** Items of `report.facts`, or a sentence or value from one. They are never listed again. */
  remove?: string[];
  pin?: string[];
  unpin?: string[];
}

type Clean = (ledger: Digest["ledger"]) => Digest["ledger"];

const isTexts: Rules[string] = [
  (value) => Array.isArray(value) && value.every((text) => typeof text === "string" && text.trim()),
  "a list of texts",
];
const RULES: Rules<keyof Correction> = {
  summary: isText,
  remove: isTexts,
  pin: [Array.isArray, "a list of texts"],
  unpin: isTexts,
};
const MOST_REMOVED = 10_000;
const PIN = /^pinned: /;

/** `systemTokens` is the size of the conversation's system prompt, as far as it is known. */
export function correctMemory(memory: Memory, given: Correction, engine: Engine, systemTokens = 0): Memory {
  const { summary, remove = [], pin = [], unpin = [] } = checkOptions(given, RULES, "correct");
  const newest = memory.checkpoints.at(-1);
  const unpinned = [...unpin, ...remove.filter((line) => PIN.test(line))];
  const isUnpinned = (text: string): boolean =>
    unpinned.some((one) => [text, defuse(text)].includes(one.replace(PIN, "")) || one === text);
  const staying = memory.pins.filter((text) => !isUnpinned(text));
  const pins = withPins(staying, pin, engine, Math.max(systemTokens, newest?.view.systemTokens ?? 0));

  const named = remove.filter((line) => !PIN.test(line)).map((line) => keysOf(line, newest, memory.removed));
  const chosen = newest?.digest.ledger.pinned.filter(isUnpinned).map(removalKey) ?? [];
  const removed = [...new Set([...memory.removed, ...chosen, ...named.flatMap(({ keys }) => keys)])];
  if (removed.length > MOST_REMOVED)
    refuse("remove", `At most ${MOST_REMOVED} things can be removed from one conversation.`);
  const parts = named.flatMap(({ part }) => part ?? []);
  const clean: Clean = (ledger) => withoutRemoved(parts.reduce(withPartStruck, ledger), removed);
  const corrected = { ...memory, pins, removed };

  if (summary !== undefined && !newest?.digest.messages) {
    refuse("summary", "Nothing has been summarized yet, so there is no summary to replace. Pin the text instead.");
  }
  // Whatever else was written from the old summary would bring it back.
  const others =
    newest && summary !== undefined ? { checkpoints: [withSummary(newest, summary, engine)], drafts: [] } : memory;
  const checkpoints = others.checkpoints.map((checkpoint) => shownAgain(checkpoint, corrected, clean));
  const drafts = others.drafts.map((draft) => ({ ...draft, digest: cleaned(draft.digest, clean) }));
  const { digest } = checkpoints.at(-1) ?? {};
  const edited = digest && summary !== undefined ? { summary: digest.summary, edition: digest.edition } : memory.edited;
  return { ...corrected, checkpoints, drafts, edited };
}

/** The same memory, if it holds nothing of these conversations. */
export function withoutConversations(memory: Memory, isDeleted: (key: string) => boolean): Memory {
  const clean: Clean = (ledger) => ({ ...ledger, notes: withoutDeleted(ledger.notes, isDeleted) });
  const next = mapSaved(memory, (saved) => {
    const digest = withoutCarried(saved.digest, isDeleted);
    if (digest === saved.digest) return saved;
    const marked = { ...saved, digest: { ...digest, ledger: saved.digest.ledger } };
    return marked.kind === "draft" ? { ...saved, digest } : shownAgain(marked, memory, clean);
  });
  return hasSameSaved(next, memory) ? memory : next;
}

/** Refuses pins that could not all be sent beside a system prompt of this size. */
export function withPins(
  pins: string[],
  added: unknown[],
  { settings, counter }: Engine,
  systemTokens: number,
): string[] {
  if (added.every((pin) => pins.includes(pin as string))) return pins;
  const budget = planBudget(settings, counter, { systemTokens, tools: undefined, replyTokens: undefined, scale: 1 });
  return addPins(pins, added, { hasFacts: Boolean(settings.facts), room: budget.pins, count: counter.text });
}

function refuse(setting: string, message: string): never {
  throw new SummarizerError("invalid_input", message, { setting });
}

function withSummary(checkpoint: Checkpoint, text: string, { settings, counter }: Engine): Checkpoint {
  const summary = defuse(text.trim());
  const tokens = counter.text(summary);
  if (tokens > settings.maxSummaryTokens) {
    refuse(
      "summary",
      `The summary takes ${tokens} tokens, and maxSummaryTokens is ${settings.maxSummaryTokens}. Shorten it, or pin a part.`,
    );
  }
  const { standIn: _standIn, ...digest } = checkpoint.digest;
  return {
    ...checkpoint,
    digest: { ...digest, summary, authorship: { ...digest.authorship, lostPart: false }, edition: digest.edition + 1 },
    view: { ...checkpoint.view, corrected: { sentAs: hashesAsSent(checkpoint) } },
  };
}

function hashesAsSent({ digest, view }: Checkpoint): string[] {
  return (
    view.corrected?.sentAs ?? [view.summary, summaryOf(digest)].map((summary) => hashOfRecord({ ...view, summary }))
  );
}

function cleaned(digest: Digest, clean: Clean): Digest {
  const ledger = clean(ledgerOf(digest));
  const gone = digest.ledger.quotes.filter(({ text }) => !ledger.quotes.some((quote) => quote.text === text));
  // A summary that was made with no model holds quotes too.
  const isGone = (line: string): boolean =>
    readQuotes([line]).said.some(({ text }) => gone.some((quote) => text.includes(quote.text)));
  const without = (text: string): string =>
    text
      .split("\n")
      .filter((line) => !isGone(line))
      .join("\n");
  return {
    ...digest,
    ledger,
    summary: without(digest.summary),
    ...(digest.standIn && { standIn: without(digest.standIn) }),
  };
}

/** The record is written again at once, with the lines that it had. The next turn sends that very text. */
function shownAgain(checkpoint: Checkpoint, memory: Memory, clean: Clean): Checkpoint {
  const digest = cleaned(checkpoint.digest, clean);
  const facts = listAgain(ledgerOf(checkpoint.digest), checkpoint.view, clean, memory.pins);
  const corrected = { sentAs: hashesAsSent(checkpoint), rightFor: correctionsKeyOf(memory) };
  const shown = { summary: summaryOf(digest), ...shownFacts(facts), corrected };
  const { asSent: _asSent, settingsKey: _settingsKey, ...view } = checkpoint.view;
  return { ...checkpoint, digest, view: { ...view, ...shown } };
}
