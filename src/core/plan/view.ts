import { tokensOfNotes } from "../facts/choose-notes.js";
import { tokensOfPins } from "../facts/pins.js";
import { removalKey, withoutRemoved } from "../facts/remove.js";
import { type Selection, selectFacts } from "../facts/select.js";
import { MOST_CHARACTERS_PER_TOKEN } from "../messages/clip.js";
import { MESSAGE_TOKENS } from "../messages/counter.js";
import { hashText } from "../messages/hash.js";
import { type Item, tokensOf } from "../messages/item.js";
import { type Digest, numberAt, type View } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import type { Ledger } from "../state/ledger.js";
import { type RecordText, writeRecord } from "../state/record.js";
import type { Settings } from "../state/settings.js";
import type { Memory } from "../state/stored.js";
import { frameTokens, type PlanContext } from "./budget.js";
import { presetOf } from "./presets.js";
import { BESIDE_NOTES, EARLIER_NOTES, FACT_SHARES, MOST_PICKED, QUOTES_BESIDE_NOTES } from "./shares.js";

/** What a section's heading and its first line's source take. */
const SECTION_TOKENS = 16;

export function settingsKeyOf(settings: Settings, { pins, removed }: Pick<Memory, "pins" | "removed">): string {
  const { maxTokens, maxSummaryTokens, facts, recall, summaryRole, preset, keepTools } = settings;
  const shape = [maxTokens, maxSummaryTokens, Boolean(facts), recall === "auto", summaryRole, ...keepTools];
  const key = shape.join() + (preset ?? "");
  return pins.length + removed.length > 0 ? hashText(JSON.stringify([key, pins, ...removed])) : key;
}

export function correctionsKeyOf({ pins, removed }: Pick<Memory, "pins" | "removed">): string {
  return hashText(JSON.stringify([pins, removed]));
}

/** Whether a view can go on being used: the settings and the messages that it was made for are unchanged. */
export function isCurrent(view: View, { settings, conversation }: PlanContext): boolean {
  if (view.settingsKey !== settingsKeyOf(settings, conversation)) return false;
  return view.fixedAt <= conversation.length && view.hash === conversation.hash(view.fixedAt);
}

/** Where a view that is made now would be fixed. Until something is summarized, cleared, pinned or carried over, there is nothing to fix. */
export function newViewPosition(
  { digest, view, cleared }: { digest: Digest; view: View | undefined; cleared?: unknown },
  { conversation }: PlanContext,
): number {
  return hasRecord(digest, conversation) || cleared || view ? conversation.length : 0;
}

function hasRecord({ messages, ledger }: Digest, { pins }: PlanContext["conversation"]): boolean {
  return messages > 0 || pins.length > 0 || ledger.notes.length > 0;
}

/** The most that a record takes before anything is summarized. */
export function openingTokens(context: PlanContext): number {
  const { conversation, counter, budget } = context;
  const facts = tokensOfPins(conversation.pins, counter.text) + (conversation.earlier ? earlierRoom(context) : 0);
  return facts && facts + budget.frame + 2 * SECTION_TOKENS;
}

/** What the notes of earlier conversations may take. */
export function earlierRoom({ budget, settings }: PlanContext): number {
  const notes = budget.facts * (presetOf(settings).notesShare ?? 1);
  return Math.min(MOST_PICKED, Math.floor(notes * EARLIER_NOTES));
}

export function newView(
  fixedAt: number,
  shown: Pick<View, "summary" | "facts" | "listed" | "repeats" | "clearing">,
  { settings, conversation, budget }: PlanContext,
): View {
  const settingsKey = settingsKeyOf(settings, conversation);
  return { ...shown, fixedAt, hash: conversation.hash(fixedAt), settingsKey, systemTokens: budget.total - budget.room };
}

export type ShownFacts = Pick<View, "facts" | "listed">;

