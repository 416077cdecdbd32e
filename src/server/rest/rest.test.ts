import { expect, test, vi } from "vitest";
import { bearer, longChat, mockUpstream, SUMMARY, testServer } from "../../../test/support/mock-upstream.js";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import { memoryStore } from "../../adapters/stores/memory.js";
import { sportsShop } from "../../tools/samples/index.js";
import * as schemas from "./schemas.js";

const DELETE = { method: "DELETE" };
const hello = { messages: longChat(1) };

test("a thread is appended to, prepared, read, searched, exported and deleted, as the schemas say", async () => {
  const { json, send, store } = await testServer({ upstream: (await mockUpstream()).url });
  const id = "tickets/ñ 50%";
  const [path, messages] = [`/v1/threads/${encodeURIComponent(id)}`, longChat(20)];
  const call = async (schema, ...request) => schema.strict().parse(await json(...request));

  expect(await call(schemas.appended, `${path}/messages`, { messages })).toEqual({ length: 39, repeated: false });
  expect((await call(schemas.prepared, `${path}/prepare`, { model: "m" })).messages[0].content).toContain(SUMMARY);
  expect(await call(schemas.described, path)).toMatchObject({ id, length: 39, summary: SUMMARY });
  const first = await call(schemas.page, `${path}/messages?limit=30`);
  const second = await call(schemas.page, `${path}/messages?from=${first.next}`);
  expect([...first.messages, ...second.messages].map(({ message }) => message)).toEqual(messages);
  expect(second.next).toBeNull();
  expect((await call(schemas.found, `${path}/search`, { query: "ORD-7004" })).text).toContain("ORD-7004");
  const exported = await call(schemas.exported, `${path}/export`);
  expect([exported.messages, exported.facts.join()]).toEqual([messages, expect.stringContaining("ORD-7030")]);
  expect(await call(schemas.deleted, path, undefined, {}, DELETE)).toEqual({ deleted: true });
  expect([(await send(path)).status, await store.list()]).toEqual([404, []]);
});

test("an append that is retried with its idempotency key is stored once", async () => {
  const { json } = await testServer();
  const answers = await Promise.all(
    [1, 2, 3].map(() => json("/v1/threads/a/messages", hello, { "idempotency-key": "1" })),
  );
  expect(answers.map(({ repeated }) => repeated).sort()).toEqual([false, true, true]);
  expect((await json("/v1/threads/a")).length).toBe(1);
});

test("one caller cannot reach another's threads, even by the id in the store", async () => {
  const { json, send, store } = await testServer({ model: "extractive" });
  await send("/v1/threads/a/messages", hello, bearer("ana"));
  const [{ id }] = await store.list();
  expect(id).toMatch(/^key:[0-9a-f]{32}\/a$/);
  for (const other of [bearer("luis"), {}]) {
    expect((await json("/v1/threads", undefined, other)).threads).toEqual([]);
    for (const [name, status] of [
      ["a", 404],
      [encodeURIComponent(id), 400],
    ]) {
      for (const [route, body] of [
        [""],
        ["/messages"],
        ["/export"],
        ["/prepare", {}],
        ["/search", { query: "order" }],
      ]) {
        expect((await send(`/v1/threads/${name}${route}`, body, other)).status).toBe(status);
      }
      await send(`/v1/threads/${name}`, undefined, other, DELETE);
    }
  }
  expect((await json("/v1/threads/a", undefined, { "x-api-key": "ana" })).length).toBe(1);
});

test("a caller without a key pages through the command line's threads, and past those of keys", async () => {
  const { json, send, store } = await testServer();
  for (const id of ["a", "key", "y", "z"]) await store.append(id, []);
  for (const key of "12345") await send("/v1/threads/a/messages", hello, bearer(key));
  const first = await json("/v1/threads?limit=3");
  const second = await json(`/v1/threads?limit=3&after=${first.next}`);
  expect([...first.threads, ...second.threads].map(({ id }) => id)).toEqual(["a", "key", "y", "z"]);
  expect(second.next).toBeNull();
});

test('outputMessagesKey "messages" replaces stored threads, and leaves lists alone', async () => {
  const { json } = await testServer({ model: "extractive", settings: { outputMessagesKey: "messages" } });
  const messages = longChat(20);
  await json("/v1/threads/a/messages", { messages });
  await json("/v1/threads/a/prepare", "");
  expect((await json("/v1/threads/a/export")).messages.length).toBeLessThan(10);
  expect((await json("/v1/prepare", { messages })).report.summarized).toBe(true);
  expect((await json("/v1/prepare", { messages })).report.summarized).toBe(false);
});

