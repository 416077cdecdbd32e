import { createSummarizer } from "../../adapters/create-summarizer.js";
import { type ErrorCode, SummarizerError } from "../../core/base/errors.js";
import { defaultsFor } from "../../core/defaults.js";
import type { SummarizerOptions } from "../../core/state/settings.js";
import type { Summarizer } from "../../core/summarizer.js";
import type { Conversation } from "../files/common/conversation.js";
import { type Budget, figuresOf, type Verdict, verdictsOf } from "./budgets.js";
import { billFor, type Prices, type ReplayBill } from "./cost.js";
import { type ReplayTurn, replay } from "./replay.js";
import { type Totals, totalsOf } from "./totals.js";

/** One conversation under one budget. */
export type Run = { maxTokens: number } & (
  | { totals: Totals; cost: ReplayBill; turns: ReplayTurn[]; error?: undefined }
  | { error: { code: ErrorCode; message: string }; totals?: undefined; cost?: undefined; turns?: undefined }
);

export interface Played {
  id?: string | undefined;
  messages: number;
  runs: Run[];
}

export interface Comparison {
  /** With these, costs are in US dollars. Without, they are in uncached input tokens of a typical model. */
  prices?: Prices | undefined;
  budgets: Budget[];
  cheapest: Verdict[];
  conversations: Played[];
}

export interface CompareOptions {
  options: SummarizerOptions;
  /** Each is given as `maxTokens`. Without them, `options` is played as it is. */
  budgets?: number[] | undefined;
  prices?: Prices | undefined;
  /** Hears the place of the conversation in the list, and how many of its messages have been played. */
  onTurn?: (progress: { maxTokens: number; conversation: number; at: number }) => void;
}

/**
 * Plays each conversation under each budget. One that cannot be played has its `error`, and the rest go on. It throws
 * when none can be, or when the model fails and `onModelError` is `"throw"`.
 */
export async function compare(
  given: Conversation[],
  { options, budgets: chosen, prices, onTurn }: CompareOptions,
): Promise<Comparison> {
  const conversations: Played[] = given.map(({ id, messages }) => ({ id, messages: messages.length, runs: [] }));
  const patterns = typeof options.facts === "object" ? options.facts.patterns : undefined;
  const budgets = chosen ?? [options.maxTokens ?? defaultsFor(options).maxTokens];
  let failure: SummarizerError | undefined;
  for (const maxTokens of budgets) {
    let summarizer: Summarizer | undefined;
    for (const [at, conversation] of given.entries()) {
      const { runs } = conversations[at] as Played;
      try {
        summarizer ??= createSummarizer(chosen ? { ...options, maxTokens } : options);
        const turns: ReplayTurn[] = [];
        for await (const turn of replay(summarizer, conversation)) {
          turns.push(turn);
          onTurn?.({ maxTokens, conversation: at, at: turn.at });
        }
        if (turns.length === 0) throw new SummarizerError("invalid_input", NO_TURNS);
        const totals = totalsOf(conversation.messages, turns, patterns);
        runs.push({ maxTokens, totals, cost: billFor(turns, prices), turns });
      } catch (error) {
        if (!(error instanceof SummarizerError) || error.code === "model_failed") throw error;
        failure = error;
        runs.push({ maxTokens, error: { code: error.code, message: error.message } });
      }
    }
  }
  if (failure && conversations.every(({ runs }) => runs.every(({ error }) => error))) throw failure;
  const totals = budgets.map((maxTokens, at): Budget => {
    const played = conversations.flatMap(({ runs: { [at]: run } }) => (run?.totals ? [run] : []));
    return { maxTokens, conversations: played.length, ...figuresOf(played) };
  });
  return { prices, budgets: totals, cheapest: verdictsOf(totals), conversations };
}

const NO_TURNS = "The conversation has no message from a user, so there is no turn to play. Check its roles.";
