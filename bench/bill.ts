import {
  addBills,
  billOf,
  type Call,
  type Cost,
  costOf,
  priceOf,
  TYPICAL,
  wholeHistory,
} from "../src/tools/replay/cost.js";
import type { Message } from "./data.js";
import { count, repeatedPrefix, size } from "./measures.js";

/** What one contender's chats cost, and what sending the whole history would have. The sizes are the benchmark's own. */
export class Bill {
  /** The tokens that the summary model read. */
  summaryInput = 0;
  readonly #chats: { sent: Call[]; whole: Omit<Call, "repeated">[]; summaries: number }[] = [];
  #previous: Message[] = [];

  startChat(): void {
    this.#chats.push({ sent: [], whole: [], summaries: 0 });
    this.#previous = [];
  }

  addSummary(prompt: Message[], answer: string): void {
    const chat = this.#chats.at(-1);
    this.summaryInput += size(prompt);
    if (chat) chat.summaries += priceOf({ input: size(prompt), output: count(answer) }, TYPICAL);
  }

  addCall(history: Message[], input: Message[]): void {
    const written = history.at(-1)?.createdAt;
    const time = written === undefined ? undefined : Date.parse(written);
    const chat = this.#chats.at(-1);
    chat?.sent.push({ tokens: size(input), repeated: repeatedPrefix(input, this.#previous), time });
    chat?.whole.push({ tokens: size(history), time });
    this.#previous = input;
  }

  /** As a multiple of the cost of sending the whole history each time. */
  get ratios(): Cost {
    const bills = this.#chats.map(({ sent, whole, summaries }) =>
      billOf(costOf(wholeHistory(whole), TYPICAL), costOf(sent, TYPICAL), summaries),
    );
    return addBills(bills).ratio;
  }
}
