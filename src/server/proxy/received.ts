import type { OutgoingHttpHeaders } from "node:http";
import { type Fields, fieldsOf, stringOf } from "../../core/base/fields.js";
import type { ProviderApi } from "../apis/provider-api.js";
import type { Exchange } from "../common/exchange.js";
import { decompress, readBytes } from "../http/body.js";
import { CONVERSATION_HEADER, headersToSendOn, headerText, userOf } from "../http/headers.js";
import type { ProviderPath } from "../http/provider-path.js";
import { readObject } from "./exact-json.js";

/** A chat request as the client sent it. Its `headers` are those that go upstream. */
export type Received = Awaited<ReturnType<typeof receive>>;

export async function receive(exchange: Exchange, api: ProviderApi, path: ProviderPath) {
  const { incoming, caller } = exchange;
  const { maxBodyBytes } = exchange.options;
  const bytes = await readBytes(incoming, maxBodyBytes);
  const json = readObject(await decompress(bytes, incoming.headers["content-encoding"], maxBodyBytes));
  const headers = headersToSendOn(incoming.headers, caller);
  // The answer's usage is read on the way, and Node 20 has no zstd.
  if (headers["accept-encoding"]?.includes("zstd")) headers["accept-encoding"] = "identity";

  /** What to send upstream: the request with these fields replaced, or with none its very bytes. */
  function write(changes?: Fields): { headers: OutgoingHttpHeaders; body: Buffer } {
    if (!changes) return { headers, body: bytes };
    const { "content-encoding": _encoding, ...plain } = headers;
    return { headers: plain, body: Buffer.from(json.write(changes)) };
  }
  const user = userOf(namedUser(json.fields), incoming.headers);
  const conversation = headerText(incoming.headers[CONVERSATION_HEADER]);
  return { ...exchange, api, path, headers, fields: json.fields, user, conversation, write };
}

function namedUser({ user, safety_identifier, metadata }: Fields): string | undefined {
  const ids = [user, safety_identifier, fieldsOf(metadata).user_id];
  return ids.map((id) => (typeof id === "number" ? String(id) : stringOf(id))).find(Boolean);
}
