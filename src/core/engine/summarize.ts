import { runGently, runNow } from "../base/steps.js";
import { trimNotes } from "../facts/choose-notes.js";
import { chooseQuotes, extractQuotes } from "../facts/choose-quotes.js";
import { extendLedger } from "../facts/ledger.js";
import { withoutRemoved } from "../facts/remove.js";
import { scanMessagesAhead } from "../facts/scan.js";
import { readQuotes } from "../facts/write-quotes.js";
import { clipAtSentence } from "../messages/clip.js";
import type { Part } from "../messages/formats/format.js";
import { daysOf, type Item, tokensOf } from "../messages/item.js";
import type { Budget } from "../plan/budget.js";
import { hold } from "../plan/hold.js";
import { presetOf } from "../plan/presets.js";
import { FAIR_PART, LEAST_FAIR_PART, MOST_PICKED, SHARES, SPARE_NOTES } from "../plan/shares.js";
import { canClear } from "../plan/steering.js";
import { notesRoom } from "../plan/view.js";
import { SECRET_RUN } from "../secrets/answers.js";
import { shorteningPart } from "../shorten/messages.js";
import { type Digest, endOf, hasBacklog, numberAt, summaryOf } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import type { Conversation } from "../state/conversation.js";
import { emptyLedger, idOf, type Ledger, type Quote } from "../state/ledger.js";
import type { Task } from "../summary/caller.js";
import { type Answers, type Extended, extendSummary } from "../summary/extend.js";
import { Notebook, type Noted } from "../summary/notebook.js";
import type { Purpose } from "../summary/request.js";
import { readAt, readNeeded } from "./candidate.js";
import { type Engine, loadWriter } from "./engine.js";

export interface Work extends Task, Purpose {
  engine: Engine;
  conversation: Conversation;
  budget: Budget;
  background?: boolean;
  /** Whether the agent will never get this summary, so that it is no event. */
  isAside?: boolean;
  /** Collects the keys of `shared.answers` that are not needed once the digest has been saved. */
  spent: string[];
}

interface Cut {
  firstKept: number;
  /** How far the model is to read: up to the cut, or past it. */
  readUpTo: number;
  /** The newest messages, if they are at hand. A long backlog is then not held in memory twice. */
  tail?: Item[];
}

const MOST_REFUSED = 100;
/** In tokens. Adding more than this to a ledger takes long enough to hold up a server's other requests. */
const LONG_READ = 20_000;

/** Moves the cut: the only step that calls a model. It changes nothing, and returns the next digest. */
export async function extendDigest(base: Digest, cut: Cut, work: Work): Promise<Digest> {
  const { engine, conversation, log, background = false } = work;
  const { firstKept, tail = [] } = cut;
  const from = Math.min(base.firstKept, base.firstUnread);
  const inHand = Math.min(tail[0]?.position ?? cut.readUpTo, cut.readUpTo);
  const items = from < inHand ? (await conversation.read([[from, inHand]])).concat(tail) : tail;
  const between = (start: number, end: number): Item[] =>
    items.filter(({ position }) => position >= start && position < end);

  const unread = between(base.firstUnread, cut.readUpTo);
  const { summary, firstUnread, noted, authorship } = await readOn(base, unread, cut, work);
  const end = Math.max(firstKept, firstUnread);
  const needsQuotes = engine.settings.facts || !engine.writer || firstUnread < firstKept;
  const ledger = needsQuotes
    ? await addToLedger(base, between(endOf(base), end), noted, work)
    : { ...emptyLedger(), messages: numberAt(base, end) - 1 };

  const leaving = between(base.firstKept, firstKept);
  const earlier = await readAt(conversation, [...base.held.standing, ...(base.held.steering ?? [])]);
  const held = hold(base.held, earlier, leaving, { ...engine, conversation, budget: work.budget });
  const next: Digest = {
    firstKept,
    firstUnread,
    hash: conversation.hash(end),
    summary,
    messages: base.messages + leaving.length,
    tokens: base.tokens + tokensOf(leaving),
    ledger,
    edition: base.edition,
    authorship: { ...authorship, isExtractive: !engine.writer },
    held,
    ...(base.forced && { forced: true }),
  };
  const digest = withPickedSentences(next, work);
  const changed = firstUnread > base.firstUnread || (hasBacklog(digest) && leaving.length > 0);
  if (changed && !work.isAside) log.emit({ type: "summary", summary: summaryOf(digest), background });
  return digest;
}

