import { runNow } from "../base/steps.js";
import { tokensOfPins } from "../facts/pins.js";
import type { Selection } from "../facts/select.js";
import type { Clearing } from "../messages/cleared.js";
import { clipAtSentence } from "../messages/clip.js";
import { MESSAGE_TOKENS } from "../messages/counter.js";
import { isRequest } from "../messages/exchanges.js";
import { type Item, tokensOf } from "../messages/item.js";
import { dropCitations, withOrphansAsText } from "../messages/references.js";
import { dropBoundThinking } from "../messages/thinking.js";
import { type Digest, summaryOf, type View } from "../state/checkpoint.js";
import { positionsOf, type Repeats } from "../state/held.js";
import { asOwnWords } from "../state/own-words.js";
import { type PlanContext, recallRoom } from "./budget.js";
import { chooseRepeats, type Messages, type Pointed } from "./choose-repeats.js";
import { withCallsShortened, withRepeats } from "./repeats.js";
import { livePositions } from "./request.js";
import { LEAST_FACTS } from "./shares.js";
import { leastTokens, shorteningOversize, squeeze } from "./squeeze.js";
import {
  correctionsKeyOf,
  factsRoom,
  firmTokens,
  isCurrent,
  listFacts,
  newView,
  newViewPosition,
  recordTokens,
  type ShownFacts,
  shownFacts,
} from "./view.js";

/** A digest, and the messages that would go with it. */
export interface Candidate extends Messages {
  /** How it was last shown, if it has been. */
  view: View | undefined;
  /** Absent until results have been cleared from `tail`. */
  cleared?: Cleared | undefined;
  /** The dates that go before some of the messages, by position. */
  dates?: Map<number, string>;
}

export interface Cleared {
  clearing: Clearing;
  /** The messages after the cut, as they were given. */
  originals: Item[];
  /** How many messages were changed, and the tokens that they lost. */
  messages: number;
  tokens: number;
}

/** A candidate that fits the budget. */
export interface Window {
  digest: Digest;
  view: View;
  /** The messages after the record as they were given, and as they are to be sent. */
  originals: Item[];
  items: Item[];
  /** The positions of the live request. */
  live: number[];
  /** Whether messages were shortened for this call only. */
  squeezed: boolean;
  /** Whether results were made text, because their call could not be repeated. */
  lostCalls: boolean;
}

/** The window of a candidate, if it fits with the room for recall left free and with nothing squeezed. */
export function fitWindow(candidate: Candidate, context: PlanContext): Window | undefined {
  const { digest, tail } = candidate;
  const { settings, counter, budget } = context;
  if (tail.length * MESSAGE_TOKENS > budget.room) return undefined;
  const current = currentView(candidate, context);
  const repeats = current?.repeats ?? chooseRepeats(candidate, context);
  const fixedAt = current?.fixedAt ?? newViewPosition(candidate, context);
  const { sent, ...arranged } = arrange(candidate, repeats, fixedAt, context);
  if (leastTokens(sent, budget) > budget.room) return undefined;
  const items = settings.onOversize === "shorten" ? runNow(shorteningOversize(sent, budget, counter)) : sent;

  let view = current;
  if (!view) {
    const summary = clipAtSentence(summaryOf(digest), budget.summary, counter.text);
    const usesTools = digest.ledger.lookups.length > 0 || items.some(({ entry }) => entry.role === "tool");
    const share = factsRoom(digest, summary, usesTools, context) * leftByStanding(items, repeats, context);
    const tokens = Math.max(Math.floor(share), pinsRoom(context));
    const facts = asCorrected(candidate, context) ?? shownFacts(listFacts(digest, { summary, items }, tokens, context));
    view = newView(fixedAt, { summary, ...facts, repeats, ...clearingOf(candidate) }, context);
  }
  const window = { digest, view, ...arranged, items, squeezed: false };
  return tokensOf(items) <= messageRoom(window, context) ? window : undefined;
}

function pinsRoom({ conversation, counter, budget }: PlanContext): number {
  return Math.min(budget.pins, tokensOfPins(conversation.pins, counter.text));
}

/** A correction changes only what it names, so the facts that it left are sent as they are. */
function asCorrected({ view }: Candidate, context: PlanContext): ShownFacts | undefined {
  const { settings, conversation, counter, budget } = context;
  if (!view?.corrected || !settings.facts || view.corrected.rightFor !== correctionsKeyOf(conversation))
    return undefined;
  const { facts, listed } = view;
  const most = Math.max(budget.facts, budget.factsWithoutTools) + budget.summary + pinsRoom(context);
  return counter.fixed(facts) <= most ? { facts, listed } : undefined;
}

/** The window of a candidate that takes room from recall, the record and then messages, unless even that cannot fit. */
export function squeezeWindow(candidate: Candidate, context: PlanContext): Window | undefined {
  const unchanged = withLastView(candidate, context);
  if (unchanged) return unchanged;
  const all = chooseRepeats(candidate, context);
  const window = squeezeBeside(all, candidate, context);
  if (window && !shortensRequest(window)) return window;
  const least = chooseRepeats(candidate, context, true);
  const isSame = positionsOf(least).length === positionsOf(all).length;
  return (isSame ? undefined : squeezeBeside(least, candidate, context)) ?? window;
}

