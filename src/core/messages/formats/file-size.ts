import { binaryOf, bytesOf } from "../../base/bytes.js";
import type { FileSize } from "./format.js";
import { pdfTokens } from "./pdf.js";

/** Bytes, base64 or a data URL. */
export type FileData = string | ArrayBufferView | ArrayBuffer;

/** How much of a text file is counted. The rest counts as densely as a table of numbers. */
const COUNTED_BYTES = 1_000_000;
const DENSE_BYTES_PER_TOKEN = 2;

function fromBase64(base64: string): string | undefined {
  try {
    return atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
}

function fromPercentEncoding(text: string): string {
  const binary = binaryOf(new TextEncoder().encode(text));
  return binary.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function decode(binary: string): string | undefined {
  try {
    // As a stream, so that a character cut in two at the end is no error.
    return new TextDecoder(encodingOf(binary), { fatal: true }).decode(bytesOf(binary), { stream: true });
  } catch {
    return undefined;
  }
}

function encodingOf(binary: string): string {
  return binary.startsWith("\xff\xfe") ? "utf-16le" : binary.startsWith("\xfe\xff") ? "utf-16be" : "utf-8";
}

/** JSON, YAML and source code go by many media types, or by none, so text is also known by being valid Unicode. */
function textOf(binary: string, mediaType: string): string | undefined {
  const text = decode(binary);
  // Failing that it is in an encoding of one byte a character, for which Latin-1 is near enough to count.
  if (isTextType(mediaType)) return text ?? binary;
  return text?.includes("\0") ? undefined : text;
}

function isTextType(mediaType: string): boolean {
  return /^text\b|[/+](json|xml|yaml|csv)\b/i.test(mediaType);
}

/** What a file adds to a request. Without `data`, it is one that the provider fetches or already has. */
export function sizeOfFile(data: FileData | undefined, declaredType = ""): FileSize {
  const [header, urlType, base64] = (typeof data === "string" && /^data:([^,]{0,200}?)(;base64)?,/i.exec(data)) || [];
  const mediaType = urlType || declaredType;
  if (/^image\b/i.test(mediaType)) return {};
  if (data === undefined || /^(audio|video)\b/i.test(mediaType)) return { sizeUnknown: true };

  let binary: string | undefined;
  if (typeof data !== "string") binary = binaryOf(data);
  else if (header && !base64) binary = fromPercentEncoding(data.slice(header.length));
  else binary = fromBase64(data.slice(header?.length));
  // Text that was given as it is, in place of its base64.
  if (binary === undefined && isTextType(mediaType)) binary = binaryOf(new TextEncoder().encode(String(data)));
  if (binary === undefined) return { sizeUnknown: true };

  if (binary.startsWith("%PDF-") || /\bpdf\b/i.test(mediaType)) return { tokens: pdfTokens(binary) };
  const start = binary.slice(0, COUNTED_BYTES);
  const contents = textOf(start, mediaType);
  if (contents === undefined) return { sizeUnknown: true };
  if (binary.length <= COUNTED_BYTES) return { contents };
  const tokens = Math.ceil((binary.length - COUNTED_BYTES) / DENSE_BYTES_PER_TOKEN);
  // A start that is not Unicode was read as Latin-1. After one that is, a stray byte spoils only itself.
  const whole = decode(start) === undefined ? binary : new TextDecoder(encodingOf(binary)).decode(bytesOf(binary));
  return { contents, rest: whole.slice(contents.length), tokens };
}
