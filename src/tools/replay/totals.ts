import type { Warning } from "../../core/base/events.js";
import { sentences } from "../../core/messages/sentences.js";
import type { ReplayTurn, Summary } from "./replay.js";
import { traceValues } from "./values.js";

/** Sentences of the summary, and lines of the facts. */
export interface Change {
  sentences: string[];
  facts: string[];
}

export interface SummaryStep extends Summary {
  turn: number;
  summarizedMessages: number;
  /** Word for word against the summary before, so a sentence that was rephrased is in both. */
  added: Change;
  dropped: Change;
}

/** One for each code: its latest message, the first turn that had it, and how many did. */
type Warned = Warning & { turn: number; turns: number };

export type Totals = ReturnType<typeof totalsOf>;

/** `patterns` are those of the `facts` setting. */
export function totalsOf(messages: readonly object[], turns: readonly ReplayTurn[], patterns?: RegExp[]) {
  const sum = (pick: (turn: ReplayTurn) => number): number => turns.reduce((total, turn) => total + pick(turn), 0);
  const tokensWithout = sum(({ tokensBefore }) => tokensBefore);
  const tokensWith = sum(({ tokensAfter }) => tokensAfter);
  const usage = {
    calls: sum((turn) => turn.usage.calls),
    inputTokens: sum((turn) => turn.usage.inputTokens),
    outputTokens: sum((turn) => turn.usage.outputTokens),
  };
  const values = traceValues(messages, turns, patterns);
  return {
    turns: turns.length,
    /** The agent's input over all turns, had it been sent the whole history each time. */
    tokensWithout,
    tokensWith,
    /** The summary model's work. */
    usage,
    /** It may be negative. */
    tokensSaved: tokensWithout - tokensWith - usage.inputTokens - usage.outputTokens,
    largestInput: turns.reduce((most, { tokensAfter }) => Math.max(most, tokensAfter), 0),
    /** The messages of the last input that had a tool result or arguments cleared. */
    messagesCleared: turns.at(-1)?.clearedMessages ?? 0,
    summaries: summarySteps(turns),
    kept: values.filter(({ lostAt }) => lostAt === undefined),
    lost: values.filter(({ lostAt }) => lostAt !== undefined),
    warnings: gatherWarnings(turns),
  };
}

function summarySteps(turns: readonly ReplayTurn[]): SummaryStep[] {
  const steps: SummaryStep[] = [];
  let current: Summary | undefined;
  for (const { turn, record, summarized, summarizedMessages } of turns) {
    current = record ?? current;
    if (!summarized || !current) continue;
    const last = steps.at(-1);
    steps.push({ turn, summarizedMessages, ...current, added: onlyIn(current, last), dropped: onlyIn(last, current) });
  }
  return steps;
}

function onlyIn(one: Summary | undefined, other: Summary | undefined): Change {
  const split = (record?: Summary): string[] => sentences(record?.summary ?? "").map((sentence) => sentence.trim());
  const less = (lines: string[] = [], others: string[] = []): string[] =>
    lines.filter((line) => line && !others.includes(line));
  return { sentences: less(split(one), split(other)), facts: less(one?.facts, other?.facts) };
}

function gatherWarnings(turns: readonly ReplayTurn[]): Warned[] {
  const byCode = new Map<Warning["code"], Warned>();
  for (const { turn, warnings } of turns) {
    for (const [code, message] of new Map(warnings.map((warning) => [warning.code, warning.message]))) {
      const known = byCode.get(code);
      byCode.set(code, { code, message, turn: known?.turn ?? turn, turns: (known?.turns ?? 0) + 1 });
    }
  }
  return [...byCode.values()];
}