/** Giving up the room for recall moves no prefix, so it comes before a new view. */
function withLastView(candidate: Candidate, context: PlanContext): Window | undefined {
  const view = currentView(candidate, context);
  if (!view) return undefined;
  const { sent, ...arranged } = arrange(candidate, view.repeats, view.fixedAt, context);
  if (recordTokens(view, context) + tokensOf(sent) > context.budget.room) return undefined;
  return { digest: candidate.digest, view, ...arranged, items: sent, squeezed: false };
}

function shortensRequest({ originals, items, live }: Window): boolean {
  return items.some((item, at) => live.includes(item.position) && isRequest(item) && item !== originals[at]);
}

function squeezeBeside(repeats: Repeats, candidate: Candidate, context: PlanContext): Window | undefined {
  const { digest } = candidate;
  const { settings, counter, budget } = context;
  const fixedAt = newViewPosition(candidate, context);
  const { sent, ...arranged } = arrange(candidate, repeats, fixedAt, context);
  const leastFacts = Math.min(
    budget.facts,
    Math.floor(budget.facts * LEAST_FACTS) + firmTokens(digest.ledger, context),
  );
  const input = {
    items: sent,
    comesFirst: (item: Item): boolean =>
      item.position < digest.firstKept || (isRequest(item) && arranged.live.includes(item.position)),
    summary: clipAtSentence(summaryOf(digest), budget.summary, counter.text),
    pins: pinsRoom(context),
    mostFacts: Math.max(factsRoom(digest, summaryOf(digest), true, context), pinsRoom(context)),
    leastFacts: settings.onOversize === "throw" ? 0 : leastFacts,
    listFacts: (tokens: number, items: Item[], summary: string): Selection =>
      listFacts(digest, { summary, items }, tokens, context),
  };
  const fit = squeeze(input, budget, counter);
  if (!fit) return undefined;

  const { items, summary, facts } = fit;
  const view = newView(fixedAt, { summary, ...shownFacts(facts), repeats, ...clearingOf(candidate) }, context);
  const squeezed = items.some((item, at) => item !== sent[at]);
  // The next call may shorten another way, so this view must not be reused, nor the thinking that is made under it.
  if (squeezed) delete view.settingsKey;
  return { digest, view, ...arranged, items, squeezed };
}

function clearingOf({ cleared }: Candidate): Pick<View, "clearing"> {
  return cleared ? { clearing: cleared.clearing } : {};
}

/** The last view, unless something has changed, or a message has come that needs a call which it does not repeat. */
function currentView(candidate: Candidate, context: PlanContext): View | undefined {
  const { view, needed, cleared, pointed } = candidate;
  if (!view || !isCurrent(view, context)) return undefined;
  const keyOf = (clearing?: Clearing): string => `${clearing?.before} ${clearing?.spared}`;
  if (keyOf(view.clearing) !== keyOf(cleared?.clearing)) return undefined;
  const isNew = ({ position, pointer }: Pointed): boolean =>
    pointer >= view.fixedAt && !view.repeats.standing.includes(position);
  const wanted = pointed.filter(isNew).map(({ position }) => position);
  const comesBack = (position: number): boolean => wanted.includes(position);
  if (wanted.length > 0 && chooseRepeats(candidate, context).standing.some(comesBack)) return undefined;
  const lacksCall = needed.some(({ position }) => !view.repeats.standing.includes(position));
  return lacksCall && !view.repeats.leftOut?.calls ? undefined : view;
}

/** The messages after the record. `sent` lacks stale thinking, which goes before anything is measured or shortened. */
function arrange(
  { digest, tail, earlier, needed }: Candidate,
  repeats: Repeats,
  fixedAt: number,
  context: PlanContext,
): Pick<Window, "originals" | "live" | "lostCalls"> & { sent: Item[] } {
  const { settings, counter } = context;
  const known = [...earlier, ...needed.filter((item) => !earlier.some(({ position }) => position === item.position))];
  known.sort((a, b) => a.position - b.position);
  const whole = withRepeats({ repeats, earlier: known, tail }, counter, (group) =>
    withCallsShortened(group, repeats.only ?? [], context),
  ).map((item) => asOwnWords(item, counter));
  const valid = digest.messages > 0 ? withOrphansAsText(whole, counter) : whole;
  const originals = digest.messages > 0 ? dropCitations(valid, digest.held.hadSource ? fixedAt : 0, counter) : valid;
  const sent = settings.keepThinking ? originals : dropBoundThinking(originals, fixedAt, counter);
  return { originals, sent, live: livePositions(digest, tail), lostCalls: valid !== whole };
}

/** Standing messages take their room from every share alike, as the system prompt does. */
function leftByStanding(items: Item[], { standing }: Repeats, { budget }: PlanContext): number {
  const taken = tokensOf(items.filter(({ position }) => standing.includes(position)));
  return Math.max(0, 1 - taken / Math.max(1, budget.room - budget.frame - budget.summary));
}

/** What is left for the messages beside the record and the room held back for recall. */
export function messageRoom({ digest, view, items }: Window, context: PlanContext): number {
  const { budget, counter } = context;
  const recall =
    digest.messages > 0
      ? Math.floor(recallRoom(budget, counter.fixed(view.facts)) * leftByStanding(items, view.repeats, context))
      : 0;
  return budget.room - recordTokens(view, context) - recall;
}
