import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { performance } from "node:perf_hooks";
import { Readable } from "node:stream";
import { urlToHttpOptions } from "node:url";
import type { ProviderPath } from "../http/provider-path.js";
import { Refusal } from "../http/refusal.js";
import { readUpstreamUrl } from "./upstream-url.js";

export interface UpstreamRequest {
  method: string;
  path: ProviderPath;
  headers: OutgoingHttpHeaders;
  body?: Buffer | Readable;
  /** Sending it twice would do nothing twice, but for the price. Never with a body that is a stream. */
  repeatable: boolean;
  signal: AbortSignal;
}

/**
 * A connection that was already closed fails within a round trip. After a longer wait, in milliseconds, the upstream
 * may have been at work on the request. Time that this process spends busy does not count.
 */
const STALE_WITHIN = 1000;

class StaleConnection extends Error {}

export type Upstream = ReturnType<typeof createUpstream>;

/** The one provider that the operator chose. It follows no redirect. */
export function createUpstream(text: string) {
  const { url, base, pathsFor } = readUpstreamUrl(text);
  const { hostname, port } = urlToHttpOptions(url);
  const client = url.protocol === "https:" ? https : http;
  // The time-out closes only idle connections, before the 5 s after which many servers do.
  const keptOpen = new client.Agent({ keepAlive: true, timeout: 4000 });
  const usedOnce = new client.Agent({ keepAlive: false });

  /** Resolves when the answer's headers have come. */
  async function send(request: UpstreamRequest): Promise<IncomingMessage> {
    const [path, otherPath] = pathsFor(request.path, request.headers);
    const first = await sendTo(path, request);
    if (first.statusCode !== 404 || !otherPath || request.body instanceof Readable) return first;
    const second = await sendTo(otherPath, request).catch((error: unknown) => {
      first.destroy();
      throw error;
    });
    // If neither path serves it, the first answer is the one that may name an unknown model.
    const [kept, dropped] = second.statusCode === 404 ? [first, second] : [second, first];
    dropped.resume();
    return kept;
  }

  function close(): void {
    keptOpen.destroy();
    usedOnce.destroy();
  }

  /** What cannot be repeated never risks a connection that was idle. */
  async function sendTo(path: string, request: UpstreamRequest): Promise<IncomingMessage> {
    try {
      return await sendOn(request.repeatable ? keptOpen : usedOnce, path, request);
    } catch (error) {
      if (!(error instanceof StaleConnection)) throw error;
      return sendOn(usedOnce, path, request);
    }
  }

  function sendOn(agent: http.Agent, path: string, given: UpstreamRequest): Promise<IncomingMessage> {
    const { method, headers, body, signal } = given;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = client.request({ hostname, port, agent, method, path, headers }, resolve);
      const idleBefore = performance.nodeTiming.idleTime;
      const abort = (): void => void request.destroy(signal.reason);
      signal.addEventListener("abort", abort);
      request.on("close", () => signal.removeEventListener("abort", abort));
      request.on("error", (error: NodeJS.ErrnoException) => {
        const wasClosed = request.reusedSocket && (error.code === "ECONNRESET" || error.code === "EPIPE");
        const message = `The upstream did not answer (${error.code}). Try again, or check --upstream.`;
        if (signal.aborted) reject(signal.reason);
        else if (error instanceof Refusal) reject(error);
        else if (wasClosed && performance.nodeTiming.idleTime - idleBefore < STALE_WITHIN)
          reject(new StaleConnection());
        else reject(new Refusal(502, "upstream_unreachable", message));
      });
      if (body instanceof Readable) body.on("error", (error) => request.destroy(error)).pipe(request);
      else request.end(body);
    });
  }
  return { url, base, send, close };
}
