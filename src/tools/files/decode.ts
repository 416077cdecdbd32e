import { isUtf8 } from "node:buffer";
import { detect } from "chardet";
import { fail, lineAt, quote } from "./common/problem.js";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;

const OTHER_FILES = { zip: ["PK\x03\x04", "\x1f\x8b"], office: ["\xd0\xcf\x11\xe0", "{\\rtf"], pdf: ["%PDF-"] };
/** chardet takes a third of a second for each megabyte. */
const SAMPLE_BYTES = 256 * 1024;

export interface DecodeOptions {
  encoding?: string;
  /** Hears the encoding of a file that is not UTF-8. An error that it throws stops the reading. */
  onEncoding?: (encoding: string) => void;
}

/** Reads a file in the encoding given, or else the one that it seems to have. The text has no BOM, and no "\r". */
export function decodeText(bytes: Uint8Array, options: DecodeOptions = {}): string {
  if (bytes.length > MAX_FILE_BYTES) fail("tooLarge", [String(MAX_FILE_BYTES / 2 ** 20)]);
  const start = String.fromCharCode(...bytes.subarray(0, 5));
  for (const code of ["zip", "office", "pdf"] as const)
    if (OTHER_FILES[code].some((signature) => start.startsWith(signature))) fail(code);

  // chardet ranks Latin-1 above valid UTF-8 that has few accents, so it is asked only about the rest.
  const label = options.encoding ?? (isUtf8(bytes) ? "utf-8" : detect(bytes.subarray(0, SAMPLE_BYTES)));
  const { text, encoding } = decode(bytes, String(label));
  const nul = text.indexOf("\0");
  if (nul >= 0) fail("binary", [], { line: lineAt(text, nul), setting: nul < 2 ? "encoding" : undefined });
  if (encoding !== "utf-8") options.onEncoding?.(encoding);
  // Files that were joined together keep a BOM at each seam.
  return text.replace(/\r\n?/g, "\n").replace(/^\ufeff+/gm, "");
}

function decode(bytes: Uint8Array, label: string): { text: string; encoding: string } {
  try {
    const decoder = new TextDecoder(label, { fatal: true });
    // Without `stream`, Node 20 reads Windows-1252 as Latin-1, which has no € or curly quotes.
    return { text: decoder.decode(bytes, { stream: true }) + decoder.decode(), encoding: decoder.encoding };
  } catch (error) {
    if (error instanceof RangeError) fail("unknownEncoding", [quote(label)], { setting: "encoding" });
    return fail("wrongEncoding", [label], { setting: "encoding" });
  }
}
