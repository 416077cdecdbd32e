import { isUtf8 } from "node:buffer";
import { fail, lineAt, quote } from "./common/problem.js";
import type { ProblemCode } from "./common/problem-texts.js";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;

const OTHER_FILES: [signature: string, ProblemCode][] = [
  ["PK\x03\x04", "zip"],
  ["\xd0\xcf\x11\xe0", "office"],
  ["%PDF-", "pdf"],
  ["{\\rtf", "rtf"],
  ["\x1f\x8b", "gzip"],
];
/** A byte order mark, or the zero byte of UTF-16's first letter. */
const MARKS: [start: RegExp, encoding: string][] = [
  [/^\xef\xbb\xbf/, "utf-8"],
  [/^(\xff\xfe|[^\0]\0)/, "utf-16le"],
  [/^(\xfe\xff|\0[^\0])/, "utf-16be"],
];
const WESTERN = "windows-1252";
/** Any bytes decode as Windows-1252. This is what UTF-8, DOS, Mac and other alphabets then look like. */
const GARBLED =
  /[ÂÃ][\xa0-\xbf]|â[€‚]|ðŸ|[\x80-\x9f]|[a-z][‡Ž‚¢£¤³¹±¶][a-z]|[À-ÿ]{5}|(?:[‚ƒ]\P{ASCII}){2}|(?:[À-ÿ][\xa1-\xff]){3}/u;

export interface DecodeOptions {
  encoding?: string;
  /** Hears the encoding of a file that is not UTF-8. An error that it throws stops the reading. */
  onEncoding?: (encoding: string) => void;
}

/** Reads a file in the encoding given, or else in Unicode or Windows-1252. The text has no BOM, and no "\r". */
export function decodeText(bytes: Uint8Array, options: DecodeOptions = {}): string {
  if (bytes.length > MAX_FILE_BYTES) fail("tooLarge", [String(MAX_FILE_BYTES / 2 ** 20)]);
  const start = String.fromCharCode(...bytes.subarray(0, 5));
  const other = OTHER_FILES.find(([signature]) => start.startsWith(signature));
  if (other) fail(other[1]);

  const marked = MARKS.find(([mark]) => mark.test(start))?.[1];
  const named = marked ?? options.encoding;
  const { text, encoding } = decode(bytes, named ?? (isUtf8(bytes) ? "utf-8" : WESTERN), !marked);
  if (text.includes("\0")) fail("binary", [], { line: lineAt(text, text.indexOf("\0")) });
  const garbled = !named && encoding === WESTERN && GARBLED.exec(text);
  if (garbled) fail("garbled", [], { line: lineAt(text, garbled.index), setting: "encoding" });
  if (encoding !== "utf-8") options.onEncoding?.(encoding);
  // Files that were joined together keep a BOM at each seam.
  return text.replace(/\r\n?/g, "\n").replace(/^\ufeff+/gm, "");
}

function decode(bytes: Uint8Array, label: string, canBeNamed: boolean): { text: string; encoding: string } {
  try {
    const decoder = new TextDecoder(label, { fatal: true });
    // Without `stream`, Node 20 reads Windows-1252 as Latin-1, which has no € or curly quotes.
    return { text: decoder.decode(bytes, { stream: true }) + decoder.decode(), encoding: decoder.encoding };
  } catch (error) {
    if (error instanceof RangeError) fail("unknownEncoding", [quote(label)], { setting: "encoding" });
    return fail("wrongEncoding", [label], { setting: canBeNamed ? "encoding" : undefined });
  }
}
