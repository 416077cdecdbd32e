// A Worker whose summarizers outlive its requests, as one made at the top of a module does.
import { sleep } from "../../src/core/base/async.js";
import { createAgent, createSummarizer, type ModelFunction, memoryStore } from "../../src/index.js";

export interface Order {
  /** Orders with one name share a summarizer, a store and a conversation. */
  name: string;
  kind: "list" | "thread" | "agent" | "idle" | "erase";
  rounds?: number;
  /** How long the model takes, in milliseconds. */
  delay?: number;
  ending?: "waitUntil" | "mid-turn" | undefined;
}

export interface Answer {
  summarized: boolean;
  /** The model's calls so far, and how many of them it lived to answer. */
  calls: number;
  answered: number;
}

interface Context {
  waitUntil(work: Promise<unknown>): void;
}

type Handler = (order: Order, context: Context) => Promise<Answer>;

function chat(rounds: number): { role: string; content: string }[] {
  const content = "The parcel is still on its way to you now. ".repeat(3);
  return Array.from({ length: 2 * rounds + 1 }, (_, at) => ({ role: at % 2 ? "assistant" : "user", content }));
}

function createHandler(): Handler {
  const counts = { calls: 0, answered: 0 };
  let latency = 0;
  let onCall = (): void => {};
  const model: ModelFunction = async ({ signal }) => {
    counts.calls++;
    onCall();
    await sleep(latency, signal);
    counts.answered++;
    return "They await a parcel.";
  };
  const store = memoryStore();
  const summarizer = createSummarizer({ model, maxTokens: 900, maxSummaryTokens: 64, facts: false, background: true });
  const agent = createAgent({ model, store });
  const thread = summarizer.thread("thread", { store });
  let appended = 0;

  /** Says whether it summarized. */
  async function run({ kind, rounds = 0 }: Order): Promise<boolean> {
    const messages = chat(rounds);
    if (kind === "list") return (await summarizer.prepare(messages, { store, scope: "shop" })).report.summarized;
    if (kind === "thread") {
      const added = messages.slice(appended);
      appended = messages.length;
      await thread.appendAll(added);
      return (await thread.prepare()).report.summarized;
    }
    if (kind === "agent") await agent.generate("Hello", { threadId: "agent" });
    else if (kind === "erase") await summarizer.erase("shop", { store });
    else await summarizer.idle();
    return false;
  }

  return async (order, context) => {
    latency = order.delay ?? 300;
    const called = new Promise<boolean>((resolve) => {
      onCall = order.ending === "mid-turn" ? () => resolve(false) : () => {};
    });
    const summarized = await Promise.race([run(order), called]);
    // A draft gets as far as its call before the request ends.
    await sleep(20, undefined);
    if (order.ending === "waitUntil") context.waitUntil(summarizer.idle());
    return { summarized, ...counts };
  };
}

const handlers = new Map<string, Handler>();

export default {
  async fetch(request: Request, _env: unknown, context: Context): Promise<Response> {
    const order = (await request.json()) as Order;
    const handler = handlers.get(order.name) ?? createHandler();
    handlers.set(order.name, handler);
    return Response.json(await handler(order, context));
  },
};
