import type { Exchange } from "../common/exchange.js";
import { streamBody } from "../http/body.js";
import { headersToSendOn } from "../http/headers.js";
import { readProviderPath } from "../http/provider-path.js";
import { forward } from "./forward.js";

/** A mistyped call to one of these is never sent on, since it may hold a conversation. */
const OWN_ROUTES = /^\/v1\/(threads|prepare|brief|chats|users)(\/|$)/i;

/** A stored file that a browser opens must not run as part of this server's page. */
const INERT = { "content-security-policy": "sandbox", "x-content-type-options": "nosniff" };

/** Sends any other route of the provider's API to the upstream, as it comes. */
export async function passThrough(exchange: Exchange): Promise<void> {
  const { upstream, options, context, incoming, outgoing, caller, controller } = exchange;
  const { method = "GET", url = "" } = incoming;
  const path = readProviderPath(context.req.url, url);
  if (!upstream || !path || OWN_ROUTES.test(context.req.path)) return;

  const headers = headersToSendOn(incoming.headers, caller);
  const { "content-length": length, "transfer-encoding": isChunked } = incoming.headers;
  // For GET and DELETE, Node frames a body only when told how.
  if (isChunked) headers["transfer-encoding"] = "chunked";
  else if (length) headers["content-length"] = length;
  const body = isChunked || Number(length) > 0 ? streamBody(incoming, options.maxBodyBytes) : undefined;
  const repeatable = !body && (method === "GET" || method === "HEAD");
  const attempt = await forward(upstream, { method, path, headers, body, repeatable, signal: controller.signal });
  attempt.deliver(outgoing, INERT);
}
