import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "./refusal.js";

/** Who is asking: whoever holds a key. */
export interface Caller {
  /** A hash of the key, or "" without one. */
  id: string;
  key: string | undefined;
  /** The headers that carry the key, without the access token. */
  credentials: Record<string, string>;
  /** When this request of theirs began, in milliseconds since 1970. */
  arrivedAt: number;
}

export const TOKEN_HEADER = "x-summarizer-token";
export const KEY_HEADERS = ["authorization", "x-api-key", "api-key"];

/** The access token comes in its own header, or in the key's place: alone, or as `TOKEN:KEY`. */
export function createIdentifier(accessToken: string | undefined): (headers: IncomingHttpHeaders) => Caller {
  // Digests are of one length, so comparing them does not give away the token's.
  const expected = accessToken === undefined ? undefined : hash("sha256", accessToken, "buffer");
  const isToken = (text: string): boolean => !!expected && timingSafeEqual(hash("sha256", text, "buffer"), expected);

  return (headers) => {
    let admitted = !expected || isToken(String(headers[TOKEN_HEADER] ?? ""));
    const credentials: Record<string, string> = {};
    const keys = new Set<string>();
    for (const name of KEY_HEADERS) {
      const value = String(headers[name] ?? "");
      const scheme = /^bearer(\s+|$)/i.exec(value)?.[0] ?? "";
      let key = value.slice(scheme.length);
      const [head = ""] = key.split(":", 1);
      if (key && isToken(head)) {
        admitted = true;
        key = key.slice(head.length + 1);
      }
      if (!key) continue;
      credentials[name] = scheme + key;
      keys.add(key);
    }
    if (!admitted) {
      const message = `This server needs its access token. Send the API key as TOKEN:KEY, or the token in ${TOKEN_HEADER}.`;
      throw new Refusal(401, "access_token_required", message);
    }
    const [key] = keys;
    return {
      id: key ? hash("sha256", [...keys].join("\n")).slice(0, 32) : "",
      key,
      credentials,
      arrivedAt: Date.now(),
    };
  };
}
