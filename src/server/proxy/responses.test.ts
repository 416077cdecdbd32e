import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { bearer, gate, longChat, proxied, SUMMARY, sendEvents } from "../../../test/support/mock-upstream.js";

const PATH = "/v1/responses";
const long = { model: "m", input: longChat(20) };
const before = (response) => Number(response.headers.get("x-summarizer-tokens-before"));

test("a text as input goes byte for byte, and the instructions count", async () => {
  const { upstream, server } = await proxied();
  const body = '{ "model":"m", "input":"\\u00bfqué?" }';
  const plain = before(await server.send(PATH, body));
  expect(String(upstream.received[0].bytes)).toBe(body);
  const instructed = await server.send(PATH, { ...JSON.parse(body), instructions: "Be kind. ".repeat(30) });
  expect(before(instructed) - plain).toBeGreaterThan(89);
});

test("the summary is written through the same API, and is never stored", async () => {
  const { upstream, server } = await proxied();
  await server.send(PATH, { ...long, instructions: "Be kind.", store: true, prompt: { id: "pmpt_1" } });
  const [{ url, body }] = upstream.summaries();
  expect([url, Object.keys(body).sort(), body.store]).toEqual([
    PATH,
    ["input", "max_output_tokens", "model", "store", "stream"],
    false,
  ]);
  expect(upstream.chats()[0].body).toMatchObject({ instructions: "Be kind.", store: true, prompt: { id: "pmpt_1" } });
  expect(upstream.chats()[0].body.input[0].content).toContain(SUMMARY);
});

test("a summary in the system role joins the instructions, and adds none", async () => {
  const { upstream, server } = await proxied(undefined, { settings: { summaryRole: "system" } });
  await server.send(PATH, { ...long, instructions: "Be kind." });
  await server.send(PATH, long);
  const [instructed, bare] = upstream.chats().map(({ body }) => body);
  expect(instructed.instructions).toMatch(new RegExp(`^Be kind.*${SUMMARY}`, "s"));
  expect([bare.instructions, bare.input[0].role]).toEqual([undefined, "system"]);
});

test.each([
  { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } },
  { status: "incomplete", incomplete_details: { reason: "content_filter" } },
  { status: "failed", error: { message: "no" } },
])("an answer with %j is not taken for a summary", async (fields) => {
  const output = [{ type: "message", content: [{ type: "output_text", text: SUMMARY }] }];
  const { upstream, server } = await proxied(({ summary }, response) =>
    summary ? response.end(JSON.stringify({ ...fields, output })) : undefined,
  );
  expect((await server.send(PATH, long)).headers.get("x-summarizer-warnings")).toContain("model_failed");
  expect(String(upstream.chats()[0].bytes)).not.toContain(SUMMARY);
});

test.each([
  ["previous_response_id", PATH, { ...long, previous_response_id: "resp_1" }],
  ["conversation", PATH, { ...long, conversation: { id: "conv_1" } }],
  ["prompt", PATH, { model: "m", prompt: { id: "pmpt_1" } }],
  ["prompt", PATH, { input: long.input, prompt: { id: "pmpt_1" } }],
  ["item_reference", PATH, { ...long, input: [{ type: "item_reference", id: "msg_1" }, ...long.input] }],
  ["item_reference", PATH, { ...long, input: [{ id: "msg_1" }, ...long.input] }],
  ["thread", "/v1/messages", { messages: long.input, thread: { type: "continue", previous_message_id: "msg_1" } }],
])("a request that leaves history upstream by %s passes untouched, and says so", async (reason, path, body) => {
  const { upstream, server } = await proxied();
  expect((await server.send(path, body)).headers.get("x-summarizer-skipped")).toBe(reason);
  expect(upstream.received.map(({ bytes }) => String(bytes))).toEqual([JSON.stringify(body)]);
});

