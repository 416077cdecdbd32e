import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { chatRoutes } from "../../../test/support/chat-routes.js";
import { gate, longChat, proxied, SUMMARY, testServer } from "../../../test/support/mock-upstream.js";
import { folderBytes } from "../../../test/support/stored-text.js";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import { memoryStore } from "../../adapters/stores/memory.js";
import { sqliteStore } from "../../adapters/stores/sqlite.js";
import { CallersChats } from "./chats.js";
import { LastInputs } from "./inputs.js";

const root = mkdtempSync(join(tmpdir(), "summarizer-chats-"));
afterAll(() => rmSync(root, { recursive: true }));

chatRoutes("SQLite", async () => {
  const folder = mkdtempSync(join(root, "test-"));
  return { open: () => sqliteStore(join(folder, "threads.db")), search: async () => folderBytes(folder) };
});

test.each([
  ["DELETE", ""],
  ["DELETE", "?user"],
  ["DELETE", "?user="],
  ["DELETE", "?usr=ana"],
  ["DELETE", "?user=ana&user=luis"],
  ["DELETE", "?user=ana&before=2020"],
  ["GET", "?user="],
  ["GET", "?usr=ana"],
  ["GET", "?after=ana"],
  ["GET", "?limit=0"],
])("%s /v1/chats%s is refused, and erases nothing", async (method, query) => {
  const { json } = await testServer({ model: "extractive" });
  await json("/v1/prepare", { user: "ana", messages: longChat(1) });
  expect((await json(`/v1/chats${query}`, undefined, {}, { method })).error.code).toBe("invalid_input");
  expect((await json("/v1/chats")).chats).toHaveLength(1);
});

test("the longest user can be erased, a longer one is refused, and an empty one is none", async () => {
  const { json } = await testServer({ model: "extractive" });
  const prepare = (user) => json("/v1/prepare", { user, messages: longChat(1, `N${user.length}`) });
  const longest = "語".repeat(1024);
  await prepare(longest);
  await prepare("");
  expect((await prepare(`${longest}x`)).error.message).toContain("over 1024 characters");
  expect(await json(`/v1/chats?user=${longest}`, undefined, {}, { method: "DELETE" })).toEqual({ deleted: 1 });
  expect((await json("/v1/chats")).chats).toMatchObject([{ user: null }]);
});

test("--inspect shows the system prompt and tools, and never an input that another server has outdated", async () => {
  const options = { model: "extractive", inspect: true, store: memoryStore() };
  const [one, other] = [await testServer(options), await testServer(options)];
  const input = { system: "Be brief.", messages: longChat(1), tools: [{ name: "track" }] };
  const { chat } = await one.json("/v1/prepare", input);
  expect((await one.json(`/v1/chats/${chat}`)).input).toEqual(input);
  await other.json("/v1/prepare", { ...input, messages: longChat(2) });
  expect(await one.json(`/v1/chats/${chat}`)).toMatchObject({ length: 3, input: null });
});

test("inputs leave memory when their chat is erased, also during a request, or has expired", async () => {
  const set = vi.spyOn(LastInputs.prototype, "set");
  onTestFinished(() => set.mockRestore());
  const [asked, release, store, caller] = [gate(), gate(), memoryStore(), { id: "" }];
  async function model() {
    asked.open();
    await release.opened;
    return { text: SUMMARY };
  }
  const summarizer = createSummarizer({ model, maxTokens: 400, maxSummaryTokens: 60 });
  const chats = new CallersChats(store, summarizer, { inspect: true });
  const { id } = await chats.prepare(summarizer, caller, longChat(1, "LUIS"), { user: "luis" });
  await chats.prepare(summarizer, caller, longChat(1, "ALSO"), { user: "ana" });
  const [inputs] = set.mock.contexts;

  const running = chats.prepare(summarizer, caller, longChat(20, "ANA"), { user: "ana" });
  await asked.opened;
  expect(await chats.erase(caller, { user: "ana" })).toBe(2);
  release.open();
  await running;
  await chats.sweep();
  expect([inputs.ids(), set.mock.calls.length]).toEqual([[id], 2]);
  await store.expire(Infinity);
  await chats.sweep();
  expect(inputs.ids()).toEqual([]);
});

