import { removalKey, withoutRemoved } from "../facts/remove.js";
import { type Selection, selectFacts } from "../facts/select.js";
import { hashText } from "../messages/hash.js";
import type { Item } from "../messages/item.js";
import { type Digest, numberAt, type View } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import type { RecordText } from "../state/record.js";
import type { Settings } from "../state/settings.js";
import type { Memory } from "../state/stored.js";
import { frameTokens } from "./budget.js";
import type { PlanContext } from "./context.js";
import { FACT_SHARES } from "./shares.js";

export function settingsKeyOf(settings: Settings, { pins, removed }: Pick<Memory, "pins" | "removed">): string {
  const { maxTokens, maxSummaryTokens, facts, recall, summaryRole, preset } = settings;
  const key = [maxTokens, maxSummaryTokens, Boolean(facts), recall === "auto", summaryRole].join() + (preset ?? "");
  return pins.length + removed.length > 0 ? hashText(JSON.stringify([key, pins, ...removed])) : key;
}

/** Whether a view can go on being used: the settings and the messages that it was made for are unchanged. */
export function isCurrent(view: View, { settings, conversation }: PlanContext): boolean {
  if (view.settingsKey !== settingsKeyOf(settings, conversation)) return false;
  return view.fixedAt <= conversation.length && view.hash === conversation.hash(view.fixedAt);
}

/** Where a view that is made now would be fixed. Until something is summarized or cleared, there is nothing to fix. */
export function newViewPosition(digest: Digest, cleared: number | undefined, conversationLength: number): number {
  return digest.messages > 0 || cleared ? conversationLength : 0;
}

export function newView(
  digest: Digest,
  { facts, ...shown }: Pick<View, "summary" | "repeats" | "leftOut" | "cleared"> & { facts: Selection },
  { settings, conversation }: PlanContext,
): View {
  const fixedAt = newViewPosition(digest, shown.cleared, conversation.length);
  const settingsKey = settingsKeyOf(settings, conversation);
  return { ...shown, ...shownFacts(facts), fixedAt, hash: conversation.hash(fixedAt), settingsKey };
}

export function shownFacts({
  text,
  shows,
  omitted,
}: Selection): Pick<View, "facts" | "lineKeys" | "omitted" | "version"> {
  return { facts: text, lineKeys: shows.map((texts) => texts.map(removalKey)), omitted, version: 2 };
}

export function recordTokens({ summary, facts, version }: RecordText, { settings, counter }: PlanContext): number {
  return summary || facts ? frameTokens(settings, version, counter) + counter.fixed(summary) + counter.fixed(facts) : 0;
}

/** The facts to list in so many tokens, given the summary and the messages that the agent sees anyway. */
export function listFacts(
  digest: Digest,
  { summary, items }: { summary: string; items: Item[] },
  tokens: number,
  {
    settings,
    conversation,
    counter,
  }: Pick<PlanContext, "settings" | "counter"> & { conversation: Pick<Memory, "pins" | "removed"> },
): Selection {
  if (digest.messages === 0 || !settings.facts) return { text: "", shows: [], omitted: 0 };
  const parts = items.flatMap(({ entry }) => entry.parts).filter(({ type }) => type !== "reasoning");
  const scene = {
    text: [summary, ...parts.map(({ text }) => text)].join("\n"),
    said: parts.flatMap(({ type, text }) => (type === "result" ? [] : text)).join("\n"),
    firstVisible: numberAt(digest, digest.firstKept),
    pins: conversation.pins,
  };
  return selectFacts(withoutRemoved(ledgerOf(digest), conversation.removed), scene, tokens, FACT_SHARES, counter.text);
}
