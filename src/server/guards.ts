import type { IncomingMessage } from "node:http";
import { Refusal } from "./refusal.js";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host);
}

/** `example.com:8787` gives `example.com`, and `[::1]:8787` gives `::1`. */
export function hostName(host: string): string {
  return (/^(?:\[(.+)\]|([^:]+))(?::\d+)?$/.exec(host)?.slice(1).join("") ?? host).toLowerCase();
}

/** Keeps other sites' pages out: `Host` stops a name that was pointed at this address, and `Origin` a direct call. */
export function checkSource({ headers, socket }: IncomingMessage, allowed: ReadonlySet<string>): void {
  const { host = "", origin } = headers;
  const name = hostName(host);
  if (!isLoopback(name) && !allowed.has(name) && name !== socket.localAddress?.replace(/^::ffff:/, "")) {
    throw new Refusal(403, "foreign_host", "This server does not answer to that host name. Add it with --allow-host.");
  }
  if (origin === undefined) return;
  const site = /^https?:\/\/(.+)$/.exec(origin)?.[1];
  if (!site || (site !== host && !allowed.has(hostName(site)))) {
    throw new Refusal(403, "foreign_origin", "Pages of other sites may not call this server. Call it from a back end.");
  }
}
