import type { ReplayBill } from "./bill.js";
import { addBills } from "./cost.js";
import type { Totals } from "./totals.js";

/** Totals as counts, which add up over conversations. */
export interface Figures {
  turns: number;
  tokensWithout: number;
  tokensWith: number;
  /** The summary model's input and output. */
  tokensSummarizing: number;
  tokensSaved: number;
  largestInput: number;
  summaries: number;
  /** Those that failed to come from the summary model, so that picked sentences stood in. */
  standIns: number;
  /** The messages that the last turn's summary stands for. */
  messagesSummarized: number;
  messagesCleared: number;
  /** The turns at which a message was too large, and was sent in part. */
  turnsShortened: number;
  valuesKept: number;
  valuesLost: number;
  cost: ReplayBill;
}

/** One budget, over the conversations that could be played with it. */
export interface Budget extends Figures {
  maxTokens: number;
  conversations: number;
}

export function figuresOf(runs: readonly { totals: Totals; cost: ReplayBill }[]): Figures {
  const played = runs.map(({ totals }) => totals);
  const bills = runs.map(({ cost }) => cost);
  const sum = (pick: (totals: Totals) => number): number => played.reduce((total, one) => total + pick(one), 0);
  return {
    turns: sum(({ turns }) => turns),
    tokensWithout: sum(({ tokensWithout }) => tokensWithout),
    tokensWith: sum(({ tokensWith }) => tokensWith),
    tokensSummarizing: sum(({ usage }) => usage.inputTokens + usage.outputTokens),
    tokensSaved: sum(({ tokensSaved }) => tokensSaved),
    largestInput: played.reduce((most, { largestInput }) => Math.max(most, largestInput), 0),
    summaries: sum(({ summaries }) => summaries.length),
    standIns: sum(({ summaries }) => summaries.filter(({ source }) => source === "stand-in").length),
    messagesSummarized: sum(({ summaries }) => summaries.at(-1)?.summarizedMessages ?? 0),
    messagesCleared: sum(({ messagesCleared }) => messagesCleared),
    turnsShortened: sum(({ warnings }) => warnings.find(({ code }) => code === "message_shortened")?.turns ?? 0),
    valuesKept: sum(({ kept }) => kept.length),
    valuesLost: sum(({ lost }) => lost.length),
    cost: { ...addBills(bills), estimated: bills.some(({ estimated }) => estimated) },
  };
}