test("a chat that is erased before its overflow is retried stays erased", async () => {
  const { upstream, server } = await proxied(async ({ summary }, response) => {
    if (summary || upstream.chats().length > 1) return;
    await server.json("/v1/chats?user=ana", undefined, {}, { method: "DELETE" });
    return response.writeHead(400).end("context length");
  });
  const response = await server.send("/v1/chat/completions", { user: "ana", messages: longChat(6) });
  expect([response.status, response.headers.get("x-summarizer-retried")]).toEqual([200, "true"]);
  expect((await server.json("/v1/chats")).chats).toEqual([]);
});

test.each([
  ["a repeat that waits for the first, by user", 2, false, "user"],
  ["a repeat that waits for the first, by id", 2, false, "id"],
  ["the first to name its user", 1, true, "user"],
])("an erasure holds against a request under way: %s", async (_, times, wasUnnamed, by) => {
  const [asked, release, store, caller] = [gate(), gate(), memoryStore(), { id: "" }];
  async function model() {
    asked.open();
    await release.opened;
    return { text: SUMMARY };
  }
  const summarizer = createSummarizer({ model, maxTokens: 400, maxSummaryTokens: 60 });
  const chats = new CallersChats(store, summarizer, {});
  const prepare = (turns, user) =>
    chats.prepare(summarizer, caller, longChat(turns, user?.at(-1) ?? "a"), {
      user,
      conversation: wasUnnamed && user !== "luis" ? "ticket-1" : undefined,
    });
  const { id } = await prepare(2, wasUnnamed ? undefined : "ana");
  const running = [...Array(times).fill("ana"), "luis"].map((user) => prepare(20, user));
  await asked.opened;
  await chats.erase(caller, by === "id" ? { id } : { user: "ana" });
  release.open();
  await Promise.all(running);
  const users = async () => (await chats.list(caller, { limit: 9 })).chats.map(({ user }) => user).sort();
  expect(await users()).toEqual(["luis"]);
  await prepare(1, "ana");
  expect(await users()).toEqual(["ana", "luis"]);
});

test("inputs are bounded in size and number", () => {
  const inputs = new LastInputs();
  const set = (id, length) => inputs.set(id, { system: "x".repeat(length), messages: [] }, {});
  for (const id of "abc") set(id, 12_000_000);
  set("c", 33_000_000);
  expect(inputs.ids()).toEqual(["b"]);
  for (let id = 0; id < 2100; id++) set(`${id}`, 1);
  expect(inputs.ids()).toHaveLength(2000);
});

test.each([
  ["/v1/chat/completions", "messages"],
  ["/v1/responses", "input"],
  ["/v1/messages", "messages"],
  ["/v1/prepare", "messages"],
])("%s takes a conversation's name from its header, and does not send it on", async (path, field) => {
  const { server, upstream } = await proxied();
  async function say(name, messages) {
    const response = await server.send(path, { model: "m", [field]: messages }, { "x-summarizer-conversation": name });
    const body = await response.json();
    const sent = JSON.stringify(body.messages ?? upstream.received.at(-1).body);
    return { id: body.chat ?? response.headers.get("x-summarizer-chat"), hasPin: sent.includes("after six"), body };
  }
  const { id } = await say("tícket-1", longChat(1));
  await server.json(`/v1/chats/${id}/correct`, { pin: ["Call after six."] });
  expect(await say("tícket-1", longChat(30).slice(10))).toMatchObject({ id, hasPin: true });
  const other = await say("tícket-2", longChat(30).slice(10));
  expect([other.id === id, other.hasPin]).toEqual([false, false]);
  expect((await say("x".repeat(1025), longChat(1))).body.error.message).toContain("over 1024 characters");
  expect(upstream.summaries()).not.toEqual([]);
  expect(JSON.stringify(upstream.received.map(({ headers, body }) => [headers, body]))).not.toMatch(/cket-\d/);
});

test("a correction that arrived before an erasure does not reach the chat that starts again under its name", async () => {
  const summarizer = createSummarizer({ model: "extractive" });
  const chats = new CallersChats(memoryStore(), summarizer, {});
  const now = () => ({ id: "", arrivedAt: Date.now() });
  const prepare = () => chats.prepare(summarizer, now(), longChat(1), { conversation: "ticket-1" });
  const { id } = await prepare();
  const slow = now();
  await chats.erase(now(), { id });
  await prepare();
  await expect(chats.correct(slow, id, { pin: ["12 Elm Street"] })).rejects.toThrow("no such chat");
  expect((await chats.get(now(), id)).pins).toEqual([]);
});
