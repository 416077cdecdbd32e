// A request that ends on workerd takes its timers with it. Here `clearAllTimers` does that.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Queues, sleep } from "../src/core/base/async.js";
import { createSummarizer } from "../src/index.js";
import { chat, gated, user } from "./support/chat.js";

beforeEach(
  () => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date"] }),
);
afterEach(() => void vi.useRealTimers());

const never = (): Promise<never> => new Promise(() => {});

/** A summarizer with a draft that waits for its model. Later calls are answered at once. */
async function drafting() {
  const { model, started, release } = gated();
  const summarizer = createSummarizer({ model, maxTokens: 1024, background: true });
  const messages = [user("Hello")];
  while (model.requests.length === 0) {
    messages.unshift(...chat(1));
    await summarizer.prepare(messages);
    await vi.advanceTimersByTimeAsync(0);
  }
  await started;
  model.answer = () => "Later gist.";
  return { model, summarizer, messages, release };
}

test("a turn gives up a dead draft, and writes the summary itself", async () => {
  const { summarizer, messages } = await drafting();
  vi.clearAllTimers();
  const turn = summarizer.prepare([...messages, ...chat(20)]);
  await vi.advanceTimersByTimeAsync(4000);
  expect((await turn).report.summary).toBe("Later gist.");
  await summarizer.idle();
});

test("a dead draft that nobody waits for does not stop the next", async () => {
  const { model, summarizer, messages } = await drafting();
  vi.clearAllTimers();
  await vi.advanceTimersByTimeAsync(summarizer.settings.summaryTimeout);
  await summarizer.prepare(messages);
  await summarizer.idle();
  expect(model.requests).toHaveLength(2);
});

test("a live draft is waited for, however slow", async () => {
  const { model, summarizer, messages, release } = await drafting();
  const idle = summarizer.idle();
  await vi.advanceTimersByTimeAsync(50_000);
  await summarizer.prepare(messages);
  release();
  await idle;
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].signal.aborted).toBe(false);
});

test("a queue passes dead work, and leaves no timer behind", async () => {
  const queues = new Queues();
  void queues.run("a", never);
  void queues.run("a", never);
  await vi.advanceTimersByTimeAsync(0);
  vi.clearAllTimers();
  const next = queues.run("a", async () => "done");
  await vi.advanceTimersByTimeAsync(5000);
  expect(await next).toBe("done");
  expect(vi.getTimerCount()).toBe(0);
});

test("a queue keeps its order through an abort and a stall of the process", async () => {
  const queues = new Queues();
  const order: string[] = [];
  void queues.run("a", () => sleep(30_000, undefined).then(() => order.push("first")));
  await expect(queues.run("a", never, AbortSignal.abort())).rejects.toThrow();
  void queues.run("a", async () => order.push("last"));
  await vi.advanceTimersByTimeAsync(1000);
  vi.setSystemTime(Date.now() + 60_000);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(order).toEqual(["first", "last"]);
});
