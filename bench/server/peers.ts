// The other processes of the server's benchmarks, each on a free loopback port.
import { Agent, createServer, type RequestListener, request } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

const [kind = "", target = ""] = process.argv.slice(2);
const content = "El cliente preguntó por varios pedidos, y todos están ya en reparto.";
const reply = { choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }] };

const PEERS: Record<string, () => Promise<RequestListener>> = {
  /** Answers as soon as the body is in, without parsing it, so that no work of its own hides a proxy's. */
  async instant() {
    const body = JSON.stringify(reply);
    return (incoming, outgoing) =>
      incoming.resume().on("end", () => outgoing.setHeader("content-type", "application/json").end(body));
  },

  /** Takes 20 ms, and reports the size of what it received. */
  async counting() {
    const { countMessages } = await import("./count.js");
    return async (incoming, outgoing) => {
      const body = (await json(incoming).catch(() => undefined)) as { messages: { content: string }[] } | undefined;
      await setTimeout(20);
      outgoing.end(JSON.stringify({ ...reply, usage: { prompt_tokens: countMessages(body?.messages ?? []) } }));
    };
  },

  /** Pipes bytes both ways over kept-alive connections. It parses, checks and logs nothing. */
  async bare() {
    const agent = new Agent({ keepAlive: true });
    const { hostname, port } = new URL(target);
    return (incoming, outgoing) => {
      const { method, url: path, headers } = incoming;
      const sent = request({ agent, hostname, port, method, path, headers }, (response) =>
        response.pipe(outgoing.writeHead(response.statusCode ?? 502, response.headers)),
      );
      incoming.pipe(sent.on("error", () => outgoing.destroy()));
    };
  },
};

const server = createServer({ keepAliveTimeout: 600_000 }, await PEERS[kind]?.()).listen(0, "127.0.0.1", () =>
  console.error(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
