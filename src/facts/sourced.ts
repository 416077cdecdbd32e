// Whether the identifiers and amounts in what a model wrote are in what it was shown.
import { type Found, findValues } from "./values.js";

const NUMBER = /\d{1,3}(?:[.,' ]\d{3})+(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,]\d+)?/g;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/g;
/** Notes are terse, so much looks like an identifier that is none: "mid-2023", "10-14h", "2x/week". These parts do not. */
const CODE = /\d{3}|[A-Z]{2}|\b[A-Z]-?\d|\d[a-z]+\d|_/;

/** Makes a test of whether a value stands in a text, however either spaces or punctuates it. */
export function createSourceTest(text: string): (found: Pick<Found, "kind" | "value">) => boolean {
  const lower = text.toLowerCase();
  let numbers: Set<string> | undefined;
  return ({ kind, value }) => {
    if (kind === "amount") {
      // In a row, "42,120" may be two cells.
      numbers ??= new Set([...(text.match(NUMBER) ?? []), ...(text.match(/\d+(?:\.\d+)?/g) ?? [])].map(plainNumber));
      return value.match(NUMBER)?.every((number) => numbers?.has(plainNumber(number))) ?? true;
    }
    const characters = [...value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "")];
    const edge = /^\d/.test(characters[0] ?? "") ? "\\d" : "(?<!\\\\)[a-z\\d]";
    return new RegExp(`(?<!${edge})${characters.join("[^\\p{L}\\p{N}]{0,3}")}(?![a-z\\d])`, "u").test(lower);
  };
}

/** "2,500", "2.500" and "2500.00" are one number. */
function plainNumber(number: string): string {
  const [, whole = number, decimals = ""] = /^(.*)[.,](\d\d?)$/.exec(number) ?? [];
  return `${whole.replace(/\D/g, "")}.${decimals.replace(/0+$/, "")}`;
}

/** The values that must be copied. A date may fairly be worked out or reworded. */
export function exactValuesIn(text: string, patterns: RegExp[] = []): Found[] {
  return findValues(text, patterns).flatMap((found): Found[] => {
    const { kind, value } = found;
    if (kind !== "id") return kind === "date" ? [] : [found];
    // Two identifiers may have been joined by a slash.
    const codes = value.split("/").filter((part) => CODE.test(part.replace(YEAR, "")));
    return codes.map((part) => ({ ...found, value: /^\d+-?[a-z]+$/.test(part) ? part.replace(/\D+/, "") : part }));
  });
}
