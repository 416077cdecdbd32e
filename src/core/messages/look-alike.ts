// Finds fixed words however they are spelt: in any case, with anything between their letters, or in look-alike letters.

import lookAlikes from "unhomoglyph/data.json" with { type: "json" };
import { remembering } from "../base/remembering.js";

/** Every character that ends a line for some reader. */
export const LINE_END = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

/** Runs of what shows as blank, the empty Braille cell included. A single space needs no change. */
const BLANKS = /(?! [^\s\u0085\u2800])[\s\u0085\u2800]+/g;
/** What may stand between two letters of a spelling. */
export const GAP = "[^\\p{L}\\p{N}]{0,8}";
/** Unicode's table lacks small capitals and the like. Without its accents, real text has few such letters. */
const ODD_LATIN = "(?![a-z])\\p{sc=Latin}";
const PROTOTYPES: Record<string, string> = lookAlikes;
const ENTRIES = Object.entries(PROTOTYPES);

const patternOf = remembering((letter: string): string => {
  const prototypes = [letter, letter.toUpperCase()].flatMap((one) => [one, PROTOTYPES[one] ?? one]);
  const alike = ENTRIES.filter(([, prototype]) => prototypes.includes(prototype)).map(([one]) => one);
  const points = [letter, ...alike].map((one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);
  return `(?:[${points.join("")}]|${ODD_LATIN})`;
});

function lettersOf(words: string): string[] {
  return [...words.toLowerCase().replace(/[^a-z]/g, "")];
}

/** The source of a pattern with the flags "iu", for text that has been through `fold`. */
export function spellings(words: string): string {
  return lettersOf(words).map(patternOf).join(GAP);
}

/** A text without its accents and invisible characters, and with one space or line break for each run of blanks. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Default_Ignorable_Code_Point}]/gu, "")
    .replace(BLANKS, (run) => (run.search(LINE_END) < 0 ? " " : "\n"));
}

const letterTest = remembering((letter: string) => new RegExp(patternOf(letter), "iu"));
/** For each character that has been met, a bit for each letter that it can pass for, and these two. */
const readings = new Int32Array(0x110000);
const IS_GAP = 1 << 26;
const IS_KNOWN = 1 << 27;

function bitOf(letter: string): number {
  return 1 << (letter.charCodeAt(0) - "a".charCodeAt(0));
}

function readingOf(point: number): number {
  const character = String.fromCodePoint(point);
  const isGap = /[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point}/u.test(character);
  const letters = lettersOf("abcdefghijklmnopqrstuvwxyz").filter((letter) => letterTest(letter).test(character));
  readings[point] = letters.reduce((bits, letter) => bits | bitOf(letter), IS_KNOWN | (isGap ? IS_GAP : 0));
  return readings[point] as number;
}

/**
 * Makes a quick test that passes every text with a spelling of one of these phrases, and few others. It is the shift-and
 * search: bit n of a phrase's state says that its first n + 1 letters have just been read.
 */
export function cueTest(phrases: string[]): (text: string) => boolean {
  const cues = phrases.map((phrase) => lettersOf(phrase).slice(0, 30).map(bitOf));
  const wholes = cues.map(({ length }) => 1 << (length - 1));
  const placesOf = remembering((reading: number) =>
    cues.map((cue) => cue.reduce((places, bit, at) => (reading & bit ? places | (1 << at) : places), 0)),
  );
  return (given) => {
    const text = given.normalize("NFKD");
    const states = cues.map(() => 0);
    for (let at = 0; at < text.length; at++) {
      const point = text.codePointAt(at) as number;
      if (point > 0xffff) at++;
      const reading = readings[point] || readingOf(point);
      if (reading === (IS_KNOWN | IS_GAP)) continue;
      const places = placesOf(reading);
      for (let cue = 0; cue < states.length; cue++) {
        const last = states[cue] as number;
        const state = (((last << 1) | 1) & (places[cue] as number)) | (reading & IS_GAP ? last : 0);
        if (state & (wholes[cue] as number)) return true;
        states[cue] = state;
      }
    }
    return false;
  };
}

/** Makes a test for a pattern of `spellings`. That is slow to compile and to run, so it waits for a text with a cue. */
export function lookAlikeTest(cues: string[], source: () => string): (text: string) => boolean {
  const hasCue = cueTest(cues);
  let pattern: RegExp | undefined;
  return (text) => {
    if (!hasCue(text)) return false;
    pattern ??= new RegExp(source(), "imu");
    return pattern.test(fold(text));
  };
}
