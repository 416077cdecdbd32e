import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { isOverflowText } from "../../core/summary/failure.js";
import type { Upstream, UpstreamRequest } from "../common/upstream.js";
import { decompress, readBytes } from "../http/body.js";
import { headersToSendBack } from "../http/headers.js";
import { Refusal } from "../http/refusal.js";
import { type Opening, readOpening } from "./stream-opening.js";

/** A model's answer, none of which has reached the client yet. */
export interface Attempt {
  /** The model refused the request as too long. */
  overflow: boolean;
  /** Sends it to the client, with these headers added. */
  deliver(outgoing: ServerResponse, headers: OutgoingHttpHeaders): unknown;
}

/** The statuses that providers give an overflow. Self-hosted servers use 422 and 500. */
const OVERFLOW_STATUSES = [400, 413, 422, 500];
const LARGEST_ERROR = 32_000_000;

/** `watch` is for a request that can be shortened. It is given a successful answer as that begins to reach the client. */
export async function forward(
  upstream: Upstream,
  request: UpstreamRequest,
  watch?: (response: IncomingMessage) => void,
): Promise<Attempt> {
  const response = await upstream.send(request);
  const status = response.statusCode ?? 502;
  if (status >= 300 && status < 400 && response.headers.location) {
    response.destroy();
    throw new Refusal(502, "upstream_redirected", "The upstream redirects elsewhere. Set --upstream to its final URL.");
  }
  const writeHead = (outgoing: ServerResponse, added: OutgoingHttpHeaders): ServerResponse =>
    outgoing.writeHead(status, Object.assign(headersToSendBack(response.headers), added));
  function brokeOff(): never {
    response.destroy();
    throw new Refusal(502, "upstream_unreachable", `The upstream answered ${status} and broke off. Try again.`);
  }

  const opening: Opening = watch ? await readOpening(response).catch(brokeOff) : {};
  if (!opening.overflow && !opening.whole && !OVERFLOW_STATUSES.includes(status)) {
    return {
      overflow: false,
      deliver(outgoing, added) {
        writeHead(outgoing, added);
        if (!response.headers["content-length"]) outgoing.flushHeaders();
        if (status === 200) watch?.(response);
        // An answer that breaks off must not look complete.
        response.on("error", () => outgoing.destroy()).pipe(outgoing);
      },
    };
  }
  const bytes = opening.whole ?? (await readBytes(response.resume(), LARGEST_ERROR).catch(brokeOff));
  const plain = await decompress(bytes, response.headers["content-encoding"], LARGEST_ERROR).catch(() => "");
  return {
    overflow: opening.overflow || (status !== 200 && isOverflowText(String(plain))),
    deliver: (outgoing, added) => writeHead(outgoing, added).end(bytes),
  };
}
