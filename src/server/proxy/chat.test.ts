import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import {
  bearer,
  gate,
  longChat,
  mockUpstream,
  proxied,
  SUMMARY,
  testServer,
} from "../../../test/support/mock-upstream.js";

const CHAT = "/v1/chat/completions";
const short = { model: "m", messages: longChat(1) };
const long = { model: "m", messages: longChat(20) };

describe("passing on", () => {
  test("a request under the budget goes byte for byte, with its headers and query", async () => {
    const { upstream, server } = await proxied();
    const body = '{ "model":"m", "top_p":1.0,\n"messages":[{"role":"user","content":"\\u00bfqué?"}] }';
    const headers = { "x-api-key": "k", "anthropic-version": "2023-06-01", "anthropic-beta": "b", "x-trace": "t" };
    const response = await server.send("/v1/messages?beta=true", body, { ...headers, cookie: "private=1" });
    expect(String(upstream.received[0].bytes)).toBe(body);
    expect(upstream.received[0]).toMatchObject({ url: "/v1/messages?beta=true", headers });
    expect(upstream.received[0].headers.cookie).toBeUndefined();
    expect(response.headers.get("x-summarizer-tokens-after")).toBe(response.headers.get("x-summarizer-tokens-before"));
  });

  test.each([
    ["", "/v1/models"],
    ["/v1/", "/v1/models"],
    ["/api", "/api/models"],
    ["/v1beta/openai", "/v1beta/openai/models"],
  ])("the upstream's path %j leads to %s", async (path, expected) => {
    const upstream = await mockUpstream();
    await (await testServer({ upstream: upstream.url + path })).send("/v1/models");
    expect(upstream.received[0].url).toBe(expected);
  });

  test("big integers and unknown fields survive a shortening, and the summary model reads the digits", async () => {
    const { upstream, server } = await proxied();
    const loop = (id) => [
      { role: "assistant", content: [{ type: "tool_use", id, name: "find", input: { id: `BIG${id}` } }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "ok" }], novel: [1] },
    ];
    const messages = [...longChat(1), ...loop("1"), ...longChat(20).slice(1), ...loop("3")];
    const body = JSON.stringify({ model: "m", seed: "BIG5", extra: { a: null }, messages });
    await server.send("/v1/messages", body.replace(/"BIG(\d)"/g, "1234567890123456789$1"));
    const sent = String(upstream.chats()[0].bytes);
    for (const kept of [
      '"seed":12345678901234567895',
      '{"id":12345678901234567893}',
      '"novel":[1]',
      '{"a":null}',
      SUMMARY,
    ]) {
      expect(sent).toContain(kept);
    }
    expect(String(upstream.summaries()[0].bytes)).toContain("12345678901234567891");
  });

  test("compressed requests and answers arrive readable", async () => {
    const { upstream, server } = await proxied(({ summary }, response) =>
      summary ? undefined : response.setHeader("content-encoding", "gzip").end(gzipSync('{"ok":true}')),
    );
    for (const body of [short, long]) {
      expect(await server.json(CHAT, gzipSync(JSON.stringify(body)), { "content-encoding": "gzip" })).toEqual({
        ok: true,
      });
    }
    expect(upstream.chats().map(({ headers }) => headers["content-encoding"])).toEqual(["gzip", undefined]);
  });

  test.each([400, 401, 429, 529])("an error %i keeps its status, body and retry headers", async (status) => {
    const { upstream, server } = await proxied((_, response) =>
      response.writeHead(status, { "retry-after": "7" }).end("no"),
    );
    const response = await server.send(CHAT, short);
    expect([response.status, response.headers.get("retry-after"), await response.text()]).toEqual([status, "7", "no"]);
    expect(upstream.received).toHaveLength(1);
  });

  test("a redirect is followed by neither the server nor its client", async () => {
    const elsewhere = await mockUpstream();
    const { server } = await proxied((_, response) => response.writeHead(307, { location: elsewhere.url }).end());
    expect((await server.json(CHAT, long, bearer("k"))).error.code).toBe("upstream_redirected");
    expect(elsewhere.received).toEqual([]);
  });

  test("an upstream that hangs up gives 502", async () => {
    const { server } = await proxied((_, response) => response.destroy());
    expect((await server.send(CHAT, short)).status).toBe(502);
  });

  test("a stream arrives as it is written, and one that breaks does not look complete", async () => {
    const read = gate();
    const { server } = await proxied(async (_, response) => {
      response.write("data: 1\n\n");
      await read.opened;
      return response.destroy();
    });
    const reader = (await server.send(CHAT, short)).body.getReader();
    expect(new TextDecoder().decode((await reader.read()).value)).toBe("data: 1\n\n");
    read.open();
    await expect(reader.read()).rejects.toThrow();
  });

  test.each([
    ["before the answer", short, false],
    ["in a stream", short, true],
    ["during a summary", long, false],
  ])("a client that leaves %s aborts the upstream call", async (_, body, streams) => {
    const [client, closed] = [new AbortController(), gate()];
    const { upstream, server } = await proxied(async (_, response) => {
      if (streams) response.write("data: 1\n\n");
      else client.abort();
      await once(response, "close");
      return closed.open() ?? true;
    });
    await server.send(CHAT, body, {}, { signal: client.signal }).catch(() => {});
    client.abort();
    await closed.opened;
    await vi.waitFor(() => expect(server.lines.at(-1)).toContain('"status":499'));
    expect(upstream.received).toHaveLength(1);
  });

  test.each(["{", "null", "[]", "{}", '{"model":"m","messages":[1]}', '{"model":"m","messages":[{"role":"x"}]}'])(
    "the body %s gets 400",
    async (body) => expect((await (await proxied()).server.send(CHAT, body)).status).toBe(400),
  );
});

