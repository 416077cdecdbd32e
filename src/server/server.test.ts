import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { startCli, temporaryFolder } from "../../test/support/cli-process.js";
import { bearer, gate, longChat, mockUpstream, testServer } from "../../test/support/mock-upstream.js";
import { memoryStore } from "../adapters/stores/memory.js";
import { sqliteStore } from "../adapters/stores/sqlite.js";
import { SummarizerError } from "../core/base/errors.js";
import { checkExposure } from "./guards.js";

const CHAT = "/v1/chat/completions";
const short = { model: "m", messages: longChat(1) };

/** `fetch` would neither set `Host` nor leave a body unfinished. */
async function statusOf(url, headers, chunk?) {
  const sent = request(url, { headers, method: chunk ? "POST" : "GET" }).on("error", () => {});
  if (chunk) sent.write(chunk);
  else sent.end();
  const [response] = await once(sent, "response");
  sent.destroy();
  return response.statusCode;
}

test("an address other than loopback needs a long access token", () => {
  for (const host of ["0.0.0.0", "::", "", "127.0.0.1.example.test"]) {
    expect(() => checkExposure({ host })).toThrow("access token");
    expect(() => checkExposure({ host, accessToken: "short" })).toThrow("access token");
    expect(() => checkExposure({ host, accessToken: "a".repeat(16) })).not.toThrow();
  }
});

test.each([
  [{ accessToken: "a:b" }, "colon"],
  [{ retentionDays: 0 }, "1 or more"],
  [{ upstream: "localhost:1" }, "base URL"],
  [{ settings: { maxSummaryTokens: 900 } }, "maxSummaryTokens"],
])("it does not start with %j", (options, reason) => expect(testServer(options)).rejects.toThrow(reason));

test("foreign hosts and origins are refused, and its own are not", async () => {
  const { url } = await testServer({ allowHosts: ["Memory.Test"] });
  for (const [headers, status] of [
    [{ host: "other.test" }, 403],
    [{ host: "localhost.other.test" }, 403],
    [{ origin: "https://other.test" }, 403],
    [{ origin: "http://127.0.0.1:1" }, 403],
    [{ origin: "null" }, 403],
    [{ origin: url }, 200],
    [{ host: "[::1]:80" }, 200],
    [{ host: "memory.test", origin: "https://memory.test" }, 200],
  ]) {
    expect([headers, await statusOf(`${url}/healthz`, headers)]).toEqual([headers, status]);
  }
});

test("the access token guards all data, comes in three ways, and goes no further", async () => {
  const upstream = await mockUpstream();
  const { send, lines } = await testServer({ upstream: upstream.url, accessToken: "sesame" });
  for (const headers of [{}, bearer("sesam"), bearer("sesame2:k"), bearer("k:sesame"), { "x-summarizer-token": "x" }]) {
    for (const path of ["/v1/threads", "/v1/models", "/metrics"])
      expect((await send(path, undefined, headers)).status).toBe(401);
    expect((await send(CHAT, short, headers)).status).toBe(401);
  }
  expect((await send("/healthz")).status).toBe(200);
  for (const headers of [
    bearer("sesame:k:1"),
    { ...bearer("k:1"), "x-summarizer-token": "sesame" },
    bearer("sesame"),
  ]) {
    await send(CHAT, short, headers);
  }
  expect(upstream.received.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer k:1",
    "Bearer k:1",
    undefined,
  ]);
  expect(JSON.stringify([upstream.received, lines])).not.toContain("sesame");
});

test("a body over the limit gets 413: declared, chunked or compressed", async () => {
  const { url, send } = await testServer({ maxBodyBytes: 1000 });
  for (const path of [CHAT, "/v1/prepare"]) {
    expect(await statusOf(url + path, { "content-length": 1001 }, "{")).toBe(413);
    expect(await statusOf(url + path, {}, " ".repeat(1001))).toBe(413);
    expect((await send(path, gzipSync(" ".repeat(1001)), { "content-encoding": "gzip" })).status).toBe(413);
    expect((await send(path, " ".repeat(3_000_000))).status).toBe(413);
  }
});

test("a store that is down gives 503, without its name", async () => {
  const down = () => Promise.reject(new SummarizerError("store_failed", "db.internal failed"));
  const slots = Object.assign(memoryStore().slots, { find: down });
  const store = { ...memoryStore(), slots, load: down, expire: down };
  const { url: upstream } = await mockUpstream();
  const { send } = await testServer({ store, upstream, model: "extractive", retentionDays: 1 });
  for (const response of [await send("/healthz"), await send("/v1/threads/a"), await send(CHAT, short)]) {
    expect([response.status, response.headers.get("retry-after")]).toEqual([503, "2"]);
    expect(await response.text()).not.toContain("db.internal");
  }
});

