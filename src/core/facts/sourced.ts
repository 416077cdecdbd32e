// Whether the identifiers and amounts in what a model wrote are in what it was shown.

import type { Log } from "../base/events.js";
import { type Found, findValues, occursIn } from "../values/find.js";
import { isIdentifier } from "./mentions.js";

/** With the "k", "mil" or "M" that may multiply it. */
const NUMBER = /(\d{1,3}(?:[.,' ]\d{3})+(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,']\d+)?)(?: ?(?:(k|mil)\b|(m\b|mill)))?/gi;
const NOT_ALPHANUMERIC = /[^\p{L}\p{N}]+/gu;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/g;
/** Notes are terse, so much looks like an identifier that is none: "mid-2023", "10-14h", "2x/week". These parts do not. */
const CODE = /\d{3}|[A-Z]{2}|\b[A-Z]-?\d|[a-z]{2}\d+[a-z]|\d[a-z]{2,}\d|_/;
/** In these, what looks like a year is the whole of the identifier. */
const NUMBERED = /^(?:#|[A-Z]{2,}-?)?\d{4}$/;
/** A range, a size or a quantity that a note has run together: "100-150", "120x60cm", "600Mbps". */
const MEASURE = /^[x#]?\d+(?:[-x]\d+)*(?:[a-z]+|[KMG][bB](?:ps)?)?$/;
/** "All" and "free", as a note may put them. */
const WHOLE_OR_NOTHING = /^100 ?%$|^\D*0\D*$/;

/** Makes a test of whether a value stands in a text, however either spaces or punctuates it. */
export function createSourceTest(text: string): (found: Pick<Found, "kind" | "value">) => boolean {
  const lower = text.toLowerCase();
  let bare: string | undefined;
  let numbers: Set<number> | undefined;
  const hasNumbers = (value: string): boolean => {
    numbers ??= new Set([text, splitUp(text)].flatMap(numbersIn).flat());
    return numbersIn(value).every(([, meant]) => numbers?.has(meant));
  };
  const hasText = (value: string): boolean => {
    const wanted = value.toLowerCase().replace(NOT_ALPHANUMERIC, "");
    // Making the pattern is slow, and most values are plainly there or not.
    const at = lower.indexOf(value.toLowerCase());
    if (at >= 0 && !/[a-z\d]/.test((lower[at - 1] ?? "") + (lower[at + value.length] ?? ""))) return true;
    bare ??= lower.replace(NOT_ALPHANUMERIC, "");
    if (!bare.includes(wanted)) return false;
    const characters = [...wanted];
    const edge = /^\d/.test(characters[0] ?? "") ? "\\d" : "(?<!\\\\)[a-z\\d]";
    return new RegExp(`(?<!${edge})${characters.join("[^\\p{L}\\p{N}]{0,3}")}(?![a-z\\d])`, "u").test(lower);
  };
  return ({ kind, value }) => {
    if (kind === "amount") return WHOLE_OR_NOTHING.test(value) || hasNumbers(value) || hasNumbers(splitUp(value));
    if (kind === "phone") return hasText(value) || hasText(value.replace(/^\+\d{1,3} /, ""));
    return hasText(value) || (MEASURE.test(value) && hasNumbers(value));
  };
}

/** "42 120" may be two numbers, and so may "42,120" in a row of cells. */
function splitUp(text: string): string {
  const cells = text.split(/\s/).map((word) => (word.split(",").length > 2 ? word.replaceAll(",", "; ") : word));
  return cells.join("; ");
}

/** Each number in a text, as written and as meant. "2,500", "2.500", "2500.00" and "2.5k" are one. */
function numbersIn(text: string): [number, number][] {
  return Array.from(text.matchAll(NUMBER), ([, number = "", thousands, millions]) => {
    const [, whole = number, decimals = ""] = /^(.*)[.,'](\d\d?)$/.exec(number) ?? [];
    const plain = `${whole.replace(/\D/g, "")}.${decimals}`;
    return [Number(plain), Number(`${plain}e${thousands ? 3 : millions ? 6 : 0}`)];
  });
}

/** The values that must be copied. A date may fairly be worked out or reworded. */
export function exactValuesIn(text: string, patterns: RegExp[] = []): Found[] {
  return findValues(text, patterns).flatMap((found): Found[] => {
    const { kind, value, start } = found;
    // As in "15 €/mes/línea", which is no path.
    const isRate = kind === "link" && /\p{Sc}/u.test(text[start - 1] ?? "");
    const times = kind === "amount" && /^[kKM]\b/.exec(text.slice(start + value.length, start + value.length + 2));
    if (times) return [{ ...found, value: value + times[0] }];
    if (kind !== "id") return kind === "date" || isRate ? [] : [found];
    // Two identifiers may have been joined by a slash.
    const codes = value.split("/").filter((part) => CODE.test(NUMBERED.test(part) ? part : part.replace(YEAR, "")));
    return codes.map((part) => ({ ...found, value: part }));
  });
}

/** Warns of each identifier in a summary that its sources lack. Amounts and dates may fairly be worked out or reworded. */
export function reportInvented(summary: string, sources: string, log: Log): void {
  for (const { value } of findValues(summary).filter(isIdentifier)) {
    if (occursIn(sources, value)) continue;
    log.warn("invented_value", `The summary has "${value}", which is not in its sources.`);
  }
}
