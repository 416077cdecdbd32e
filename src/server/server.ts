import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createApp } from "./app.js";
import type { ServerOptions } from "./options.js";
import { createServices } from "./services.js";

export interface RunningServer {
  url: string;
  /** Finishes the requests and summaries under way, then closes the store. */
  close(): Promise<void>;
}

export async function startServer(given: ServerOptions): Promise<RunningServer> {
  const services = createServices(given);
  const { host, port } = services.options;
  const server = createServer(getRequestListener(createApp(services).fetch));
  await once(server.listen(port, host), "listening");
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await services.summarizers.idle();
      await services.store.close();
    },
  };
}