describe("summaries", () => {
  test("use the request's model and key, and are found again after a restart, by that key only", async () => {
    const { upstream, server } = await proxied();
    await server.send(CHAT, long, bearer("ana"));
    expect(upstream.summaries()).toMatchObject([{ headers: bearer("ana"), body: { model: "m" } }]);
    const second = await testServer({ upstream: upstream.url, store: server.store });
    await second.send(CHAT, long, bearer("ana"));
    expect(upstream.summaries()).toHaveLength(1);
    expect(upstream.chats()[1].bytes).toEqual(upstream.chats()[0].bytes);
    await second.send(CHAT, long, bearer("luis"));
    expect(upstream.summaries()).toHaveLength(2);
  });

  test("name no model when the request names none", async () => {
    const { upstream, server } = await proxied();
    expect((await server.send(CHAT, { messages: long.messages })).status).toBe(200);
    expect(upstream.summaries().map(({ body }) => "model" in body)).toEqual([false]);
  });

  test("are written by the configured model when there is one", async () => {
    const { upstream, server } = await proxied(undefined, { model: "extractive" });
    const { headers } = await server.send(CHAT, long);
    expect(Number(headers.get("x-summarizer-tokens-after"))).toBeLessThanOrEqual(400);
    expect(upstream.summaries()).toEqual([]);
  });

  test("switch to max_completion_tokens for a model that asks for it, once", async () => {
    const refusal = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    const { upstream, server } = await proxied(
      ({ body }, response) => body.max_tokens && response.writeHead(400).end(refusal),
    );
    await server.send(CHAT, long);
    await server.send(CHAT, { ...long, messages: longChat(20, "PED") });
    expect(upstream.summaries().map(({ body }) => "max_completion_tokens" in body)).toEqual([false, true, true]);
  });

  test("one caller's dead key does not rest another's model", async () => {
    const { upstream, server } = await proxied(({ summary, headers }, response) =>
      summary && headers.authorization === "Bearer dead"
        ? response.writeHead(429, { "retry-after": "600" }).end()
        : undefined,
    );
    expect((await server.send(CHAT, long, bearer("dead"))).headers.get("x-summarizer-warnings")).toContain("stand_in");
    await server.send(CHAT, long, bearer("good"));
    expect(upstream.chats()[1].body.messages[0].content).toContain(SUMMARY);
  });

  test.each(["fallback", "throw"])("past the limit get 429 while other requests pass (%s)", async (onModelError) => {
    const [started, release] = [gate(), gate()];
    const hold = ({ summary }) => (summary ? (started.open() ?? release.opened) : undefined);
    const { upstream, server } = await proxied(hold, { maxSummaries: 1, settings: { onModelError } });
    const first = server.send(CHAT, long, bearer("a"));
    await started.opened;
    const refused = await server.send(CHAT, long, bearer("b"));
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "2"]);
    expect((await server.send(CHAT, short, bearer("b"))).status).toBe(200);
    release.open();
    expect((await first).status).toBe(200);
    await server.send(CHAT, long, bearer("b"));
    expect(upstream.chats().at(-1).body.messages[0].content).toContain(SUMMARY);
  });

  test("a draft that meets the limit costs its request nothing", async () => {
    const release = gate();
    const hold = ({ summary }) => (summary ? release.opened : undefined);
    const { upstream, server } = await proxied(hold, { maxSummaries: 1, settings: { background: true } });
    for (const key of ["a", "b", "b"]) {
      expect((await server.send(CHAT, { model: "m", messages: longChat(9) }, bearer(key))).status).toBe(200);
    }
    await vi.waitFor(() => expect(upstream.summaries()).toHaveLength(1));
    release.open();
  });
});

