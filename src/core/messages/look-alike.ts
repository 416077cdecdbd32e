// Finds fixed words however they are spelt: in any case, with anything between their letters, or in look-alike letters.
import lookAlikes from "unhomoglyph/data.json" with { type: "json" };

/** Every character that ends a line for some reader. */
export const LINE_END = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

/** Runs of what shows as blank, the empty Braille cell included. A single space needs no change. */
const BLANKS = /(?! [^\s\u0085\u2800])[\s\u0085\u2800]+/g;
const BETWEEN = "[^\\p{L}\\p{N}]{0,8}";
/** Unicode's table lacks small capitals and the like. Without its accents, real text has few such letters. */
const ODD_LATIN = "(?![a-z])\\p{sc=Latin}";
const PROTOTYPES: Record<string, string> = lookAlikes;

const patterns = new Map<string, string>();

function patternOf(letter: string): string {
  const prototypes = [letter, letter.toUpperCase()].flatMap((one) => [one, PROTOTYPES[one] ?? one]);
  const alike = Object.keys(PROTOTYPES).filter((one) => prototypes.includes(PROTOTYPES[one] ?? ""));
  const points = [letter, ...alike].map((one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);
  return `(?:[${points.join("")}]|${ODD_LATIN})`;
}

/** The source of a pattern with the flags "iu", for text that has been through `fold`. */
export function spellings(words: string): string {
  const letters = [...words.toLowerCase().replace(/[^a-z]/g, "")];
  for (const letter of letters) if (!patterns.has(letter)) patterns.set(letter, patternOf(letter));
  return letters.map((letter) => patterns.get(letter)).join(BETWEEN);
}

/** A text without its accents and invisible characters, and with one space or line break for each run of blanks. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Default_Ignorable_Code_Point}]/gu, "")
    .replace(BLANKS, (run) => (run.search(LINE_END) < 0 ? " " : "\n"));
}

/** Makes a test for any spelling. The pattern is built when it is first used. */
export function lookAlikeTest(source: () => string): (text: string) => boolean {
  let pattern: RegExp | undefined;
  return (text) => {
    pattern ??= new RegExp(source(), "imu");
    return pattern.test(fold(text));
  };
}
