import { fail, lineAt, quote } from "./conversation.js";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;

const OTHER_FILES: [signature: string, advice: string][] = [
  ["PK\x03\x04", "a ZIP, Excel or Word file. Unpack it, or save it as CSV UTF-8 or plain text"],
  ["\xd0\xcf\x11\xe0", "an Excel or Word file. Save it as CSV UTF-8 or plain text"],
  ["%PDF-", "a PDF. Extract its text first, for example with pdftotext"],
  ["{\\rtf", "rich text (RTF). Save it as plain text"],
  ["\x1f\x8b", "compressed with gzip. Unpack it first"],
];
const NAME_IT = "Save the file as UTF-8, or name its encoding with --encoding (such as macintosh or shift_jis).";

/** Reads UTF-8, UTF-16 or Windows-1252, or the encoding given. The text has no BOM, and its lines end in "\n". */
export function decodeText(bytes: Uint8Array, encoding?: string): string {
  if (bytes.length > MAX_FILE_BYTES) fail(`The file is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Split it.`);
  const start = String.fromCharCode(...bytes.subarray(0, 5));
  const other = OTHER_FILES.find(([signature]) => start.startsWith(signature));
  if (other) fail(`The file is ${other[1]}.`);

  const known = markedEncoding(start) ?? encoding ?? unmarkedUtf16(bytes);
  const text = decode(bytes, known ?? "utf-8") ?? (known ? undefined : decodeWindows1252(bytes));
  if (text === undefined) fail(`The file is not valid ${known}. ${NAME_IT}`, "encoding");
  if (text.includes("\0")) {
    const line = lineAt(text, text.indexOf("\0"));
    fail(`Line ${line}: a NUL byte, so the file is binary or in an unknown encoding. ${NAME_IT}`, "encoding");
  }
  // Files that were joined together keep a BOM at each seam.
  return text.replace(/\r\n?/g, "\n").replace(/^\ufeff+/gm, "");
}

function markedEncoding(start: string): string | undefined {
  if (start.startsWith("\xef\xbb\xbf")) return "utf-8";
  if (start.startsWith("\xff\xfe")) return "utf-16le";
  return start.startsWith("\xfe\xff") ? "utf-16be" : undefined;
}

/** In UTF-16, each ASCII character has a zero byte, always on the same side. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  const zeros = (side: number) => bytes.subarray(0, 4096).filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) < Math.max(2, Math.min(bytes.length, 4096) / 100)) return undefined;
  if (odd > even * 4) return "utf-16le";
  return even > odd * 4 ? "utf-16be" : undefined;
}

function decode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Without `stream`, Node 20 reads Windows-1252 as Latin-1, which has no € or curly quotes.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (error) {
    if (error instanceof RangeError) fail(`Unknown encoding ${quote(encoding)}. ${NAME_IT}`, "encoding");
    return undefined;
  }
}

/** Any bytes decode as Windows-1252, so look for what other encodings turn into: UTF-8, DOS, Mac, other alphabets. */
function decodeWindows1252(bytes: Uint8Array): string {
  const text = decode(bytes, "windows-1252") ?? "\0";
  const odd = /[ÂÃ][\xa0-\xbf]|â[€‚]|ðŸ|[\x80-\x9f]|[a-z][‡Ž‚¢£¤][a-z]|[À-ÿ]{5}|(?:[‚ƒ]\P{ASCII}){2}/u.exec(text);
  if (!odd || text.includes("\0")) return text;
  const line = lineAt(text, odd.index);
  return fail(`Line ${line}: the file is neither UTF-8 nor Windows-1252, or mixes both. ${NAME_IT}`, "encoding");
}