test.each([
  [CHAT, { user: "josé" }, "someone else"],
  ["/v1/responses", { input: "Hi", user: "", safety_identifier: "josé" }, ""],
  ["/v1/messages", { metadata: { user_id: "josé" } }, ""],
  [CHAT, {}, "josé"],
  [CHAT, {}, Buffer.from("josé").toString("latin1")],
])(
  "a request to %s with %j and the header %j names its chat, which is found by its user",
  async (path, fields, user) => {
    const { server } = await proxied();
    const { headers } = await server.send(path, { ...short, ...fields }, { "x-summarizer-user": user });
    expect((await server.json("/v1/chats?user=josé")).chats).toMatchObject([
      { id: headers.get("x-summarizer-chat"), model: "m" },
    ]);
  },
);

describe("Anthropic", () => {
  const system = [{ type: "text", text: "Be kind. ".repeat(30), cache_control: { type: "ephemeral" } }];

  test("the system prompt counts, and is sent as it came", async () => {
    const { upstream, server } = await proxied();
    const counted = async (body) =>
      Number((await server.send("/v1/messages", body)).headers.get("x-summarizer-tokens-before"));
    expect((await counted({ ...long, system })) - (await counted(long))).toBeGreaterThan(89);
    expect(upstream.chats()[0].body.system).toEqual(system);
  });

  test("a summary in the system role follows the cached blocks", async () => {
    const { upstream, server } = await proxied(undefined, { settings: { summaryRole: "system" } });
    await server.send("/v1/messages", { ...long, system });
    await server.send("/v1/messages", long);
    const summary = expect.stringContaining(SUMMARY);
    expect(upstream.chats().map(({ body }) => body.system)).toEqual([
      [...system, { type: "text", text: summary }],
      summary,
    ]);
  });

  test.each([
    ["enabled", true],
    ["adaptive", false],
  ])("with %s thinking, a tool loop's thinking is kept: %s", async (type, kept) => {
    const { upstream, server } = await proxied();
    const thinking = { type: "thinking", thinking: "Look it up.", signature: "signed" };
    const messages = [
      ...longChat(20),
      { role: "assistant", content: [thinking, { type: "tool_use", id: "a", name: "find", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "ok" }] },
    ];
    await server.send("/v1/messages", { model: "m", thinking: { type }, messages });
    expect(String(upstream.chats()[0].bytes).includes("signed")).toBe(kept);
  });
});

describe("an overflow", () => {
  const overflowAbove =
    (size) =>
    ({ summary, bytes }, response) =>
      !summary && bytes.length > size
        ? response.writeHead(400, { "content-encoding": "gzip" }).end(gzipSync("prompt is too long"))
        : undefined;
  const roomy = { settings: { maxTokens: 4000 } };

  test("is retried shorter, and the next turn starts short", async () => {
    const { upstream, server } = await proxied(overflowAbove(2500), roomy);
    const response = await server.send(CHAT, long);
    expect([response.status, response.headers.get("x-summarizer-retried")]).toEqual([200, "true"]);
    expect(upstream.chats()[1].body.messages.at(-1).content).toContain(long.messages.at(-1).content);
    expect((await server.send(CHAT, { model: "m", messages: longChat(21) })).status).toBe(200);
    expect(upstream.chats()).toHaveLength(3);
  });

  test.each([
    ["once", long, 2],
    ["not at all when nothing can go", short, 1],
  ])("is retried %s, then passed on", async (_, body, calls) => {
    const { upstream, server } = await proxied(overflowAbove(0), roomy);
    const response = await server.send(CHAT, body);
    expect([response.status, await response.text()]).toEqual([400, "prompt is too long"]);
    expect(upstream.chats()).toHaveLength(calls);
  });
});
