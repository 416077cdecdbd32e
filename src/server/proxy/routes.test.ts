import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI, { toFile } from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { bearer, gate, longChat, mockUpstream, proxied, testServer } from "../../../test/support/mock-upstream.js";

/** `fetch` would resolve the dots itself. */
async function sendRaw(url, path, { method = "GET", headers = {}, body = undefined } = {}) {
  const [response] = await once(request(url, { path, method, headers }).end(body), "response");
  await text(response);
  return response.statusCode;
}

describe("the provider's other routes", () => {
  test("reach the upstream from the real clients, with their keys and without the access token", async () => {
    const { upstream, server } = await proxied(
      (_, response) => response.setHeader("content-type", "application/json").end("{}"),
      { accessToken: "sesame" },
    );
    const openai = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "sesame:k" });
    const content = Buffer.from(Array.from({ length: 300_000 }, (_, at) => at % 256));
    await openai.files.create({ file: await toFile(content, "año.bin"), purpose: "user_data" });
    await openai.files.delete("file-1");
    await openai.models.retrieve("vendor/model");
    await openai.embeddings.create({ model: "e", input: "¿qué?", encoding_format: "float" });
    const messages = longChat(20);
    await new Anthropic({ baseURL: server.url, apiKey: "sesame:k" }).messages.countTokens({ model: "m", messages });

    expect(upstream.received.map(({ method, url }) => `${method} ${url}`)).toEqual([
      "POST /v1/files",
      "DELETE /v1/files/file-1",
      "GET /v1/models/vendor%2Fmodel",
      "POST /v1/embeddings",
      "POST /v1/messages/count_tokens",
    ]);
    const [{ bytes, headers }] = upstream.received;
    const file = (await new Response(bytes, { headers }).formData()).get("file");
    expect([file.name, content.equals(Buffer.from(await file.arrayBuffer()))]).toEqual(["año.bin", true]);
    expect(upstream.received[4].body.messages).toEqual(messages);
    for (const { headers } of upstream.received)
      expect(headers["x-api-key"] ?? headers.authorization).toMatch(/^(Bearer )?k$/);
  });

  test.each(["PUT", "PATCH", "DELETE", "OPTIONS", "GET"])(
    "%s keeps its body, of a known length or not",
    async (method) => {
      const { upstream, server } = await proxied();
      for (const headers of [{ "content-length": 4 }, { "transfer-encoding": "chunked" }]) {
        expect(await sendRaw(server.url, "/v1/things?a=%20b", { method, headers, body: "some" })).toBe(200);
        expect(upstream.received.at(-1)).toMatchObject({
          method,
          url: "/v1/things?a=%20b",
          bytes: Buffer.from("some"),
        });
      }
    },
  );

  test("HEAD gets the upstream's headers, and a file cannot run as the page", async () => {
    const { server } = await proxied((_, response) => response.writeHead(200, { "content-type": "text/html" }).end());
    const { headers } = await server.send("/v1/files/a/content", undefined, {}, { method: "HEAD" });
    expect([headers.get("content-type"), headers.get("content-security-policy")]).toEqual(["text/html", "sandbox"]);
  });

  test("an upload flows on before it is complete", async () => {
    const begun = gate();
    const upstream = createServer(async (incoming, response) => {
      begun.open();
      response.end(await text(incoming));
    });
    await once(upstream.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void upstream.close());
    const server = await testServer({ upstream: `http://127.0.0.1:${upstream.address().port}` });
    const upload = request(`${server.url}/v1/files`, { method: "POST" });
    upload.write("first ");
    await begun.opened;
    expect(await text((await once(upload.end("last"), "response"))[0])).toBe("first last");
  });

  test("are under the same guards", async () => {
    const { upstream, server } = await proxied(undefined, { accessToken: "sesame", maxBodyBytes: 1000 });
    const post = (headers, body = "{}") => sendRaw(server.url, "/v1/files", { method: "POST", headers, body });
    const token = bearer("sesame");
    expect(await post({})).toBe(401);
    expect(await post({ ...token, origin: "https://other.test" })).toBe(403);
    expect(await post({ ...token, host: "other.test" })).toBe(403);
    expect(await post(token, " ".repeat(1001))).toBe(413);
    expect(await post({ ...token, "transfer-encoding": "chunked" }, " ".repeat(1001))).toBe(413);
    expect(upstream.received).toEqual([]);
  });

  test("never lead outside the base, or take a path of the server's own", async () => {
    const { upstream, server } = await proxied();
    const outside = [
      "..",
      "%2e%2E",
      ".%2e",
      "a/../..",
      "a%2f..%2f..",
      "..%5c",
      "a\\..\\..",
      "%252e%252e",
      "..;x",
      "..%00",
      "%c0%ae%c0%ae",
      "",
    ];
    for (const path of [
      ...outside.map((steps) => `/v1/${steps}/admin`),
      "/openai/deployments/..%2f../chat/completions",
      ...[
        "/v1/threads/a/typo",
        "/v1/%74hreads/a/b",
        "/v1/prepare",
        "/v1/chats/a/b/c",
        "/metrics",
        "/page/x",
        "/admin",
        "/v1x/a",
      ],
    ]) {
      expect([400, 404], path).toContain(await sendRaw(server.url, path, { method: "PUT" }));
    }
    expect(await sendRaw(server.url, "/openai/deployments/..%2f../chat/completions", { method: "POST" })).toBe(404);
    expect(await server.json("/v1/threads")).toMatchObject({ threads: [] });
    expect(upstream.received).toEqual([]);
  });

  test("get 404 from a server with no upstream", async () => {
    expect((await (await testServer({ model: "extractive" })).send("/v1/embeddings", {})).status).toBe(404);
  });
});

