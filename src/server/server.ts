import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { abortable, sleep } from "../core/base/async.js";
import { SummarizerError } from "../core/base/errors.js";
import { createApp } from "./app.js";
import { describeError } from "./common/monitor.js";
import type { ServerOptions } from "./common/options.js";
import { createServices, type Services } from "./common/services.js";
import { checkExposure } from "./guards.js";

interface RunningServer {
  url: string;
  /** Finishes the requests, summaries and writes under way, then closes the store, all within `stopTimeout`. */
  close(): Promise<void>;
}

const DAY = 86_400_000;
const EXPIRY_INTERVAL = DAY / 24;

export async function startServer(given: ServerOptions): Promise<RunningServer> {
  const services = createServices(given);
  const { options, store, monitor } = services;
  const { host, port } = options;
  checkExposure(options);
  const listener = getRequestListener(createApp(services).fetch, { overrideGlobalObjects: false });
  let openRequests = 0;
  let stopping: Promise<void> | undefined;
  // Longer than load balancers keep an idle connection, so that they never send on one that is closing.
  const server = createServer({ keepAliveTimeout: 65_000 }, (incoming, outgoing) => {
    openRequests++;
    outgoing.on("close", () => openRequests--);
    if (stopping) outgoing.setHeader("connection", "close");
    void listener(incoming, outgoing);
  });
  await once(server.listen(port, host), "listening").catch((cause: NodeJS.ErrnoException) => {
    const message = `Cannot listen on ${host}, port ${port} (${cause.code}). Choose another --port or --host.`;
    throw new SummarizerError("invalid_setting", message, { cause });
  });
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  monitor.log("info", "listening", { url, upstream: services.upstream?.base });
  void expire(services);
  const expiryTimer = setInterval(() => expire(services), EXPIRY_INTERVAL).unref();

  async function stop(): Promise<void> {
    const deadline = AbortSignal.timeout(options.stopTimeout);
    clearInterval(expiryTimer);
    server.close();
    while (openRequests > 0 && !deadline.aborted) await sleep(10, undefined);
    server.closeAllConnections();
    await abortable(Promise.all([services.summarizers.idle(), services.chats.idle()]), deadline).catch(() => {});
    services.upstream?.close();
    await abortable(store.close(), deadline).catch((error: unknown) => {
      if (error !== deadline.reason) throw error;
    });
    monitor.log("info", "stopped", { timedOut: deadline.aborted });
  }
  return { url, close: () => (stopping ??= stop()) };
}

async function expire({ options: { retentionDays }, store, chats, monitor }: Services): Promise<void> {
  try {
    if (retentionDays) monitor.log("info", "expired", await store.expire(Date.now() - retentionDays * DAY));
    await chats.sweep();
  } catch (error) {
    monitor.log("error", "expiry_failed", describeError(error));
  }
}
