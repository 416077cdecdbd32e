import { runGently, runNow } from "../base/steps.js";
import { chooseQuotes } from "../facts/choose-quotes.js";
import { extractQuotes } from "../facts/extract.js";
import { extendLedger } from "../facts/ledger.js";
import type { LineChoice } from "../facts/line-choice.js";
import { withoutRemoved } from "../facts/remove.js";
import { scanMessagesAhead } from "../facts/scan.js";
import { readQuotes } from "../facts/write-quotes.js";
import { clearItems } from "../messages/cleared.js";
import { clipAtSentence } from "../messages/clip.js";
import { daysOf, type Item, tokensOf } from "../messages/item.js";
import type { Budget } from "../plan/budget.js";
import { canClear } from "../plan/clear.js";
import { hold } from "../plan/hold.js";
import { type Digest, endOf, hasBacklog, numberAt, summaryOf } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import type { Conversation } from "../state/conversation.js";
import { emptyHeld } from "../state/held.js";
import { emptyLedger, type Ledger } from "../state/ledger.js";
import type { Task } from "../summary/caller.js";
import { extendSummary } from "../summary/extend.js";
import { readAt, readNeeded } from "./candidate.js";
import type { Engine } from "./engine.js";
import { loadWriter } from "./load-writer.js";

export interface Work extends Task {
  engine: Engine;
  conversation: Conversation;
  budget: Budget;
  focus?: string | undefined;
  background?: boolean;
  /** Collects the keys of `engine.paidAnswers` that are not needed once the digest has been saved. */
  spent: string[];
}

export interface Cut {
  firstKept: number;
  /** How far the model is to read: up to the cut, or past it. */
  readUpTo: number;
}

const MOST_REFUSED = 100;
/** In tokens. Adding more than this to a ledger takes long enough to hold up a server's other requests. */
const LONG_READ = 20_000;

/** Moves the cut: the only step that calls a model. It changes nothing, and returns the next digest. */
export async function extendDigest(given: Digest, cut: Cut, work: Work): Promise<Digest> {
  const { engine, conversation, log, background = false } = work;
  const { firstKept } = cut;
  const base = await withWholeLedger(given, work);
  const from = Math.min(base.firstKept, base.firstUnread);
  const items = await conversation.read([[from, cut.readUpTo]]);
  const between = (start: number, end: number): Item[] =>
    items.filter(({ position }) => position >= start && position < end);

  const { summary, firstUnread, choice, refused, lostPart } = await readOn(
    base,
    between(base.firstUnread, cut.readUpTo),
    cut,
    work,
  );
  const end = Math.max(firstKept, firstUnread);
  const needsQuotes = engine.settings.facts || !engine.writer || firstUnread < firstKept;
  const ledger = needsQuotes
    ? await addToLedger(base.ledger, between(endOf(base), end), work, choice)
    : { ...emptyLedger(), messages: numberAt(base, end) - 1 };

  const leaving = between(base.firstKept, firstKept);
  const held = hold(base.held, await readAt(conversation, base.held.standing), leaving);
  const digest = withPickedSentences(
    {
      firstKept,
      firstUnread,
      hash: conversation.hash(end),
      summary,
      source: engine.writer ? "model" : "extractive",
      messages: base.messages + leaving.length,
      tokens: base.tokens + tokensOf(leaving),
      ledger,
      edition: base.edition,
      held,
      ...(refused.length > 0 && { refused }),
      ...((lostPart || base.lostPart) && { lostPart: true }),
      ...(base.forced && { forced: true }),
    },
    work,
  );
  const changed = firstUnread > base.firstUnread || (hasBacklog(digest) && leaving.length > 0);
  if (changed) log.emit({ type: "summary", summary: summaryOf(digest), background });
  return digest;
}