export function shownFacts({ text, shows, quotes, lost }: Selection): ShownFacts {
  return { facts: text, listed: { lineKeys: shows.map((texts) => texts.map(removalKey)), quotes, lost } };
}

export function recordTokens({ summary, facts, asSent }: RecordText, { settings, counter }: PlanContext): number {
  if (asSent) return counter.fixed(writeRecord(settings.finalPrompt, { summary, facts, asSent })) + MESSAGE_TOKENS + 2;
  return summary || facts ? frameTokens(settings, counter) + counter.fixed(summary) + counter.fixed(facts) : 0;
}

/** The facts' share. What a short summary leaves of its own goes to a model that writes notes. */
export function factsRoom(
  { ledger }: Digest,
  summary: string,
  usesTools: boolean,
  { budget, counter }: PlanContext,
): number {
  const spare = Math.min(budget.summary - counter.fixed(summary), tokensOfNotes(ledger.notes, counter.fixed));
  return (usesTools ? budget.facts : budget.factsWithoutTools) + Math.max(0, spare);
}

/** What the notes may take of so many tokens of facts. `returned` is the size of results that the ledger has yet to take in. */
export function notesRoom(ledger: Ledger, tokens: number, returned: number, context: PlanContext): number {
  const { settings, conversation, counter } = context;
  const free = tokens - tokensOfPins([...conversation.pins, ...ledger.pinned], counter.text);
  const { notesShare } = presetOf(settings);
  if (notesShare) return Math.floor(free * notesShare);
  const noted = ledger.notes.map(({ text }) => text).join("\n");
  const cells = ledger.lookups.flatMap(({ heading, tables }) => [
    heading,
    ...tables.flatMap(({ rows }) => rows.flatMap((row) => row.cells)),
  ]);
  const values = ledger.values.filter(({ text }) => !noted.includes(text)).map(({ text, label }) => `${label} ${text}`);
  const most = Math.min(free * BESIDE_NOTES, MOST_PICKED);
  const enough = [...cells, ...values].join(", ").slice(0, Math.max(1, most) * MOST_CHARACTERS_PER_TOKEN);
  const picked = counter.fixed(enough) + returned;
  return Math.floor(free - Math.min(picked && picked + SECTION_TOKENS, most));
}

export function firmTokens({ notes }: Ledger, { counter }: PlanContext): number {
  const firm = notes.filter(({ isFirm }) => isFirm);
  return firm.length > 0 ? tokensOfNotes(firm, counter.fixed) + SECTION_TOKENS : 0;
}

/** The facts to list in so many tokens, given the summary and the messages that the agent sees anyway. */
export function listFacts(
  digest: Digest,
  { summary, items }: { summary: string; items: Item[] },
  tokens: number,
  context: PlanContext,
): Selection {
  const { settings, conversation, counter } = context;
  if (!hasRecord(digest, conversation) || !settings.facts) return { text: "", shows: [], quotes: [], lost: [] };
  const parts = items.flatMap(({ entry }) => entry.parts).filter(({ type }) => type !== "reasoning");
  const scene = {
    text: [summary, ...parts.map(({ text }) => text)].join("\n"),
    said: parts.flatMap(({ type, text }) => (type === "result" ? [] : text)).join("\n"),
    firstVisible: numberAt(digest, digest.firstKept),
    pins: conversation.pins,
  };
  const ledger = withoutRemoved(ledgerOf(digest), conversation.removed);
  const notes =
    ledger.notes.length > 0 ? Math.max(notesRoom(ledger, tokens, 0, context), firmTokens(ledger, context)) : 0;
  const { share, tokens: least } = QUOTES_BESIDE_NOTES;
  const quotes = ledger.notes.length > 0 ? Math.max(least, tokensOf(ledger.quotes) * share) : tokens;
  const room = { tokens, notes, quotes, picked: presetOf(settings).mostPicked };
  return selectFacts(ledger, scene, room, FACT_SHARES, counter.fixed);
}