test.each([
  ["/v1/threads/a/messages", { messages: [] }, "messages"],
  ["/v1/threads/a/messages", { messages: [{ content: "x" }] }, "no role"],
  ["/v1/threads/a%00/messages", hello, "NUL"],
  ["/v1/threads?limit=0", undefined, "limit"],
  ["/v1/prepare", { ...hello, upstream: "x" }, "upstream"],
  ["/v1/prepare", hello, '"model"'],
])("%s refuses %j, and says why", async (path, body, reason) => {
  const response = await (await testServer()).send(path, body);
  expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining(reason)]);
});

test("the OpenAPI document describes the routes from their schemas", async () => {
  const { paths } = await (await testServer()).json("/openapi.json");
  const { parameters, requestBody } = paths["/v1/threads/{id}/messages"].post;
  expect(parameters).toMatchObject([
    { name: "id", required: true },
    { name: "idempotency-key", required: false },
    { name: "x-summarizer-user", required: false },
  ]);
  expect(requestBody.content["application/json"].schema.required).toEqual(["messages"]);
  expect(Object.values(paths).flatMap(Object.keys)).toHaveLength(18);
});

test("retention deletes old threads and checkpoints, and keeps recent ones", async () => {
  const store = memoryStore();
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 31 * 86_400_000);
  await store.append("old", []);
  const save = (id) => store.slots.commit({ id, scope: "s", user: null, request: { activity: "{}", marks: ["m"] } }, 0);
  await save("old");
  clock.mockRestore();
  await store.append("new", []);
  await save("new");
  const { json } = await testServer({ store, retentionDays: 30 });
  expect((await json("/v1/threads")).threads).toMatchObject([{ id: "new" }]);
  expect(await store.slots.find(["m"])).toMatchObject([{ id: "new" }]);
});

test("a thread's record is corrected whole or not at all, and shows days in the server's time zone", async () => {
  const { json, send } = await testServer({ model: "extractive", settings: { timeZone: "Pacific/Kiritimati" } });
  const messages = sportsShop("en").slice(1);
  const path = "/v1/threads/a/correct";
  expect((await send(path, { pin: ["Call after six."] })).status).toBe(404);
  await send("/v1/threads/a/messages", { messages });
  await send("/v1/threads/a/prepare", {});
  const before = await json("/v1/threads/a");
  // In UTC the invoice was sent on Friday.
  expect(before.factsText).toContain("Sat 2025-03-08\n- send_invoice");
  for (const body of [{}, { remove: "x" }, { pins: ["x"] }, { summary: "New.", remove: ["never said"] }]) {
    expect((await json(path, body)).error.code).toBe("invalid_input");
  }
  expect(await json("/v1/threads/a")).toEqual(before);

  const [line] = before.facts;
  const after = await json(path, { summary: "New.", remove: [line], pin: ["One\nTwo"] });
  expect(schemas.described.strict().parse(after)).toMatchObject({ summary: "New.", pins: ["One\nTwo"] });
  const { report } = await json("/v1/threads/a/prepare", {});
  expect(report.record).toContain("- pinned: One\nTwo");
  expect([report.summary, report.facts.includes(line)]).toEqual(["New.", false]);
  expect((await json("/openapi.json")).paths).toHaveProperty(["/v1/threads/{id}/correct", "post"]);
});

test("a thread's notes are shown, pinned and removed, and a pin that cannot fit is refused with its reason", async () => {
  const notes = ["Order ORD-48213: soles came away", "Voucher code SUMMIT-7K2M"];
  const model = () => `<summary>Shoes.</summary>\n<notes>\n2025-03-03\n- ${notes.join("\n- ")}\n</notes>`;
  const settings = { maxTokens: 2400, maxSummaryTokens: 60 };
  const { json, send, store } = await testServer({ model: "extractive", settings });
  const thread = createSummarizer({ ...settings, model }).thread("a", { store });
  await thread.appendAll(sportsShop("en").slice(1));
  await thread.prepare();
  expect((await json("/v1/threads/a")).factsText).toContain(`Notes:\nMon 2025-03-03\n- ${notes.join("\n- ")}`);

  const refused = await send("/v1/threads/a/correct", { pin: ["鞋".repeat(2000)] });
  expect([refused.status, (await refused.json()).error.message]).toEqual([400, expect.stringContaining("room for")]);
  const { facts } = await json("/v1/threads/a/correct", { pin: [notes[0]], remove: [notes[1]] });
  expect(facts.filter((line) => /soles came|Voucher code/.test(line))).toEqual([`pinned: ${notes[0]}`]);
  expect((await json("/v1/threads/a/prepare", {})).report.facts).toEqual(facts);
});
