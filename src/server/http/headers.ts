import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import { type Caller, KEY_HEADERS, TOKEN_HEADER } from "./caller.js";

/** Names the end user, for a client whose requests have no field for one. */
export const USER_HEADER = "x-summarizer-user";
export const CONVERSATION_HEADER = "x-summarizer-conversation";

const HOP_BY_HOP = ["connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection"].concat(
  ["te", "trailer", "transfer-encoding", "upgrade"],
);
/** Request headers that describe this server or the body as it arrived. Keys are added back without the access token. */
const NOT_SENT_ON = new Set(
  [
    "host",
    "content-length",
    "expect",
    "cookie",
    "origin",
    "referer",
    TOKEN_HEADER,
    USER_HEADER,
    CONVERSATION_HEADER,
  ].concat(KEY_HEADERS, HOP_BY_HOP),
);
/** Response headers that a client would apply to this server. Following `location` would leak the access token. */
const NOT_SENT_BACK = new Set(["set-cookie", "alt-svc", "strict-transport-security", "location", ...HOP_BY_HOP]);

export function headersToSendOn(headers: IncomingHttpHeaders, { credentials }: Caller): OutgoingHttpHeaders {
  return Object.assign(endToEnd(headers, NOT_SENT_ON), credentials);
}

export function headersToSendBack(headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  return endToEnd(headers, NOT_SENT_BACK);
}

function endToEnd(headers: IncomingHttpHeaders, dropped: ReadonlySet<string>): OutgoingHttpHeaders {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/);
  const kept: OutgoingHttpHeaders = {};
  for (const name in headers) if (!dropped.has(name) && !named?.includes(name)) kept[name] = headers[name];
  return kept;
}

/** The end user, by whom a conversation can be found and erased: the one that the body names, or else the header. */
export function userOf(named: string | undefined, headers: IncomingHttpHeaders): string | undefined {
  return named || headerText(headers[USER_HEADER]);
}

/** Node reads a header as Latin-1, which is what `fetch` sends. curl sends UTF-8. */
export function headerText(value: string | string[] | undefined): string | undefined {
  const bytes = Buffer.from(String(value ?? ""), "latin1");
  return bytes.toString(isUtf8(bytes) ? "utf8" : "latin1") || undefined;
}