describe("Azure", () => {
  const CHAT = "/chat/completions";
  const DEPLOYED = `/openai/deployments/d${CHAT}?api-version=1`;

  test.each([
    ["", DEPLOYED, DEPLOYED],
    ["/openai", DEPLOYED, DEPLOYED],
    ["/gateway", DEPLOYED, `/gateway${DEPLOYED}`],
    ["/openai", `/v1/deployments/d${CHAT}?api-version=1`, DEPLOYED],
    ["/openai/deployments/d?api-version=2", DEPLOYED, DEPLOYED],
    ["/openai/deployments/d", `/v1${CHAT}?api-version=1`, DEPLOYED],
    ["/openai/deployments/d/?api-version=1", `/v1${CHAT}?x=y`, `${DEPLOYED}&x=y`],
    ["/openai", `/v1${CHAT}`, `/openai/v1${CHAT}`],
    ["", `/openai/v1${CHAT}`, `/openai/v1${CHAT}`],
    ["", "/openai/responses?api-version=1", "/openai/responses?api-version=1"],
    ["/v1", DEPLOYED, `/v1${CHAT}?api-version=1`],
  ])("under the upstream %j, %s and its summary go to %s", async (base, path, expected) => {
    const upstream = await mockUpstream();
    const server = await testServer({ upstream: upstream.url + base });
    await server.send(path, { model: "m", [path.includes(CHAT) ? "messages" : "input"]: longChat(20) });
    expect(upstream.received.map(({ url }) => url)).toEqual([expected, expected]);
  });

  test("one deployment never answers for another", async () => {
    const upstream = await mockUpstream();
    const server = await testServer({ upstream: `${upstream.url}/openai/deployments/other` });
    for (const path of [DEPLOYED, "/openai/deployments/d/embeddings"]) {
      expect((await server.json(path, { messages: longChat(20) })).error.message).toContain("another deployment");
    }
    expect(upstream.received).toEqual([]);
  });

  test("the REST API's summaries take the upstream's api-version", async () => {
    const upstream = await mockUpstream();
    const server = await testServer({ upstream: `${upstream.url}/openai/deployments/d?api-version=1` });
    await server.send("/v1/prepare", { model: "m", messages: longChat(20) });
    expect(upstream.summaries()).toMatchObject([{ url: DEPLOYED }]);
  });
});

describe("a connection that the upstream closes", () => {
  const short = { model: "m", messages: longChat(1) };

  /** Closes a connection when its second request comes, after this wait. The server counts only idle time. */
  function closingOnReuse(wait = 0) {
    const used = new WeakSet();
    return proxied(async (_, { socket }) => {
      if (!used.has(socket)) return void used.add(socket);
      const end = performance.nodeTiming.idleTime + wait;
      do await new Promise((resolve) => setTimeout(resolve, wait / 20));
      while (performance.nodeTiming.idleTime < end);
      return socket.destroy();
    });
  }

  test.each([
    ["a chat request", "/v1/chat/completions", short, 3],
    ["a GET", "/v1/files", undefined, 3],
    ["an upload", "/v1/files", {}, 2],
    ["a turn of a stored conversation", "/v1/responses", { conversation: "c", input: "Hi" }, 2],
    ["a request with a tool that the provider runs", "/v1/responses", { input: "Hi", tools: [{ type: "mcp" }] }, 2],
  ])("does not fail %s, which is sent twice only if that is harmless", async (_, path, body, sent) => {
    const { upstream, server } = await closingOnReuse();
    await server.json("/v1/chat/completions", short);
    expect([(await server.send(path, body)).status, upstream.received.length]).toEqual([200, sent]);
  });

  test("gives 502 once the upstream may have been at work", async () => {
    const { upstream, server } = await closingOnReuse(2500);
    await server.json("/v1/chat/completions", short);
    expect([(await server.send("/v1/chat/completions", short)).status, upstream.received.length]).toEqual([502, 2]);
  });
});

test.each(["", "/v1"])("Anthropic's deployments are not taken for Azure's, with the upstream at '%s'", async (base) => {
  const upstream = await mockUpstream();
  const server = await testServer({ upstream: upstream.url + base });
  const paths = ["run", "pause", "archive"].map((action) => `/v1/deployments/depl_1/${action}?beta=true`);
  for (const path of paths) await server.json(path, {});
  expect(upstream.received.map(({ url }) => url)).toEqual(paths);
});
