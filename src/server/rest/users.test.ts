import { expect, test } from "vitest";
import { gated, scripted } from "../../../test/support/chat.js";
import { bearer, longChat, proxied, testServer } from "../../../test/support/mock-upstream.js";
import { claim, form, NOTES } from "../../../test/support/notes.js";

const DELETE = { method: "DELETE" };
const HELLO = [{ role: "user", content: "Hola" }];
const settings = { rememberUsers: true, maxTokens: 1500 };

test("a thread and a list are briefed, and nothing is saved", async () => {
  const model = scripted(() => form(NOTES));
  const { json, store } = await testServer({ model, settings });
  await json("/v1/threads/a/messages", { messages: claim });
  const before = await store.load("a");
  for (const [path, body] of Object.entries({ "/v1/threads/a/brief": {}, "/v1/brief": { messages: claim } })) {
    expect(await json(path, { ...body, focus: "el vale" })).toEqual({
      text: expect.stringMatching(/^Nuria reclama unas botas\..*Rechazó un vale/s),
      summary: "Nuria reclama unas botas.",
      notes: expect.arrayContaining(["No llamarla por la mañana"]),
      warnings: [],
    });
    expect(JSON.stringify(model.requests.at(-1))).toContain("el vale");
  }
  expect([await store.load("a"), (await json("/v1/chats")).chats]).toEqual([before, []]);
  expect((await json("/v1/threads/a/brief", {}, bearer("other"))).error.code).toBe("thread_not_found");
});

test("a brief gets 429 while the server is at --max-summaries", async () => {
  const { model, started, release } = gated();
  const { send } = await testServer({ model, maxSummaries: 1 });
  const first = send("/v1/brief", { messages: claim });
  await started;
  expect((await send("/v1/brief", { messages: longChat(2) })).status).toBe(429);
  release();
  expect((await first).status).toBe(200);
});

test("a thread takes its user from an append, an import or a prepare, and refuses another", async () => {
  const { json, send } = await testServer({ model: "extractive" });
  await json("/v1/threads/a/messages", { messages: HELLO }, { "x-summarizer-user": "ana" });
  await json("/v1/threads/b/messages", { ...(await json("/v1/threads/a/export")), user: "ana" });
  for (const id of ["c", "d"]) await json(`/v1/threads/${id}/messages`, { messages: HELLO });
  await json("/v1/threads/c/prepare", { user: "ana" });

  const bodies = [{ messages: HELLO }, { messages: HELLO, times: [null] }, {}];
  for (const body of bodies) {
    const refused = await send(`/v1/threads/a/${body.messages ? "messages" : "prepare"}`, { ...body, user: "luis" });
    expect([refused.status, (await refused.json()).error.code]).toEqual([409, "wrong_user"]);
  }
  expect((await send("/v1/threads/e/messages", { messages: HELLO, user: "x".repeat(1025) })).status).toBe(400);
  expect((await json("/v1/threads/a")).length).toBe(1);
  expect(await json("/v1/chats?user=ana", undefined, {}, DELETE)).toEqual({ deleted: 0 });
  expect(await json("/v1/users/ana", undefined, bearer("other"), DELETE)).toEqual({ deleted: 0 });
  expect(await json("/v1/users/ana", undefined, {}, DELETE)).toEqual({ deleted: 3 });
  expect((await json("/v1/threads")).threads).toMatchObject([{ id: "d" }]);
});

test.each([
  ["/v1/users", 404],
  ["/v1/users/", 404],
  ["/v1/users/ana/chats", 404],
  ["/v1/brief", 404],
  ["/v1/users/ana?before=2020", 400],
  [`/v1/users/${"x".repeat(1025)}`, 400],
])("DELETE %# under /v1/users or /v1/brief is refused, and does not go upstream", async (path, status) => {
  const { server, upstream } = await proxied();
  expect([(await server.send(path, undefined, {}, DELETE)).status, upstream.received]).toEqual([status, []]);
});

test.each(["threads", "chats"])(
  "deleting one of a user's %s drops the inputs that may show its notes",
  async (kind) => {
    const { json } = await testServer({ model: scripted(() => form(NOTES)), settings, inspect: true });
    const first = await json(kind === "chats" ? "/v1/prepare" : "/v1/threads/a/messages", {
      messages: claim,
      user: "ana",
    });
    const open = async (user) => `/v1/chats/${(await json("/v1/prepare", { messages: HELLO, user })).chat}`;
    const [hers, his] = [await open("ana"), await open("luis")];
    expect(JSON.stringify((await json(hers)).input)).toContain("PED-48213");
    await json(`/v1/${kind}/${first.chat ?? "a"}`, undefined, {}, DELETE);
    expect(JSON.stringify(await json(hers))).not.toContain("PED-48213");
    expect((await json(his)).input.messages).toEqual(HELLO);
  },
);

test("erasing a user drops the answers that the server holds for references", async () => {
  const output = [{ id: "msg_1", type: "message", role: "assistant", content: [{ type: "output_text", text: "Sí." }] }];
  const { server } = await proxied((_, response) => response.end(JSON.stringify({ output })));
  const say = (input) => server.send("/v1/responses", { model: "m", user: "ana", input });
  const skipped = async () => (await say([...HELLO, { id: "msg_1" }, ...HELLO])).headers.get("x-summarizer-skipped");
  await (await say(HELLO)).text();
  expect(await skipped()).toBe(null);
  await server.json("/v1/users/ana", undefined, {}, DELETE);
  expect(await skipped()).toBe("item_reference");
});
