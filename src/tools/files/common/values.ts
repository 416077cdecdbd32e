import { type Fields, isFields } from "../../../core/base/fields.js";
import { fail, quote } from "./problem.js";

export const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isFields) : []);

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

export function idOf(value: unknown, record?: Fields): string | undefined {
  if (typeof value === "number" && !Number.isSafeInteger(value)) fail("longId", [], { record });
  const id = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  // Excel saves a phone number as 3,46001E+11, which many customers then share.
  const [, first, decimals, exponent] = /^(\d)[.,](\d+)E\+(\d+)$/i.exec(id) ?? [];
  if (decimals && decimals.length < Number(exponent)) fail("roundedId", [quote(id)], { record });
  if (decimals) return first + decimals.slice(0, Number(exponent));
  return id.replace(/[０-９]/g, (digit) => digit.normalize("NFKC")) || undefined;
}
