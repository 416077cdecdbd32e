import type { IncomingMessage } from "node:http";
import { StringDecoder } from "node:string_decoder";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import { type Fields, fieldsOf } from "../../core/base/fields.js";

/** Hears an answer on its way to the client. */
export interface AnswerListener {
  /** The whole answer, or each event of its stream that is wanted. */
  read(part: Fields): void;
  /** Otherwise, only events that hold usage or a finished item are parsed. */
  wantsEvery: boolean;
  end(): void;
}

/** What is held at one time: a line of a plain stream, or else the whole answer. More than this goes unread. */
const MOST_HELD = 8_000_000;
const WORTH_PARSING = /"usage":\s*\{|"response\.output_item\.done"/;

/** Reads along without holding the answer up. All is synchronous, so it is done before the client's next request. */
export function watchAnswer(response: IncomingMessage, listener: AnswerListener): void {
  const { "content-type": type = "", "content-encoding": encoding = "identity" } = response.headers;
  const isStream = type.includes("event-stream");
  const isWanted = (text: string): boolean => listener.wantsEvery || WORTH_PARSING.test(text);
  const read = (json: string): void => attempt(() => listener.read(fieldsOf(JSON.parse(json))));
  const readLines = (lines: string): void => {
    if (!isWanted(lines)) return;
    for (const line of lines.split("\n")) if (line.startsWith("data:") && isWanted(line)) read(line.slice(5));
  };
  const readWhole = (bytes: Buffer): void => attempt(() => (isStream ? readLines : read)(decode(bytes, encoding)));
  if (isStream && encoding === "identity") onWholeLines(response, readLines);
  else onWholeBody(response, readWhole);
  response.on("end", () => attempt(listener.end));
}

function onWholeLines(response: IncomingMessage, read: (lines: string) => void): void {
  const decoder = new StringDecoder();
  let rest = "";
  response.on("data", (chunk: Buffer) => {
    const text = decoder.write(chunk);
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) read(rest + text.slice(0, end));
    rest = (end > 0 || rest.length > MOST_HELD ? "" : rest) + text.slice(end);
  });
}

function onWholeBody(response: IncomingMessage, read: (bytes: Buffer) => void): void {
  const chunks: Buffer[] = [];
  let size = 0;
  response.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MOST_HELD) chunks.push(chunk);
  });
  response.on("end", () => size <= MOST_HELD && read(Buffer.concat(chunks)));
}

function decode(bytes: Buffer, encoding: string): string {
  if (encoding === "identity") return String(bytes);
  return String((encoding === "br" ? brotliDecompressSync : unzipSync)(bytes, { maxOutputLength: MOST_HELD }));
}

function attempt(work: () => void): void {
  try {
    work();
  } catch {
    // An answer that cannot be read here teaches nothing, and is still the client's to judge.
  }
}
