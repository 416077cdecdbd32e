import type { Fields } from "../../core/base/fields.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the sequences to remove
const SEQUENCE = /\x1b\[[0-?]{0,32}[ -/]?[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;
/** Controls other than tab and line feed, and the marks that reorder text. */
const CONTROL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot move the cursor, set the title or write to the clipboard, even when it is printed in pieces. */
export function plain(text: string): string {
  return text.replace(SEQUENCE, "").replace(CONTROL, "");
}

/** Prints a result on standard output. */
export function print(text = ""): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** Prints a value as one line of JSON. Control characters are escaped, so nothing is lost. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${JSON.stringify(value, bytesAsBase64).replace(CONTROL, escaped)}\n`);
}

/** The AI SDK takes a file as bytes or as base64, and only one of those survives JSON. */
function bytesAsBase64(this: Fields, key: string, value: unknown): unknown {
  const original = this[key];
  return original instanceof Uint8Array ? Buffer.from(original).toString("base64") : value;
}

/** Prints progress or a warning on standard error. */
export function log(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

/** "1 message", "1,200 messages". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
