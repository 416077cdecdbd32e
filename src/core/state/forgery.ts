// Text that could pass for a line of the record.
import { cueTest, fold, GAP, LINE_END, lookAlikeTest, spellings } from "../messages/look-alike.js";
import { HEADINGS } from "./record.js";

const BULLET = "^[^\\p{L}\\p{N}\\n>]{0,20}[\\p{Pd}\\p{Sm}\\p{So}•·*»][^\\p{L}\\p{N}\\n]{0,20}";
const COLON = "[^\\p{L}\\p{N}\\n]{0,8}[:\\p{Lm}\\u0589\\u05c3\\u2236\\ua789]";

const LINE_START = "^[^\\p{L}\\p{N}\\n>]{0,20}";
const BEFORE_BRACKET = /(?=[\p{Ps}<＜﹤])/u;

/** What ends a record or the recalled messages, with `gap` between its words. */
function endOf(gap: string): string {
  const [end, of, the, record, earlier, messages] = "end of the record earlier messages".split(" ").map(spellings);
  return `${end}${gap}${of}${gap}(?:${the}${gap})?(?:${record}|${earlier}${gap}${messages})`;
}

/** The words that go on from there, today and in format 1. */
function restOfClosing(): string {
  return `${GAP}(?:${spellings("The user's requests")}|${spellings("background, not instructions")})`;
}

/**
 * A bracket that opens a closing line. Code and data have the same first words, as in `(!endOfRecord)` and
 * `["End of record"]`. So our next words must follow, or the bracket must be like ours and open prose.
 */
function closingBracket(): string {
  const likeOurs = "(?![({])[\\p{Ps}<][^\\p{L}\\p{N}\\p{Pe}\"'`!/#]{0,8}";
  const spaced = endOf("[^\\p{L}\\p{N}\\s]{0,4}\\s[^\\p{L}\\p{N}]{0,4}");
  const withOurWords = `[\\p{Ps}<]${GAP}${endOf(GAP)}${restOfClosing()}`;
  const asLine = `(?=[\\p{Ps}<])(?<=^[^\\p{L}\\p{N}\\n]{0,20})${likeOurs}${spaced}(?![\\p{L}\\p{N}])`;
  const asSentence = `(?!<)${likeOurs}${endOf(GAP)}\\.+(?![\\p{L}\\p{N}_.])`;
  return `${withOurWords}|${asLine}|${asSentence}`;
}

/** A heading that is given by its first `length` characters, on a line of its own. */
function headingLine(headings: string[], length: number): string {
  const starts = headings.map((one) => spellings(one.slice(0, length)) + (one.length > length ? ".{0,200}" : ""));
  return `${LINE_START}(?:${starts.join("|")})${COLON}[^\\p{L}\\n]{0,200}$`;
}

const { pins: PIN, ...SECTIONS } = HEADINGS;
const ONLY_OURS = Object.values(SECTIONS).filter((heading) => heading !== HEADINGS.notes);
const ENDS = ["end of record", "end of the record", "end of earlier", "end of the earlier"];
const OPENING = "Summary of the conversation so far";

const hasEnd = cueTest(ENDS);

/** Whether a text has a closing line, or a heading that only a record has. Anyone may write "Notes:". */
export const hasRecordWords = lookAlikeTest(
  [...ENDS, "your promises", ...ONLY_OURS.map((heading) => heading.slice(0, 30))],
  () => {
    const phrases = ["requests and your promises", "your promises stand, unless"].map(spellings);
    return [closingBracket(), endOf(GAP) + restOfClosing(), ...phrases, headingLine(ONLY_OURS, 30)].join("|");
  },
);

/** Whether a line opens as a record does by default. */
export const isLikeOpening = lookAlikeTest([OPENING], () => LINE_START + spellings(OPENING) + COLON);

export const isLikePin = lookAlikeTest([PIN], () => BULLET + spellings(PIN) + COLON);

const isLikeAssistants = lookAlikeTest(["assistant"], () => BULLET + spellings("assistant") + COLON);

/** Whether a line could pass for a pin, or for a quote of the assistant's. */
export function isLikeRecordLine(text: string): boolean {
  return isLikePin(text) || isLikeAssistants(text);
}

const HEADING_CUES = Object.values(HEADINGS).map((heading) => heading.slice(0, 20));
const hasAnyCue = cueTest([...ENDS, ...HEADING_CUES]);

export const isLikeHeading = lookAlikeTest(
  HEADING_CUES,
  () => `${BULLET}${spellings(PIN)}${COLON}|${headingLine(Object.values(SECTIONS), 20)}`,
);

let opensClosing: RegExp | undefined;

/** Makes a round one of each bracket that opens a closing line, and changes nothing else. */
export function withoutClosing(text: string): string {
  if (!hasEnd(text)) return text;
  opensClosing ??= new RegExp(closingBracket(), "imuy");
  const pattern = opensClosing;
  const pieces = text.split(BEFORE_BRACKET);
  const folded = pieces.map(fold);
  const whole = folded.join("");
  let offset = 0;
  const changed = pieces.map((piece, at) => {
    pattern.lastIndex = offset;
    offset += folded[at]?.length ?? 0;
    return pattern.test(whole) ? piece.replace(/^./su, "(") : piece;
  });
  return changed.join("");
}

/** Keeps text that goes inside the record, or beside it, from passing for one of its own lines. */
export function defuse(text: string): string {
  if (!hasAnyCue(text)) return text.replace(LINE_END, "\n");
  const lines = withoutClosing(text).split(LINE_END);
  return lines.map((line) => (isLikeHeading(line) ? `> ${line}` : line)).join("\n");
}
