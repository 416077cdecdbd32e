import { findNodeAtLocation, type JSONPath, parseTree } from "jsonc-parser";
import { fieldsOf } from "../../base/fields.js";
import { fail, type Locator, lineAt, locate, quote } from "./problem.js";

/** A value, and the JSON text and line that it came from. */
export interface Item {
  value: unknown;
  source: string;
  line: number;
  path: JSONPath;
}

/** Finding a line in a longer text takes seconds. */
const LONGEST_SEARCHED = 4_000_000;

function lineOf({ source, line, path }: Item): number | undefined {
  if (!source.includes("\n")) return line;
  if (source.length > LONGEST_SEARCHED) return undefined;
  try {
    const tree = parseTree(source);
    return line + lineAt(source, (tree && findNodeAtLocation(tree, path)?.offset) ?? 0) - 1;
  } catch {
    return undefined; // Nested too deeply for this parser. The item's number still places the error.
  }
}

export function placeOf(item: Item): Locator {
  const last = item.path.at(-1);
  return () => ({ line: lineOf(item), item: typeof last === "number" ? last + 1 : undefined });
}

/** Runs `read`, and names the item's place if it fails. */
export function at<T>(item: Item, read: () => T): T {
  return locate(placeOf(item), read);
}

export function child(item: Item, key: string | number, value: unknown): Item {
  return { ...item, value, path: [...item.path, key] };
}

/** The entries of the list under these keys. There are none if it is not a list. */
export function entriesOf(item: Item, ...keys: string[]): Item[] {
  const list = keys.reduce((holder, key) => child(holder, key, fieldsOf(holder.value)[key]), item);
  return Array.isArray(list.value) ? list.value.map((entry, index) => child(list, index, entry)) : [];
}

/** What a JSON text holds, or `undefined` if it is not JSON. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source.trim());
  } catch {
    return undefined;
  }
}

/** A value that may have been saved as JSON text, as a database or a CSV cell holds it. Langfuse does so twice over. */
export function unwrap(value: unknown): unknown {
  const parsed = typeof value === "string" && /^\s*["[{]/.test(value) ? parseJson(value) : undefined;
  return parsed === undefined ? value : unwrap(parsed);
}

export function idOf(value: unknown): string | undefined {
  if (typeof value === "number" && !Number.isSafeInteger(value)) fail("longId");
  const id = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  // Excel saves a phone number as 3,46001E+11, which many customers then share.
  const [, first, decimals, exponent] = /^(\d)[.,](\d+)E\+(\d+)$/i.exec(id) ?? [];
  if (decimals && decimals.length < Number(exponent)) fail("roundedId", [quote(id)]);
  if (decimals) return first + decimals.slice(0, Number(exponent));
  return id.replace(/[０-９]/g, (digit) => digit.normalize("NFKC")) || undefined;
}
