import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import type { Context } from "hono";
import { type Fields, fieldsOf } from "../../core/base/fields.js";
import type { ProviderApi } from "../apis/provider-api.js";
import type { Env } from "../common/services.js";
import { decompress, readBytes } from "../http/body.js";
import type { Caller } from "../http/caller.js";
import { untilDisconnect } from "../http/disconnect.js";
import { CONVERSATION_HEADER, headersToSendOn, headerText, USER_HEADER } from "../http/headers.js";
import type { ProviderPath } from "../http/provider-path.js";
import { readObject } from "./exact-json.js";

/** A chat request as the client sent it. */
export interface Received {
  api: ProviderApi;
  caller: Caller;
  path: ProviderPath;
  /** Those that go upstream. */
  headers: OutgoingHttpHeaders;
  fields: Fields;
  /** The end user, by whom the chat can be found and erased. */
  user: string | undefined;
  /** The client's own name for the conversation. */
  conversation: string | undefined;
  /** Aborts when the client leaves. */
  controller: AbortController;
  /** What to send upstream: the request with these fields replaced, or with none its very bytes. */
  write(changes: Fields | undefined): { headers: OutgoingHttpHeaders; body: Buffer };
}

export async function receive(
  context: Context<Env>,
  { api, path }: Pick<Received, "api" | "path">,
  maxBodyBytes: number,
): Promise<Received> {
  const { incoming, outgoing } = context.env;
  const caller = context.get("caller");
  const controller = untilDisconnect(outgoing);
  const bytes = await readBytes(incoming, maxBodyBytes);
  const json = readObject(await decompress(bytes, incoming.headers["content-encoding"], maxBodyBytes));
  const headers = headersToSendOn(incoming.headers, caller);
  // The answer's usage is read on the way, and Node 20 has no zstd.
  if (headers["accept-encoding"]?.includes("zstd")) headers["accept-encoding"] = "identity";

  function write(changes: Fields | undefined): ReturnType<Received["write"]> {
    if (!changes) return { headers, body: bytes };
    const { "content-encoding": _encoding, ...plain } = headers;
    return { headers: plain, body: Buffer.from(json.write(changes)) };
  }
  return {
    api,
    caller,
    path,
    headers,
    fields: json.fields,
    user: userOf(json.fields, incoming.headers),
    conversation: headerText(incoming.headers[CONVERSATION_HEADER]),
    controller,
    write,
  };
}

function userOf({ user, safety_identifier, metadata }: Fields, headers: IncomingHttpHeaders): string | undefined {
  const named = [user, safety_identifier, fieldsOf(metadata).user_id].find(
    (id) => typeof id === "number" || (typeof id === "string" && id !== ""),
  );
  return named === undefined ? headerText(headers[USER_HEADER]) : String(named);
}