test("logs and metrics count the work, and hold no text, key, model or thread id", async () => {
  const upstream = await mockUpstream(({ summary }, response) =>
    summary ? response.writeHead(400).end("SECRET") : undefined,
  );
  const store = { ...memoryStore(), list: () => Promise.reject(new Error("SECRET\n    at SECRET")) };
  const { send, lines } = await testServer({ upstream: upstream.url, store });
  await send(`${CHAT}?q=SECRET`, { model: "SECRET", messages: longChat(20, "SECRET") }, bearer("SECRET"));
  await send("/v1/threads/SECRET/messages", { messages: [{ role: "SECRET" }] });
  await send("/SECRET/1/2");
  await send("/healthz");
  expect((await send("/v1/threads")).status).toBe(500);
  const metrics = await (await send("/metrics")).text();
  expect(metrics + lines.join()).not.toContain("SECRET");
  expect(metrics).toContain('summarizer_requests_total{route="/v1/threads/:id/messages",status="400"} 1');
  expect(metrics).toContain('summarizer_requests_total{route="/healthz",status="200"} 1');
  expect(metrics).toContain('summarizer_summary_calls_total{failed="true"} 1');
  expect(lines.map((line) => JSON.parse(line))).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ event: "summary_failed", status: "400" }),
      expect.objectContaining({ route: CHAT, status: 200, tokensAfter: expect.any(Number) }),
    ]),
  );
});

test("a stop gives up on a stream that outlasts its time-out", async () => {
  const upstream = await mockUpstream((_, response) => response.write("data: 1\n\n"));
  const server = await testServer({ upstream: upstream.url, stopTimeout: 20 });
  const response = await server.send(CHAT, short);
  await server.close();
  await expect(response.text()).rejects.toThrow();
});

test("on SIGTERM, serve finishes a stream and saves a draft, which the next server uses", async () => {
  const [release, drafting] = [gate(), gate()];
  const upstream = await mockUpstream(async ({ summary, body }, response) => {
    if (summary) return drafting.open() ?? release.opened;
    if (!body.stream) return;
    response.write("first ");
    await release.opened;
    return response.end("last");
  });
  const file = join(temporaryFolder(), "threads.db");
  const flags = `--port 0 --max-tokens 400 --max-summary-tokens 60 --upstream ${upstream.url}`.split(" ");
  const child = startCli(["serve", ...flags, "--store", file], { SUMMARIZER_ACCESS_TOKEN: "sesame" });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [log, exited] = [text(child.stdout), once(child, "exit")];
  const [url] = /http:[^ ]+\d/.exec(String(await once(child.stderr, "data")));

  const body = JSON.stringify({ model: "m", stream: true, messages: longChat(9) });
  const response = await fetch(url + CHAT, { method: "POST", headers: bearer("sesame:k"), body });
  await drafting.opened;
  child.kill("SIGTERM");
  await vi.waitFor(() => expect(statusOf(`${url}/healthz`, { connection: "close" })).rejects.toThrow(), 20_000);
  release.open();
  expect([await response.text(), await exited]).toEqual(["first last", [0, null]]);
  expect(JSON.parse((await log).trim().split("\n").at(-1))).toMatchObject({ event: "stopped", timedOut: false });

  const next = await testServer({ upstream: upstream.url, store: sqliteStore(file) });
  const { headers } = await next.send(CHAT, { model: "m", messages: longChat(11) }, bearer("k"));
  expect([headers.get("x-summarizer-summarized"), upstream.summaries().length]).toEqual(["true", 1]);
});

test("a store that does not close cannot hold up a stop", async () => {
  const store = { ...memoryStore(), close: () => new Promise(() => {}) };
  const { close, lines } = await testServer({ store, stopTimeout: 20 });
  await close();
  expect(JSON.parse(lines.at(-1))).toMatchObject({ event: "stopped", timedOut: true });
});

test.each([
  ["goes away", (log) => log.destroy(), 3],
  ["stops reading", (log) => log.pause(), 2000],
])("serve answers, and stops when told, after the reader of its log %s", async (_, leave, requests) => {
  const child = startCli("serve --port 0 --model extractive --store memory --stop-timeout 200".split(" "));
  onTestFinished(() => void child.kill("SIGKILL"));
  const exited = once(child, "exit");
  const [url] = /http:[^ ]+\d/.exec(String(await once(child.stderr, "data")));
  leave(child.stdout);
  for (let sent = 0; sent < requests; sent++) expect(await statusOf(`${url}/healthz`, {})).toBe(200);
  child.kill("SIGTERM");
  expect(await exited).toEqual([0, null]);
});
