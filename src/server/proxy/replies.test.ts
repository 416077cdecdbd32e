import { gzipSync } from "node:zlib";
import { MockLanguageModelV3, simulateReadableStream } from "ai/test";
import { describe, expect, test, vi } from "vitest";
import { gate, mockUpstream, proxied, sendEvents, testServer } from "../../../test/support/mock-upstream.js";
import { ANSWER, strictProvider } from "../../../test/support/strict-provider.js";
import { memoryStore } from "../../adapters/stores/memory.js";
import { loadTicket, ticketId } from "../../core/engine/users/ticket.js";

const settings = { rememberUsers: true, maxTokens: 1500 };
const ANA = { "x-summarizer-user": "ana" };
const PATH = "/v1/chat/completions";
const turns = (...lines) => lines.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }));
const chunk = (content, finish_reason?) => ({ choices: [{ index: 0, delta: { content }, finish_reason }] });
const line = (event) => `data: ${JSON.stringify(event)}\n\n`;

/** The texts that the answer's ticket holds once the server has stopped. */
async function filed(server, answer: Response) {
  await answer.text().catch(() => {});
  await server.close();
  const ticket = await loadTicket(server.store.slots, ticketId("chat", answer.headers.get("x-summarizer-chat") ?? ""));
  return ticket?.resent?.messages.map(({ content }: any) => content[0].text);
}

/** It outlasts the server. Each write of a reply awaits `before`. */
function storeWith(before = async () => {}) {
  const store = Object.assign(memoryStore(), { close: async () => {} });
  const { commit } = store.slots;
  store.slots.commit = async (change, startedAt) => {
    if (change.state?.includes("Done.")) await before();
    return commit.call(store.slots, change, startedAt);
  };
  return store;
}

describe.each([PATH, "/v1/messages", "/v1/responses"])("the reply of %s is kept", (path) => {
  const field = path === "/v1/responses" ? "input" : "messages";
  const ask = (server, more = {}) => server.send(path, { model: "m", [field]: turns("Hola"), ...more }, ANA);

  test("when it comes whole, with store: false too", async () => {
    const { server } = await proxied(undefined, { settings, store: storeWith() });
    expect(await filed(server, await ask(server, { store: false }))).toEqual(["Hola", "Done."]);
  });

  test("when it is streamed, without a call's arguments", async () => {
    const { url } = await strictProvider({ contextWindow: 9000 });
    const server = await testServer({ upstream: url, settings, store: storeWith() });
    const call = { id: "c", name: "find" };
    const exchange = {
      [PATH]: [
        { role: "assistant", tool_calls: [{ id: "c", type: "function", function: { ...call, arguments: "{}" } }] },
        { role: "tool", tool_call_id: "c", content: "ok" },
      ],
      "/v1/messages": [
        { role: "assistant", content: [{ type: "tool_use", ...call, input: {} }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "ok" }] },
      ],
      "/v1/responses": [
        { type: "function_call", call_id: "c", name: "find", arguments: "{}" },
        { type: "function_call_output", call_id: "c", output: "ok" },
      ],
    }[path];
    const calling = await ask(server, { stream: true, [field]: turns("Where is ORD-7000?") });
    const answer = await ask(server, { stream: true, [field]: [...turns("Hola"), ...(exchange ?? [])], user: "luis" });
    expect((await filed(server, answer))?.slice(3)).toEqual([ANSWER.join("")]);
    expect(await filed(server, calling)).toEqual(["Where is ORD-7000?"]);
  });

  test.each([true, false])("when the server's own model writes it (stream: %s)", async (stream) => {
    const chunks: any[] = ANSWER.map((delta) => ({ type: "text-delta", id: "0", delta }));
    const model = new MockLanguageModelV3({ doStream: async () => ({ stream: simulateReadableStream({ chunks }) }) });
    const server = await testServer({ model, settings, store: storeWith() });
    expect(await filed(server, await ask(server, { stream }))).toEqual(["Hola", ANSWER.join("")]);
  });
});

const say = (server, ...lines) => server.send(PATH, { model: "m", messages: turns(...lines) }, ANA);

test("a compressed stream is read, and one that fails is not kept", async () => {
  const head = { "content-type": "text/event-stream", "content-encoding": "gzip" };
  const cases = [
    [(response) => response.writeHead(200, head).end(gzipSync(line(chunk("Sí.", "stop")))), ["Hola", "Sí."]],
    [(response) => sendEvents(response, [chunk("Te abono"), { error: { message: "gone" } }]), ["Hola"]],
    [(response) => sendEvents(response, [chunk("Te abono"), chunk("", "error")]), ["Hola"]],
  ] as const;
  for (const [answer, expected] of cases) {
    const { server } = await proxied((_, response) => answer(response), { settings, store: storeWith() });
    expect(await filed(server, await say(server, "Hola"))).toEqual(expected);
  }
});

test("a slow store holds up the shutdown, and not the answer", async () => {
  const { open, opened } = gate();
  const { server } = await proxied(undefined, { settings, store: storeWith(() => opened) });
  const answer = await say(server, "Hola");
  expect(await answer.text()).toContain("Done.");
  setTimeout(open, 100);
  expect(await filed(server, answer)).toEqual(["Hola", "Done."]);
});

test("the next ticket waits for a reply that is being stored", async () => {
  const store = storeWith(() => new Promise((resolve) => setTimeout(resolve, 100)));
  const { server, upstream } = await proxied(undefined, { settings, store });
  await (await say(server, "Mi pedido no llega.")).text();
  await say(server, "Hola");
  expect(String(upstream.summaries()[0].bytes)).toContain("Done.");
});

test("a store that fails is logged, and the answer arrives", async () => {
  const { server } = await proxied(undefined, { settings, store: storeWith(() => Promise.reject(new Error("full"))) });
  const answer = await say(server, "Hola");
  expect([answer.status, await filed(server, answer)]).toEqual([200, ["Hola"]]);
  expect(server.lines.join()).toContain("reply_not_stored");
});

test.each(["the same", "another"])(
  "a reply that ends after a later request, on %s server, is not kept",
  async (which) => {
    const { open, opened } = gate();
    const upstream = await mockUpstream(({ body }, response) => {
      if (body.messages.length > 1) return;
      response.writeHead(200, { "content-type": "text/event-stream" }).write(line(chunk("Tarde")));
      return opened.then(() => response.end(line(chunk(".", "stop"))));
    });
    const options = { upstream: upstream.url, settings, store: storeWith() };
    const server = await testServer(options);
    const slow = await say(server, "Hola");
    await (await say(which === "another" ? await testServer(options) : server, "Hola", "Tarde", "¿Sigues?")).text();
    open();
    expect(await filed(server, slow)).toEqual(["Hola", "Tarde", "¿Sigues?", "Done."]);
  },
);

test("without the setting, a reply costs the store nothing", async () => {
  const { open, opened } = gate();
  const { server, upstream } = await proxied(() => opened, { store: storeWith() });
  const answer = say(server, "Hola");
  await vi.waitFor(() => expect(upstream.received).toHaveLength(1));
  const load = vi.spyOn(server.store.slots, "load");
  open();
  await (await answer).text();
  await server.close();
  expect(load).not.toHaveBeenCalled();
});
