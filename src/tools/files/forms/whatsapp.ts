// "Export chat" writes `[3/2/26, 9:10:00] Name: text` on an iPhone, and `3/2/26, 9:10 - Name: text` on Android.
import type { Conversation, ReadOptions } from "../common/conversation.js";
import { cleanName, statedRole } from "../common/names.js";
import { type Reading, tally } from "../common/reading.js";
import { countTitle, TITLE_LINES } from "./transcript.js";
import { speakerTest } from "./transcript-labels.js";

const MARKS = /[\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const DATE = String.raw`(?<date>\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4})\.?`;
const DIGITS = String.raw`(?<clock>\d\d?[:.]\d\d(?:[:.]\d\d)?)`;
const HALF = String.raw`\s?[ap]\.?\s?m\.?`;
const CLOCK = String.raw`${DIGITS}(?<half>${HALF}|\s[^\d\]:–-]{1,16}?)?`;
const DAY_FIRST = String.raw`${DATE}[,،]?\s(?:\p{L}{1,5}\s)?${CLOCK}`;
/** A file keeps to one of these, so a line in another is something pasted into a message. */
const STAMPS = [
  String.raw`\[${DAY_FIRST}\]\s(?:[-–]\s)?`,
  String.raw`${DAY_FIRST}\s[-–]\s`,
  // Messages copied from WhatsApp Web, and the exports of old iPhones.
  String.raw`\[${CLOCK},\s${DATE}\]\s`,
  String.raw`${DATE},?\s${DIGITS}(?<half>${HALF})?:\s`,
].map((pattern) => new RegExp(String.raw`^\s{0,8}${pattern}`, "iu"));
const SPEAKER = /^(.{1,200}?)(?::\*\*|:)(?:\s|$)/;

function stampOf(lines: string[]): RegExp | undefined {
  const opening = lines.filter((line) => line.trim()).slice(0, TITLE_LINES + 1);
  return opening.map((line) => STAMPS.find((pattern) => pattern.test(line))).find(Boolean);
}

/** A transcript that opens in the same way, but has speakers on other lines too, is not one. */
export function isWhatsApp(text: string, options: ReadOptions): boolean {
  const pattern = stampOf(text.slice(0, 20_000).replace(MARKS, "").split("\n"));
  if (!pattern) return false;
  const lines = text.replace(MARKS, "").split("\n");
  const names = lines.flatMap((line) => (pattern.test(line) && SPEAKER.exec(line.replace(pattern, ""))?.[1]) || []);
  if (!lines.filter((line) => !pattern.test(line)).some(speakerTest(options))) return names.length > 0;
  return new Set(names).size > 1 && !names.some((name) => statedRole(cleanName(name)));
}

export function readWhatsApp(text: string, reading: Reading): Conversation[] {
  reading.app = "WhatsApp";
  const written = text.split("\n");
  const lines = written.map((line) => line.replace(MARKS, ""));
  const pattern = stampOf(lines);
  const starts = lines.flatMap((line, index) => (pattern?.test(line) ? index : []));
  countTitle(lines.slice(0, starts[0]), reading);
  for (const [at, index] of starts.entries()) {
    const place = { line: index + 1 };
    const line = lines[index] ?? "";
    const { 0: head = "", groups: { date, clock = "", half = "" } = {} } = pattern?.exec(line) ?? {};
    const [label = "", name] = SPEAKER.exec(line.slice(head.length)) ?? [];
    const rest = lines.slice(index + 1, starts[at + 1]).map((next) => next.trimEnd());
    const content = [line.slice(head.length + label.length).trimEnd(), ...rest].join("\n").trim();
    if (!name || isNotice(name, content, written[index] ?? "", reading.entries.length === 0)) {
      tally(reading, "appNotices", place);
      continue;
    }
    const times = [`${date} ${clock.replaceAll(".", ":")}${half}`];
    reading.entries.push({ message: { role: name, content }, name: name.replaceAll("**", ""), place, times });
  }
  return [{ messages: reading.entries.map(({ message }) => message) }];
}

/** Whether a line that seems to have a speaker is the app's. */
function isNotice(name: string, content: string, written: string, isFirst: boolean): boolean {
  // Android: `Ana changed the subject to "Re: …"`. After a digit, the odd mark is a name's inches: `Luis TV 55"`.
  const hasOddQuote = (name.match(/["„“”«»「」]/g)?.length ?? 0) % 2 === 1;
  if (hasOddQuote && !/\d["”][^"“”«»]*$/.test(name)) return true;
  if (isFirst && /end-to-end encrypt|de extremo a extremo/i.test(content) && content.includes("WhatsApp")) return true;
  // An iPhone puts a direction mark before its own words, and another before the line if they stand for a file.
  const isApps = /^[^\u200e]*?\][^:]*: \u200e/.test(written);
  return isApps && !/[<:\n]|omit/.test(content);
}