describe("a reference to an earlier answer", () => {
  const said = (id, text) => ({ type: "message", id, role: "assistant", content: [{ type: "output_text", text }] });
  const output = [said("msg_old", "Te devolveré 49,90 € el viernes."), said("msg_new", "Anything else?")];
  const [old, recent] = output.map(({ id }) => ({ type: "item_reference", id }));
  const [question] = longChat(1);
  const referring = { model: "m", input: [question, old, ...long.input, recent, question] };
  const answering = () =>
    proxied(({ summary }, response) =>
      summary ? undefined : response.setHeader("content-encoding", "gzip").end(gzipSync(JSON.stringify({ output }))),
    );

  test("is read for the summary, and stays a reference where it is kept", async () => {
    const { upstream, server } = await answering();
    await server.json(PATH, { model: "m", input: "Hi" });
    await server.send(PATH, referring);
    expect(String(upstream.summaries()[0].bytes)).toContain("Te devolveré 49,90 €");
    expect(upstream.chats()[1].body.input.slice(-2)).toEqual([recent, question]);
  });

  test.each([false, true])("is erased with its chat (while the answer is on its way: %s)", async (isLate) => {
    const erase = () => server.json("/v1/chats?user=ana", undefined, {}, { method: "DELETE" });
    const { server } = await proxied(async ({ body }, response) => {
      if (isLate && body.user) expect(await erase()).toEqual({ deleted: 1 });
      return response.end(JSON.stringify({ output }));
    });
    await server.json(PATH, { model: "m", input: "Hi", user: "ana" });
    if (!isLate) expect(await erase()).toEqual({ deleted: 1 });
    expect((await server.send(PATH, referring)).headers.get("x-summarizer-skipped")).toBe("item_reference");
  });

  test("is known again when an erased conversation starts anew under its name", async () => {
    const { server } = await answering();
    const named = { "x-summarizer-conversation": "ticket-1" };
    await server.json(PATH, { model: "m", input: "Hi", user: "ana" }, named);
    await server.json("/v1/chats?user=ana", undefined, {}, { method: "DELETE" });
    await sleep(2);
    await server.json(PATH, { model: "m", input: "Hi" }, named);
    expect((await server.send(PATH, referring, named)).headers.get("x-summarizer-skipped")).toBeNull();
  });

  test.each([
    ["of another key", {}, bearer("other")],
    ["that was not to be stored", { store: false }, {}],
  ])("%s is unknown", async (_, fields, headers) => {
    const { server } = await answering();
    await server.json(PATH, { model: "m", input: "Hi", ...fields }, headers);
    expect((await server.send(PATH, referring)).headers.get("x-summarizer-skipped")).toBe("item_reference");
  });
});

describe("a stream", () => {
  const created = { type: "response.created", response: { instructions: "Explain what a context window is." } };
  const error = { code: "context_length_exceeded", message: "Your input exceeds the context window of this model." };
  const delta = { type: "response.output_text.delta", delta: "The prompt is too long" };
  const roomy = { settings: { maxTokens: 4000 } };

  test.each([
    { type: "error", error },
    { type: "error", ...error },
    { type: "response.failed", response: { error } },
    { error },
  ])("that opens with the overflow %j is retried shorter", async (event) => {
    const { upstream, server } = await proxied(
      ({ summary, bytes }, response) =>
        summary ? undefined : sendEvents(response, [created, bytes.length > 2500 ? event : delta]),
      roomy,
    );
    const response = await server.send(PATH, { ...long, stream: true });
    expect((await response.text()).match(/(?<=^event: ).*/gm)).toEqual([created.type, delta.type]);
    expect([response.headers.get("x-summarizer-retried"), upstream.chats().length]).toEqual(["true", 2]);
  });

  test.each([[[created]], [[created, delta]], [[created, { type: "error", error }]], [[]]])(
    "of %j that cannot be bettered arrives whole",
    async (events) => {
      const { upstream, server } = await proxied((_, response) => sendEvents(response, events), roomy);
      const sent = await (await server.send(PATH, { input: "Hi", stream: true })).text();
      expect(sent.match(/(?<=^data: ).*/gm) ?? []).toEqual(events.map((event) => JSON.stringify(event)));
      expect(upstream.received).toHaveLength(1);
    },
  );

  test("that is slow to say anything is not held for it", async () => {
    const read = gate();
    const { server } = await proxied(async (_, response) => {
      response.setHeader("content-type", "text/event-stream").write(`data: ${JSON.stringify(created)}\n\n`);
      await read.opened;
      return response.end("data: 2\n\n");
    });
    const response = await server.send(PATH, { input: "Hi", stream: true });
    read.open();
    expect(await response.text()).toBe(`data: ${JSON.stringify(created)}\n\ndata: 2\n\n`);
  });
});