/** Has the model read on from where it stopped, and says how far it got. */
async function readOn(
  base: Digest,
  unread: Item[],
  cut: Cut,
  work: Work,
): Promise<Pick<Digest, "summary" | "firstUnread" | "lostPart"> & { choice: LineChoice; refused: number[] }> {
  const { engine, conversation, budget, log, background = false } = work;
  const unchanged = {
    summary: base.summary,
    firstUnread: base.firstUnread,
    choice: { keep: [], drop: [] },
    refused: base.refused ?? [],
  };
  if (base.firstUnread >= cut.firstKept) return unchanged;
  if (engine.modelStatus.paused && engine.settings.onModelError === "fallback") return unchanged;
  const { settings, writer } = await loadWriter(engine);
  log.emit({ type: "start", messages: writer ? unread.length : cut.firstKept - base.firstUnread, background });
  if (!writer) return { ...unchanged, firstUnread: cut.firstKept };

  const firstNumber = numberAt(base, base.firstUnread);
  const earlier = withoutRemoved(base.ledger, conversation.removed).quotes;
  const held = new Set(
    chooseQuotes(earlier, { tokens: budget.facts, isVisible: ({ message }) => message >= firstNumber }).flat(),
  );
  // A `redact` hook could not know a piece that was cut from its key, or from the rest of its pattern.
  const lines = { quotes: !settings.redact };
  const material = {
    summary: base.summary,
    quotes: earlier.filter((quote) => held.has(quote) && !unchanged.refused.includes(quote.message)),
    items: canClear({ settings, conversation }) ? clearItems(unread, cut.firstKept, engine.counter, lines) : unread,
    earlierCalls: await readNeeded(conversation, unread),
    days: daysOf(unread, engine.dayOf, hasBacklog(base) ? undefined : base.ledger.day),
    firstNumber: settings.facts ? firstNumber : undefined,
  };
  const start = `${conversation.owner} ${conversation.hash(base.firstUnread + 1)}`;
  const extension = {
    ...work,
    settings,
    counter: engine.counter,
    writer,
    limit: budget.summary,
    paid: engine.paidAnswers.of(start),
  };
  const { summary, read, choice, refused, lostPart } = await extendSummary(material, extension);
  const firstUnread = base.firstUnread + read;
  if (read > 0) work.spent.push(start);
  const numbers = refused.filter((index) => index < read).map((index) => firstNumber + index);
  return {
    summary,
    firstUnread,
    choice,
    lostPart,
    refused: [...new Set([...unchanged.refused, ...numbers])].slice(-MOST_REFUSED),
  };
}

async function addToLedger(
  ledger: Ledger,
  items: Item[],
  { engine, conversation }: Work,
  choice?: LineChoice,
): Promise<Ledger> {
  const first = items[0]?.position ?? 0;
  const [before] = await conversation.read([[Math.max(0, first - 1), first]]);
  const { patterns = [], memo } = engine.ledgerContext;
  await scanMessagesAhead(items, patterns, memo);
  const earlierCalls = await readNeeded(conversation, items);
  const steps = extendLedger(ledger, items, { before, earlierCalls, choice }, engine.ledgerContext);
  const extended = tokensOf(items) > LONG_READ ? await runGently(steps) : runNow(steps);
  return withoutRemoved(extended, conversation.removed);
}

/** Version 1 kept no sentences and no instructions. Where the messages are still there, they are gone through once more, with no model. */
async function withWholeLedger(digest: Digest, work: Work): Promise<Digest> {
  const { conversation, engine } = work;
  if (!ledgerOf(digest).fromVersion1 || conversation.replaced || !engine.settings.facts) return digest;
  const items = await conversation.read([[0, endOf(digest)]]);
  const ledger = await addToLedger({ ...emptyLedger(), pinned: digest.ledger.pinned }, items, work);
  const held = hold(emptyHeld(), [], items.slice(0, digest.firstKept));
  return { ...digest, ledger, held, summary: digest.source === "extractive" ? "" : digest.summary };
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
