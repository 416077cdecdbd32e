import { SummarizerError } from "../base/errors.js";
import { checkOptions, isText, type Rules } from "../base/options.js";
import { isIdentifier, mentionsInProse } from "../facts/mentions.js";
import { addPins } from "../facts/pins.js";
import { removalKey, textsOf, withoutRemoved } from "../facts/remove.js";
import { occursIn } from "../facts/values.js";
import { readQuotes } from "../facts/write-quotes.js";
import { listFacts, shownFacts } from "../plan/view.js";
import { type Checkpoint, type Digest, summaryOf } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import { defuse, factLines, hashOfRecord } from "../state/record.js";
import type { Memory } from "../state/stored.js";
import type { Engine } from "./engine.js";

/** What a person changes in the record. All of it is done, or none. */
export interface Correction {
  /** Takes the summary's place. The next summary extends it. */
  summary?: string;
  /** Items of `report.facts`, or a sentence or value from one. They are never listed again. */
  remove?: string[];
  pin?: string[];
  unpin?: string[];
}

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

export function correctMemory(memory: Memory, given: Correction, engine: Engine): Memory {
  const { summary, remove = [], pin = [], unpin = [] } = checkOptions(given, RULES, "correct");
  const newest = memory.checkpoints.at(-1);
  const unpinned = [...unpin, ...remove.filter((line) => PIN.test(line))];
  const isUnpinned = (text: string): boolean =>
    unpinned.some((one) => [text, defuse(text)].includes(one.replace(PIN, "")) || one === text);
  const pins = addPins(
    memory.pins.filter((text) => !isUnpinned(text)),
    pin,
    engine.settings,
  );
  const keys = [
    ...(newest?.digest.ledger.pinned.filter(isUnpinned).map(removalKey) ?? []),
    ...remove.filter((line) => !PIN.test(line)).flatMap((line) => keysOf(line, newest, memory.removed)),
  ];
  const removed = [...new Set([...memory.removed, ...keys])];
  if (removed.length > MOST_REMOVED)
    refuse("remove", `At most ${MOST_REMOVED} things can be removed from one conversation.`);
  const corrected = { ...memory, pins, removed };
  if (summary === undefined && remove.length + unpin.length === 0) return corrected;

  // Whatever else was written from the old summary would bring it back.
  const others =
    summary === undefined
      ? memory
      : {
          checkpoints:
            newest && newest.digest.messages > 0
              ? [withSummary(newest, summary, engine)]
              : refuse(
                  "summary",
                  "Nothing has been summarized yet, so there is no summary to replace. Pin the text instead.",
                ),
          drafts: [],
        };
  const checkpoints = others.checkpoints.map((checkpoint) => shownAgain(checkpoint, corrected, engine));
  const drafts = others.drafts.map((draft) => ({ ...draft, digest: cleaned(draft.digest, removed) }));
  const { digest } = checkpoints.at(-1) ?? {};
  const edited = digest && summary !== undefined ? { summary: digest.summary, edition: digest.edition } : memory.edited;
  return { ...corrected, checkpoints, drafts, edited };
}

function refuse(setting: string, message: string): never {
  throw new SummarizerError("invalid_input", message, { setting });
}

/** The keys of all that a line shows. An identifier that nothing else holds goes too, or it would be listed bare in its place. */
function keysOf(given: string, checkpoint: Checkpoint | undefined, removed: string[]): string[] {
  const line = given.trim();
  const values = mentionsInProse(line, [])
    .filter(isIdentifier)
    .map(({ value }) => value);
  const texts = checkpoint ? textsOf(ledgerOf(checkpoint.digest)) : [];
  const shown = checkpoint?.view.lineKeys?.[factLines(checkpoint.view.facts).indexOf(given)];
  const found = shown ?? meantBy(line, texts, values.includes(line)).map(removalKey);
  if (found.length === 0 && !removed.includes(removalKey(line))) {
    refuse(
      "remove",
      `The record holds no ${JSON.stringify(line.slice(0, 80))}. Pass one of its lines, sentences or values as it stands.`,
    );
  }
  const others = texts.filter((text) => !values.includes(text) && !found.includes(removalKey(text)));
  const own = values.filter((value) => !others.some((text) => occursIn(text, value)));
  return [...found, ...[line, ...own].map(removalKey)];
}

/** An identifier means all that holds it. Any other part of a text must be a part of one text only. */
function meantBy(line: string, texts: string[], isValue: boolean): string[] {
  const said = readQuotes([`- ${line}`]).said.map(({ text }) => text);
  const whole = texts.filter(
    (text) => text === line || said.some((one) => occursIn(one, text)) || isFragmentOf(line, text),
  );
  if (whole.length > 0 && !isValue) return whole;
  const holding = [...new Set(texts.filter((text) => occursIn(text, line)))];
  if (holding.length > 1 && !isValue) {
    refuse(
      "remove",
      `${JSON.stringify(line.slice(0, 80))} is in ${holding.length} places in the record. Pass the whole sentence or row.`,
    );
  }
  return holding;
}

/** A line of version 1 joins several fragments of one speaker's. */
function isFragmentOf(line: string, fragment: string): boolean {
  const [source, text] = fragment.split(/: (?:\(\S+\) )?(.*)/s);
  return text !== undefined && line.startsWith(`${source}: `) && line.includes(text);
}

function withSummary({ digest, view, proof }: Checkpoint, text: string, { settings, counter }: Engine): Checkpoint {
  const summary = defuse(text.trim());
  const tokens = counter.text(summary);
  if (tokens > settings.maxSummaryTokens) {
    refuse(
      "summary",
      `The summary takes ${tokens} tokens, and maxSummaryTokens is ${settings.maxSummaryTokens}. Shorten it, or pin a part.`,
    );
  }
  return {
    kind: "checkpoint",
    digest: { ...digest, summary, lostPart: false, edition: digest.edition + 1 },
    view: withSentAs({ digest, view }),
    proof,
  };
}

function withSentAs({ digest, view }: Omit<Checkpoint, "kind">): Checkpoint["view"] {
  const sentAs = view.sentAs ?? [view.summary, summaryOf(digest)].map((summary) => hashOfRecord({ ...view, summary }));
  return { ...view, sentAs };
}

function cleaned(digest: Digest, removed: string[]): Digest {
  const ledger = withoutRemoved(ledgerOf(digest), removed);
  const gone = digest.ledger.quotes.filter(({ text }) => removed.includes(removalKey(text)));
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

/** The record is written again at once, for whoever reads it before the next turn. That turn fits it to the window. */
function shownAgain(checkpoint: Checkpoint, memory: Memory, { settings, counter }: Engine): Checkpoint {
  const digest = cleaned(checkpoint.digest, memory.removed);
  const summary = summaryOf(digest);
  const tokens = counter.text(checkpoint.view.facts) + (checkpoint.view.version === 1 ? 100 : 0);
  // Whoever corrects may not have the settings that the conversation runs with, so facts are listed if there were any.
  const context = { settings: { ...settings, facts: true }, counter, conversation: memory };
  const facts = listFacts(digest, { summary, items: [] }, tokens, context);
  const view = { ...withSentAs(checkpoint), summary, ...shownFacts(facts), settingsKey: "" };
  return { ...checkpoint, digest, view };
}
