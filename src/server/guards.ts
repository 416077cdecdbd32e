import type { IncomingMessage } from "node:http";
import { SummarizerError } from "../core/base/errors.js";
import type { ServerOptions } from "./common/options.js";
import { Refusal } from "./http/refusal.js";

const SHORTEST_TOKEN = 16;

function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host);
}

/** Refuses a start that would leave the server open to others, or unable to answer. */
export function checkExposure(options: Omit<ServerOptions, "store" | "model"> & { host: string }): void {
  const { host, accessToken, maxBodyBytes, maxSummaries, retentionDays } = options;
  const refuse = (message: string): never => {
    throw new SummarizerError("invalid_setting", message);
  };
  if (accessToken !== undefined && !/^[!-9;-~]+$/.test(accessToken)) {
    refuse("The access token must be ASCII with no space or colon. Make one with: openssl rand -hex 24");
  }
  if (!isLoopback(host) && (accessToken?.length ?? 0) < SHORTEST_TOKEN) {
    refuse(
      `Other machines can reach "${host}", so it needs an access token of ${SHORTEST_TOKEN} characters or more. ` +
        "Set SUMMARIZER_ACCESS_TOKEN or --access-token.",
    );
  }
  if ([maxBodyBytes, maxSummaries, retentionDays].includes(0)) {
    refuse("--max-body-mb, --max-summaries and --retention-days must be 1 or more. Leave one out for its default.");
  }
}

/** `example.com:8787` gives `example.com`, and `[::1]:8787` gives `::1`. */
export function hostName(host: string): string {
  return (/^(?:\[(.+)\]|([^:]+))(?::\d+)?$/.exec(host)?.slice(1).join("") ?? host).toLowerCase();
}

/** Keeps other sites' pages out: `Host` stops a name that was pointed at this address, and `Origin` a direct call. */
export function checkSource({ headers, socket }: IncomingMessage, bound: string, allowed: ReadonlySet<string>): void {
  const { host = "", origin } = headers;
  const name = hostName(host);
  const own = isLoopback(name) || name === bound || name === socket.localAddress?.replace(/^::ffff:/, "");
  if (!own && !allowed.has(name)) {
    throw new Refusal(403, "foreign_host", "This server does not answer to that host name. Add it with --allow-host.");
  }
  if (origin === undefined) return;
  const site = /^https?:\/\/(.+)$/.exec(origin)?.[1];
  if (!site || (site !== host && !allowed.has(hostName(site)))) {
    throw new Refusal(403, "foreign_origin", "Pages of other sites may not call this server. Call it from a back end.");
  }
}
