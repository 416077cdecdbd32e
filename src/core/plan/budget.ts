import { SummarizerError } from "../base/errors.js";
import type { DayOf } from "../base/time.js";
import type { LedgerSize } from "../facts/ledger-builder.js";
import { type Counter, MESSAGE_TOKENS } from "../messages/counter.js";
import type { Conversation } from "../state/conversation.js";
import { writeRecord } from "../state/record.js";
import { inputLimit, type ResolvedSettings, type Settings } from "../state/settings.js";
import { presetOf } from "./presets.js";
import {
  BESIDE_QUOTES,
  FACT_SHARES,
  LEAST_RECALL,
  LEAST_ROOM,
  MOST_PICKED,
  MOST_RECALL,
  REPLY_SHARE,
  REPLY_TOKENS,
  SHARES,
  SUMMARY_SHARE,
} from "./shares.js";

/** How one call's tokens are shared out. */
export interface Budget {
  /** For the whole input, system prompt included. */
  total: number;
  /** For everything after the system prompt. */
  room: number;
  /** What the record takes with no summary and no facts in it. */
  frame: number;
  summary: number;
  facts: number;
  factsWithoutTools: number;
  /** The most that pins take. They go before all else in the record. */
  pins: number;
  /** Held back for recalled passages, less what the facts take: see `recallRoom`. */
  recall: number;
  /** The recent messages that a cut leaves. */
  keep: number;
}

/** What a call has to fit beside the conversation. */
export interface Overhead {
  systemTokens: number;
  tools: unknown;
  replyTokens: number | undefined;
  /** The provider's tokens for each of ours. */
  scale: number;
  /** The most that the server has been found to read, in our tokens. */
  readLimit?: number | undefined;
}

/** Facts and passages do the same job, so a conversation that is rich in exact values gives its passages less room. */
export function recallRoom({ recall }: Budget, factsTokens: number): number {
  return Math.max(Math.floor(recall * LEAST_RECALL), recall - factsTokens);
}

export function frameTokens({ finalPrompt }: Settings, counter: Counter): number {
  return counter.fixed(writeRecord(finalPrompt, { summary: "", facts: "" })) + MESSAGE_TOKENS + 2;
}

export function planBudget(settings: ResolvedSettings, counter: Counter, overhead: Overhead): Budget {
  const { maxTokens, maxSummaryTokens, contextWindow = Number.POSITIVE_INFINITY } = settings;
  const { systemTokens, scale, readLimit = Number.POSITIVE_INFINITY } = overhead;
  const reserved = toolsAndReply(overhead, settings.contextWindow, counter);
  const frame = frameTokens(settings, counter);
  const least = systemTokens + frame + LEAST_ROOM;
  const window = contextWindow - reserved;
  const limit = inputLimit(settings, systemTokens);
  if (Math.min(limit, window) < least) {
    const [setting, beside] = limit <= window ? ["maxTokens", 0] : ["contextWindow", reserved];
    const taken = `the system prompt takes ${systemTokens} tokens${beside ? `, and tools and reply ${beside}` : ""}`;
    const fix = Math.max(least, systemTokens + 3 * maxSummaryTokens) + beside;
    throw new SummarizerError(
      "budget_too_small",
      `${setting} is ${limit <= window ? maxTokens : contextWindow} and ${taken}, ` +
        `which leaves no room for the conversation. Set ${setting} to ${fix} or more.`,
      { setting },
    );
  }
  // A system prompt that comes on top is added after scaling, or a long one would take the conversation's room.
  const scaled = Math.floor(maxTokens / scale) + (limit - maxTokens);
  const total = Math.max(least, Math.min(scaled, Math.floor(window / scale), readLimit));
  const room = total - systemTokens;
  const summary = Math.min(maxSummaryTokens, Math.floor((room - frame) * SUMMARY_SHARE));
  const share = (part: number): number => Math.floor((room - frame - summary) * part);
  const shares = settings.recall === "auto" ? SHARES.withRecall : SHARES.withoutRecall;
  const recall = Math.min(MOST_RECALL, share(shares.recall));
  const mostQuotes =
    recall > 0 ? Math.max(share(BESIDE_QUOTES.quotes), recall - BESIDE_QUOTES.tokens) : Number.POSITIVE_INFINITY;
  const { listShare } = presetOf(settings);
  const withLists = (usual: number): number =>
    listShare ? Math.max(Math.min(MOST_PICKED, usual), share(listShare)) : usual;
  const facts = (usual: number): number => (settings.facts ? withLists(usual) : 0);
  return {
    total,
    room,
    frame,
    summary,
    facts: facts(share(shares.facts)),
    factsWithoutTools: facts(Math.min(mostQuotes, share(shares.factsWithoutTools))),
    pins: share(SHARES.withoutRecall.facts),
    recall,
    keep: share(shares.keep),
  };
}

/** These count only toward `contextWindow`. */
function toolsAndReply({ tools, replyTokens }: Overhead, contextWindow: number | undefined, counter: Counter): number {
  if (!contextWindow) return 0;
  const reply = replyTokens ?? Math.min(REPLY_TOKENS, Math.floor(contextWindow * REPLY_SHARE));
  return reply + (tools ? counter.text(JSON.stringify(tools)) : 0);
}

/** More is remembered than is shown, since what matters changes with the conversation. */
export function ledgerSize(settings: Settings): LedgerSize {
  const { maxTokens } = settings;
  const { listShare } = presetOf(settings);
  const shown = Math.min(MOST_PICKED, maxTokens * SHARES.withoutRecall.facts);
  const forRun = listShare ? Math.max(shown, maxTokens * listShare) : 0;
  return {
    requestTokens: Math.floor(forRun * FACT_SHARES.requests),
    files: Math.floor(forRun / 10),
    quoteTokens: Math.max(1200, Math.floor(shown * 2)),
    rows: Math.max(80, Math.floor(shown / 10)),
    values: Math.max(150, Math.floor(shown / 4)),
  };
}

/** What planning needs that stays the same from step to step. None of it does any I/O. */
export interface PlanContext {
  settings: ResolvedSettings;
  counter: Counter;
  budget: Budget;
  dayOf: DayOf;
  conversation: Pick<Conversation, "length" | "hash" | "pins" | "removed" | "replaced" | "earlier">;
}
