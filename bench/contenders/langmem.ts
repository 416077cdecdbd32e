import type { Message } from "../data.js";
import { size } from "../measures.js";
import {
  answerText,
  type Contender,
  type Prepare,
  SUMMARY_TOKENS,
  type SummaryModel,
  splitSystem,
} from "./contender.js";
import { startDriver } from "./python.js";

type Sent = (number | Message)[];
type Reply = { prompt: Sent } | { input: Sent; state: number; milliseconds: number };

export interface LangmemStep {
  input: Message[];
  /** Names a running summary that the driver holds. 0 is none. */
  state: number;
  /** Inside `summarize_messages`, less the time in the model. */
  milliseconds: number;
}

let exchange: ReturnType<typeof startDriver> | undefined;
let held: Message[] = [];

/** Python keeps its own message objects for as long as the history's are the same. */
export async function langmemStep(
  history: Message[],
  { budget, tuned, state, model }: { budget: number; tuned: boolean; state: number; model: SummaryModel },
): Promise<LangmemStep> {
  exchange ??= startDriver();
  const differs = history.findIndex((message, index) => message !== held[index]);
  const keep = differs < 0 ? history.length : differs;
  held = history.slice();
  const trigger = tuned ? budget - SUMMARY_TOKENS - size(splitSystem(history)[0]) : null;
  const options = { max_tokens: budget, max_tokens_before_summary: trigger };
  const resolve = (sent: Sent): Message[] => sent.map((it) => (typeof it === "number" ? (history[it] as Message) : it));

  let reply = (await exchange({ keep, add: history.slice(keep), state, options, exact: tuned })) as Reply;
  while ("prompt" in reply) reply = (await exchange(answerText(await model(resolve(reply.prompt))))) as Reply;
  return { ...reply, input: resolve(reply.input) };
}

function contender(name: string, tuned: boolean): Contender {
  return {
    name,
    start(budget, model) {
      const from =
        (state: number): Prepare =>
        async (history) => {
          const step = await langmemStep(history, { budget, tuned, state, model });
          return { input: step.input, next: from(step.state) };
        };
      return from(0);
    },
  };
}

export const langmem = contender("langmem", false);
export const langmemTuned = contender("langmem, tuned", true);
