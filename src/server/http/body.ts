import type { IncomingMessage } from "node:http";
import { type Readable, Transform } from "node:stream";
import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import type { z } from "zod";
import { Refusal } from "./refusal.js";

const DECODERS = new Map([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

function tooLarge(limit: number): Refusal {
  return new Refusal(413, "body_too_large", `The body is over ${limit} bytes. Send less, or raise --max-body-mb.`);
}

/** A body as it was sent. It stops keeping bytes at the limit, whatever length was declared. */
export function readBytes(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(incoming.headers["content-length"]) > limit) return reject(tooLarge(limit));
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else if (size - chunk.length <= limit) reject(tooLarge(limit));
    });
    incoming.on("end", () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    incoming.on("error", reject);
  });
}

/** A body as it arrives, which fails at the limit. */
export function streamBody(incoming: IncomingMessage, limit: number): Readable {
  if (Number(incoming.headers["content-length"]) > limit) throw tooLarge(limit);
  let size = 0;
  const counted = new Transform({
    transform(chunk: Buffer, _encoding, next) {
      size += chunk.length;
      next(size > limit ? tooLarge(limit) : null, chunk);
    },
  });
  return incoming.pipe(counted);
}

/** Undoes a `Content-Encoding`, within the same limit. */
export async function decompress(bytes: Buffer, encoding: string | undefined, limit: number): Promise<Buffer> {
  if (!encoding || encoding === "identity") return bytes;
  const decode = DECODERS.get(encoding.toLowerCase());
  if (!decode) throw new Refusal(415, "unknown_encoding", "Compress the body with gzip, deflate or br, or not at all.");
  return decode(bytes, { maxOutputLength: limit }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(limit);
    throw new Refusal(400, "invalid_input", "The body is not compressed as Content-Encoding says. Correct either.");
  });
}

export async function readBody(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return decompress(await readBytes(incoming, limit), incoming.headers["content-encoding"], limit);
}

/** An empty body counts as `{}`. */
export function parseJson(bytes: Buffer | string): unknown {
  try {
    return bytes.length === 0 ? {} : JSON.parse(bytes.toString());
  } catch {
    throw new Refusal(400, "invalid_input", "The body is not valid JSON. Send one JSON object.");
  }
}

export function check<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const faults = error.issues.slice(0, 3).map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw new Refusal(400, "invalid_input", `The request is not valid. ${faults.join("; ").slice(0, 500)}`);
}
