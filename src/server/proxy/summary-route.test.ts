import { expect, test, vi } from "vitest";
import { bearer, gate, longChat, proxied } from "../../../test/support/mock-upstream.js";

const CHAT = "/v1/chat/completions";

test.each([
  [CHAT, "messages", { user: "ana", store: false, provider: { zdr: true }, "no-log": true }],
  [
    CHAT,
    "messages",
    { providerOptions: { gateway: { zeroDataRetention: true } }, prompt_cache_retention: "in_memory" },
  ],
  [CHAT, "messages", { guardrails: ["pii"], tags: ["private"], api_key: "own", api_base: "eu", user_config: {} }],
  [
    "/v1/responses",
    "input",
    { safety_identifier: "ana", storage_routing: { routing_key: "eu" }, store: false, provider: { only: ["azure"] } },
  ],
  ["/v1/messages", "messages", { metadata: { user_id: "ana" }, inference_geo: "us" }],
])(
  "a summary call to %s carries the request's headers and privacy settings, and no others",
  async (path, list, kept) => {
    const { upstream, server } = await proxied();
    const carried = {
      ...bearer("k"),
      "cf-aig-authorization": "g",
      "anthropic-beta": "b",
      traceparent: "t",
      "x-region": "eu",
    };
    const left = { "idempotency-key": "1", "cf-aig-cache-key": "1", "helicone-request-id": "1", "content-md5": "1" };
    const own = { "x-summarizer-user": "ana", cookie: "a=1" };
    const forTheReply = { temperature: 2, stop: ["."], response_format: { type: "json_object" }, guided_regex: "a" };
    await server.send(
      path,
      { model: "m", [list]: longChat(20), ...kept, ...forTheReply },
      { ...carried, ...left, ...own },
    );

    const [summary, chat] = upstream.received;
    expect(summary).toMatchObject({ summary: true, headers: carried, body: kept });
    expect(Object.keys({ ...left, ...own }).filter((name) => name in summary.headers)).toEqual([]);
    expect(Object.keys(forTheReply).filter((name) => name in summary.body)).toEqual([]);
    expect(chat.headers).toMatchObject(left);
    expect(Object.keys(own).filter((name) => name in chat.headers)).toEqual([]);
  },
);

test("background summaries keep their own request's settings, when retried among other requests too", async () => {
  const release = gate();
  const tried = new Set();
  const { upstream, server } = await proxied(
    async ({ summary, bytes }, response) => {
      const name = /ANA|LUIS/.exec(bytes)[0];
      if (!summary || tried.has(name)) return;
      tried.add(name);
      await release.opened;
      return response.writeHead(503, { "retry-after": "0" }).end();
    },
    { settings: { background: true } },
  );
  const send = (name, turns, more) =>
    server.json(CHAT, { model: "m", messages: longChat(turns, name), user: name, ...more }, { traceparent: name });
  await Promise.all([send("ANA", 9, { provider: { zdr: true } }), send("LUIS", 9)]);
  await vi.waitFor(() => expect(tried.size).toBe(2), 20_000);
  await send("LUIS", 1, { user: "someone else" });
  release.open();
  await vi.waitFor(() => expect(upstream.summaries()).toHaveLength(4), 20_000);

  for (const { bytes, body, headers } of upstream.summaries()) {
    const name = /(ANA|LUIS)-7000/.exec(bytes)[1];
    expect([body.user, headers.traceparent, body.provider?.zdr]).toEqual([name, name, name === "ANA" || undefined]);
  }
});

test("what was learnt of a model holds for any user and trace, but not for another account", async () => {
  const { upstream, server } = await proxied(({ summary }, response) =>
    summary ? response.writeHead(429, { "retry-after": "600" }).end() : undefined,
  );
  const calls = [];
  for (const [name, account] of [
    ["A", "1"],
    ["B", "1"],
    ["C", "2"],
  ]) {
    const headers = { traceparent: name, "x-request-id": name, "x-portkey-virtual-key": account };
    await server.json(CHAT, { model: "m", user: name, messages: longChat(20, name) }, headers);
    calls.push(upstream.summaries().length);
  }
  expect(calls).toEqual([1, 1, 2]);
});