/** Has the model read on from where it stopped, and says how far it got. */
async function readOn(
  base: Digest,
  unread: Item[],
  cut: Cut,
  work: Work,
): Promise<Pick<Extended, "noted"> & Pick<Digest, "summary" | "firstUnread" | "authorship">> {
  const { engine, conversation, budget, log, background = false } = work;
  const unchanged = { ...base, noted: undefined };
  const { authorship: before = {} } = base;
  if (base.firstUnread >= cut.firstKept) return unchanged;
  if (engine.modelStatus.paused && engine.settings.onModelError === "fallback") return unchanged;
  const { settings, writer } = await loadWriter(engine);
  log.emit({ type: "start", messages: writer ? unread.length : cut.firstKept - base.firstUnread, background });
  if (!writer) return { ...unchanged, firstUnread: cut.firstKept };

  const firstNumber = numberAt(base, base.firstUnread);
  // A `redact` hook could not know a piece that was cut from its key, or from the rest of its pattern.
  const items = canClear({ settings, conversation }) && !settings.redact ? await fairParts(unread, work) : unread;
  const material = {
    summary: base.summary,
    usesForm: before.usesForm ?? false,
    notebook: settings.facts ? await openNotebook(base, items, work) : undefined,
    items,
    earlierCalls: await readNeeded(conversation, unread),
    days: daysOf(unread, engine.dayOf, hasBacklog(base) ? undefined : base.ledger.day),
  };
  const start = `${conversation.owner} ${conversation.hash(base.firstUnread + 1)} ${engine.id}`;
  const paid: Answers = engine.shared.answers.get(start) ?? new Map();
  engine.shared.answers.set(start, paid);
  const extension = { ...work, settings, counter: engine.counter, writer, limit: budget.summary, paid };
  const { read, summary, noted, usesForm, ...extended } = await extendSummary(material, extension);
  if (read > 0) work.spent.push(start);
  const numbers = extended.refused.filter((index) => index < read).map((index) => firstNumber + index);
  const refused = [...new Set([...(before.refused ?? []), ...numbers])].slice(-MOST_REFUSED);
  const authorship = { usesForm, refused, lostPart: extended.lostPart || before.lostPart === true };
  return { summary, firstUnread: base.firstUnread + read, noted, authorship };
}

/** Of a very large result or argument in a run, the model reads the start, the end and the identifiers. */
async function fairParts(items: Item[], { budget, engine }: Work): Promise<Item[]> {
  const { counter } = engine;
  const most = Math.max(LEAST_FAIR_PART, Math.floor(budget.room * FAIR_PART));
  const fair: Item[] = [];
  for (const item of items) {
    const parts: Part[] = [];
    for (const part of item.entry.parts) {
      const isLarge =
        item.tokens > most && (part.type === "call" || part.type === "result") && counter.text(part.text) > most;
      parts.push(isLarge ? { ...part, text: await runGently(shorteningPart(part, most, counter)) } : part);
    }
    const entry = { ...item.entry, parts };
    fair.push(item.tokens > most ? { ...item, entry, tokens: counter.entry(entry) } : item);
  }
  return fair;
}

/** The tokens that the notes will have in the next record, if the summary keeps its size and these messages leave. */
function roomOfNotes({ ledger, summary }: Pick<Digest, "ledger" | "summary">, items: Item[], work: Work): number {
  const { engine, conversation, budget } = work;
  const returned = tokensOf(items.filter(({ entry }) => entry.role === "tool"));
  const facts = returned > 0 || ledger.lookups.length > 0 ? budget.facts : budget.factsWithoutTools;
  const spare = budget.summary - (summary ? engine.counter.text(summary) : budget.summary / 2);
  return notesRoom(ledger, facts + Math.max(0, spare), returned, { ...engine, conversation, budget });
}

