import { decodeHTML } from "entities/decode";
import { stringOf } from "../../../core/base/fields.js";

/** Stands for a file that the export names but does not hold. */
export function attachment(name: unknown, kind = "attachment"): string {
  return stringOf(name) ? `[${kind}: ${name}]` : `[${kind}]`;
}

export function joinLines(texts: unknown[]): string {
  return texts.map(stringOf).filter(Boolean).join("\n");
}

/** The words of a piece of HTML, with its line breaks and the addresses of its links. */
export function fromHtml(html: unknown): string {
  const text = stringOf(html)
    .replace(/<a\s[^<>]*?href="([^"]+)"[^<>]*>(?!\1)([^<]*)<\/a>/gi, "$2 ($1)")
    .replace(/<img\b[^<>]*>/gi, attachment("", "image"))
    .replace(/<(br|\/(p|div|li|tr|td|h\d))\b[^<>]*>/gi, "\n")
    .replace(/<\/?[a-z\d][^<>@]*>/gi, "");
  const lines = decodeHTML(text).split("\n");
  return joinLines(lines.map((line) => line.trim()));
}
