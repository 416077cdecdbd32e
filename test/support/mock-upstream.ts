// A scripted provider on loopback that speaks all three APIs, and a server in front of it.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";
import { memoryStore } from "../../src/adapters/stores/memory.js";
import type { ServerOptions } from "../../src/server/common/options.js";
import { startServer } from "../../src/server/server.js";

type Json = ReturnType<typeof JSON.parse>;

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  body: Json;
  /** A call for a summary, not a client's own request. */
  summary: boolean;
}

export const SUMMARY = "The customer asked about several orders.";

function wholeAnswer(url: string, text: string) {
  if (url.includes("/messages")) return { content: [{ type: "text", text }], stop_reason: "end_turn" };
  if (url.includes("/responses")) {
    return { status: "completed", output: [{ type: "message", content: [{ type: "output_text", text }] }] };
  }
  return { choices: [{ message: { role: "assistant", content: text }, finish_reason: "stop" }] };
}

/** `script` answers a request itself by returning anything but `undefined`. */
export async function mockUpstream(script?: (request: Received, response: ServerResponse) => unknown) {
  const received: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = "", url = "", headers } = incoming;
    const bytes = await buffer(incoming);
    const text = String(headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes);
    const body = /^[{[]/.test(text) ? JSON.parse(text) : {};
    const request = { method, url, headers, bytes, body, summary: body.stream === false && /summary/.test(text) };
    received.push(request);
    if ((await script?.(request, response)) !== undefined) return;
    const content = request.summary ? SUMMARY : "Done.";
    const answer = wholeAnswer(url, content);
    response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received,
    chats: () => received.filter(({ summary }) => !summary),
    summaries: () => received.filter(({ summary }) => summary),
  };
}

export async function testServer(options: Partial<ServerOptions> = {}) {
  const lines: string[] = [];
  const { store = memoryStore() } = options;
  const settings = { maxTokens: 400, maxSummaryTokens: 60, background: false, ...options.settings };
  const log = (line: string) => void lines.push(line);
  const server = await startServer({ port: 0, stopTimeout: 5000, log, ...options, store, settings });
  onTestFinished(server.close);
  const send = (path: string, body?: unknown, headers: Record<string, string> = {}, init: RequestInit = {}) =>
    fetch(server.url + path, {
      method: body === undefined ? "GET" : "POST",
      body: typeof body === "string" || body instanceof Uint8Array ? (body as BodyInit) : JSON.stringify(body),
      headers,
      ...init,
    });
  const json = async (...given: Parameters<typeof send>): Promise<Json> => (await send(...given)).json();
  return { ...server, store, lines, send, json };
}

/** A mock provider with a server in front of it. */
export async function proxied(script?: Parameters<typeof mockUpstream>[0], options: Partial<ServerOptions> = {}) {
  const upstream = await mockUpstream(script);
  return { upstream, server: await testServer({ upstream: upstream.url, ...options }) };
}

/** Answers with a stream of these events. */
export function sendEvents(response: ServerResponse, events: Json[]) {
  response.setHeader("content-type", "text/event-stream");
  for (const event of events) {
    const name = event.type ? `event: ${event.type}\n` : "";
    response.write(`${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  return response.end();
}

export const bearer = (key: string) => ({ authorization: `Bearer ${key}` });

/** A model-written chat of `turns` questions, the last unanswered. Each turn takes about 60 tokens. */
export function longChat(turns: number, name = "ORD") {
  return Array.from({ length: 2 * turns - 1 }, (_, at) =>
    at % 2 === 0
      ? {
          role: "user",
          content: `Where is my order ${name}-${7000 + at}? I have been waiting at home for it all week.`,
        }
      : { role: "assistant", content: "It has left the warehouse, and the carrier will call you before it delivers." },
  );
}

/** A promise that a test settles when it chooses. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