function readBefore([first]: Item[], { conversation }: Work): Promise<Item[]> {
  const position = first?.position ?? 0;
  return conversation.read([[Math.max(0, position - SECRET_RUN), position]]);
}

async function openNotebook(base: Digest, items: Item[], work: Work): Promise<Notebook> {
  const { removed } = work.conversation;
  const { patterns = [], count } = work.engine.ledgerContext;
  const ledger = withoutRemoved(ledgerOf(base), removed);
  const room = roomOfNotes(base, items, work);
  const firstNumber = numberAt(base, base.firstUnread);
  const choice = { tokens: Math.min(room, MOST_PICKED), isVisible: ({ message }: Quote) => message >= firstNumber };
  const shown = new Set(base.authorship?.usesForm ? chooseQuotes(ledger.quotes, choice).flat() : []);
  const quotes = ledger.quotes.filter(
    (quote) => shown.has(quote) && !base.authorship?.refused?.includes(quote.message),
  );
  const before = await readBefore(items, work);
  const isRun = presetOf(work.engine.settings).toolsSteer;
  return new Notebook({ notes: ledger.notes, quotes, items, before, room, count, patterns, removed, isRun });
}

/** Adds the messages, and what the model has made of all that it read. That may include some that were added while it failed. */
async function addToLedger(base: Digest, items: Item[], noted: Noted | undefined, work: Work): Promise<Ledger> {
  const { engine, conversation } = work;
  const { patterns = [], memo, count } = engine.ledgerContext;
  const { notes = ledgerOf(base).notes, covered = new Set(), dropped = [] }: Partial<Noted> = noted ?? {};
  const firstNumber = numberAt(base, base.firstUnread);
  const quotes = base.ledger.quotes.filter(
    (quote) => !covered.has(quote.message - firstNumber) && !dropped.includes(idOf(quote)),
  );
  const isNoted = ({ position }: Item): boolean => covered.has(position - base.firstUnread);

  await scanMessagesAhead(items, patterns, memo);
  const surroundings = {
    before: await readBefore(items, work),
    earlierCalls: await readNeeded(conversation, items),
    isNoted,
  };
  const steps = extendLedger({ ...base.ledger, notes, quotes }, items, surroundings, engine.ledgerContext);
  const extended = tokensOf(items) > LONG_READ ? await runGently(steps) : runNow(steps);
  const most = (work.budget.summary + Math.max(work.budget.facts, work.budget.factsWithoutTools)) * SPARE_NOTES;
  // A call that has little room, as beside a large system prompt, must not cost the notes that the next could show.
  const kept = trimNotes(notes, Math.max(most, engine.settings.maxTokens * SHARES.withoutRecall.facts), count);
  return withoutRemoved({ ...extended, notes: kept }, conversation.removed);
}

/** Quotes stand in for what the model has yet to read, and for all of it when there is no model. */
function withPickedSentences(digest: Digest, { engine, budget }: Work): Digest {
  const count = engine.counter.text;
  const pick = (first: number, beside: string): string =>
    extractQuotes(
      digest.ledger.quotes,
      [first, numberAt(digest, digest.firstKept)],
      budget.summary - count(beside) - 2,
      count,
    );
  if (engine.writer) {
    const standIn = hasBacklog(digest) && pick(numberAt(digest, digest.firstUnread), digest.summary);
    return standIn ? { ...digest, standIn } : digest;
  }
  // What a person or an earlier model wrote is not among the quotes, so it stays.
  const written = clipAtSentence(
    readQuotes(digest.summary.split("\n")).others.join("\n"),
    Math.floor(budget.summary / 2),
    count,
  );
  return { ...digest, summary: `${written}\n${pick(0, written)}`.trim() };
}
