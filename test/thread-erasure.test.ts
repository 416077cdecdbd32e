import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, it, vi } from "vitest";
import { createAgent, createSummarizer, memoryStore, type Store, type Thread } from "../src/index.js";
import { longChat, mockUpstream, testServer } from "./support/mock-upstream.js";

const DELETED = { code: "thread_deleted" };
const DELETE = { method: "DELETE" };
const address = { role: "user", content: "I live at 12 Elm Street." };
const fresh = { role: "user" as const, content: "A new start." };

/** A store whose thread is deleted just before this append, counted from 1, reaches it. */
function deletedBefore(nth: number): Store {
  const store = memoryStore();
  let appends = 0;
  async function append(...given: Parameters<Store["append"]>): ReturnType<Store["append"]> {
    if (++appends === nth) await store.delete(given[0]);
    return store.append(...given);
  }
  return { ...store, append };
}

/** Sends the body only after `meanwhile`, which runs once the server has taken the headers. */
async function postSlowly(url: string, body: object, meanwhile: () => Promise<unknown>): Promise<[number, string]> {
  const sending = request(url, { method: "POST", headers: { expect: "100-continue" } });
  const answered = once(sending, "response");
  await once(sending, "continue");
  await meanwhile();
  sending.end(JSON.stringify(body));
  const [response] = (await answered) as [IncomingMessage];
  return [response.statusCode ?? 0, await text(response)];
}

describe("work that began before a delete", () => {
  it.each<[string, (thread: Thread<object>) => Promise<void>]>([
    ["append", (thread) => thread.append(address)],
    ["pin", (thread) => thread.pin(address.content)],
  ])("is refused in thread.%s", async (_, write) => {
    const store = deletedBefore(1);
    const thread = createSummarizer({ model: "extractive" }).thread<object>("t", { store });
    await expect(write(thread)).rejects.toMatchObject(DELETED);
    expect(await store.list()).toEqual([]);
    await write(thread);
    expect(await store.list()).toHaveLength(1);
  });

  it.each([1, 2])("is refused in an agent's write %i, however late the delete lands", async (nth) => {
    const store = deletedBefore(nth);
    const agent = createAgent({ model: () => "Noted.", store });
    await expect(agent.generate(address.content, { threadId: "t" })).rejects.toMatchObject(DELETED);
    expect(await store.list()).toEqual([]);
  });

  it("does not answer the thread that took its place", async () => {
    const model = vi.fn(async (): Promise<string> => {
      await agent.thread("t").clear();
      await agent.thread("t").append(fresh);
      return "Noted.";
    });
    const agent = createAgent({ model });
    const runs = [agent.generate("Hello", { threadId: "t" }), agent.generate([], { threadId: "t" })];
    expect(await Promise.allSettled(runs)).toMatchObject([{ reason: DELETED }, { reason: DELETED }]);
    expect(model).toHaveBeenCalledTimes(1);
    expect(await agent.thread("t").history()).toEqual([fresh]);
  });

  it.each([
    ["an append", "messages", { messages: [address] }],
    ["an import", "messages", { messages: [address], times: [null], pins: [address.content] }],
    ["a correction", "correct", { pin: [address.content] }],
  ])("is refused in %s over REST whose body was still arriving", async (_, route, body) => {
    const { url, json } = await testServer({ model: "extractive" });
    const [status, answer] = await postSlowly(`${url}/v1/threads/t/${route}`, body, async () => {
      await json("/v1/threads/t", undefined, {}, DELETE);
      await json("/v1/threads/t/messages", { messages: [fresh] });
    });
    expect([status, JSON.parse(answer).error]).toMatchObject([409, DELETED]);
    expect(await json("/v1/threads/t/export")).toMatchObject({ messages: [fresh], pins: [] });
  });

  it("is refused in the page's chat", async () => {
    const { url, json, store } = await testServer({ upstream: (await mockUpstream()).url });
    const { settings } = await json("/page/info");
    const body = { thread: "t", text: address.content, turn: 1, from: 0, upstreamModel: "m", settings };
    const [, answer] = await postSlowly(`${url}/page/chat`, body, () => json("/v1/threads/t", undefined, {}, DELETE));
    expect(JSON.parse(answer)).toMatchObject({ type: "error", error: DELETED });
    expect(await store.list()).toEqual([]);
  });
});

it("stores no reply in a thread that expired during the run", async () => {
  const store = memoryStore();
  const agent = createAgent({ model: () => store.expire(Infinity).then(() => "Noted."), store });
  await expect(agent.generate("Hello", { threadId: "t" })).rejects.toMatchObject(DELETED);
  expect(await store.list()).toEqual([]);
});

describe("this process", () => {
  it("stops the draft of a thread that is cleared", async () => {
    const signals: AbortSignal[] = [];
    const model = ({ signal }: { signal: AbortSignal }): Promise<string> => new Promise(() => signals.push(signal));
    const summarizer = createSummarizer({ model, maxTokens: 400, maxSummaryTokens: 40, background: true });
    const thread = summarizer.thread("t");
    for (const message of longChat(20)) {
      await thread.append(message);
      await thread.prepare();
      await new Promise((resolve) => setTimeout(resolve, 20));
      if (signals.length > 0) break;
    }
    await thread.clear();
    await summarizer.idle();
    expect(signals).toMatchObject([{ aborted: true }]);
  });

  it("drops the cached texts of a thread that is deleted over REST", async () => {
    const countTokens = vi.fn((counted: string): number => Math.ceil(counted.length / 4));
    const { json } = await testServer({ model: "extractive", settings: { countTokens } });
    const content = address.content.repeat(30);
    async function isCounted(id: string): Promise<boolean> {
      countTokens.mockClear();
      await json(`/v1/threads/${id}/messages`, { messages: [{ role: "user", content }] });
      await json(`/v1/threads/${id}/prepare`, {});
      return countTokens.mock.calls.some(([counted]) => counted.includes(content));
    }
    expect([await isCounted("a"), await isCounted("b")]).toEqual([true, false]);
    await json("/v1/threads/a", undefined, {}, DELETE);
    expect(await isCounted("c")).toBe(true);
  });

  it("drops what a summary under way caches after the clear", async () => {
    const countTokens = vi.fn((counted: string): number => Math.ceil(counted.length / 4));
    const summary = "The customer lives at Elm Street, and is still waiting for a parcel. ".repeat(10).trim();
    const model = (): Promise<string> => thread.clear().then(() => summary);
    const summarizer = createSummarizer({ model, countTokens, maxTokens: 1000, maxSummaryTokens: 250 });
    const thread = summarizer.thread("t");
    await thread.appendAll(longChat(60));
    expect((await thread.prepare()).messages).toEqual([]);
    countTokens.mockClear();
    await summarizer.prepare([{ role: "user", content: summary }]);
    expect(countTokens).toHaveBeenCalledWith(summary);
  });
});
