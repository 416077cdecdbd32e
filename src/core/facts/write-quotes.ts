import type { Entry } from "../messages/formats/format.js";
import { LINE_END } from "../messages/look-alike.js";
import { defuse } from "../state/forgery.js";
import { idOf, type Quote } from "../state/ledger.js";
import { DAY_LINE, datedLines, NO_DAY } from "../state/record.js";

/** Joins a reply to what it answers. Sentences that are not joined may have had others between them. */
const THEN = " → ";
const SPEAKER = "(?:user|assistant)(?: \\([^()\\n]*\\))?";
const OWN_SPEAKER = new RegExp(`^(${SPEAKER}): (.*)$`, "s");
const BETWEEN_SPEAKERS = new RegExp(`${THEN}(?=${SPEAKER}: )`);
const IN_QUOTES = /(?<=^| )"((?:[^"\\]|\\.)*)"(?= |$)/g;
/** Words, figures and plain punctuation. No colon, arrow or bracket is among them, so they cannot name a speaker. */
const PLAIN =
  /^(?:[\p{Lu}\p{Ll}\p{Lo}\p{Mn}\p{N}\p{Sc}\p{Emoji_Presentation} .,;!?¿¡'’()%@#/+&_…。，、！？-]|(?<=\d):(?=\d))*$/u;
const ARROW = /[\u2190-\u21ff\u2794-\u27bf\u27f0-\u27ff\u2900-\u297f\u2b00-\u2bff]/g;

/** The role stays beside a name, so that nobody can pass for the assistant by taking its name. */
export function speakerOf({ role, name }: Entry): string {
  const speaker = role === "tool" ? "user" : role;
  const plain = name?.replace(/[^\p{L}\p{M}\p{N}_.@+'-]+/gu, " ").trim();
  return plain ? `${speaker} (${[...plain].slice(0, 64).join("")})` : speaker;
}

/** Any other text goes in quotation marks, which nothing inside it can close. */
export function writeText(text: string): string {
  const safe = defuse(` ${text.replace(LINE_END, " ")}`).replace(/^(> )? /, "");
  return PLAIN.test(safe) ? safe : JSON.stringify(safe.replace(ARROW, "->")).replace(/[“”„‟″＂〃ʺ״]/g, "\\$&");
}

export interface Line {
  text: string;
  /** The texts that it shows, by which a person can remove them. None for a day's heading. */
  shows: string[];
}

/** Puts each day over the lines of that day. Lines before the first time stand under none. */
export function underDays<Dated extends { day?: string | undefined }>(
  entries: Dated[],
  write: (entry: Dated) => Line[],
): Line[] {
  let day: string | undefined;
  return entries.flatMap((entry) => {
    const heading = entry.day === day ? [] : [{ text: entry.day ?? NO_DAY, shows: [] }];
    day = entry.day;
    return [...heading, ...write(entry)];
  });
}

/** The runs of sentences that followed one another. `quotes` are in the order in which they were said. */
export function runsOf(quotes: Quote[]): { text: string; day: string | undefined; quotes: Quote[] }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const [at, quote] of quotes.entries()) {
    const previous = quotes[at - 1];
    const run = runs.at(-1);
    const text = writeText(quote.text);
    if (!run || !previous || !follows(quote, previous)) {
      runs.push({ text: `${quote.speaker}: ${text}`, quotes: [quote], day: quote.day });
      continue;
    }
    run.text += quote.message === previous.message ? ` ${text}` : `${THEN}${quote.speaker}: ${text}`;
    run.quotes.push(quote);
  }
  return runs;
}

export function writeQuotes(quotes: Quote[]): Line[] {
  return underDays(runsOf(quotes), (run) => [{ text: `- ${run.text}`, shows: run.quotes.map(({ text }) => text) }]);
}

function follows(quote: Quote, previous: Quote): boolean {
  if (quote.message === previous.message) return quote.sentence === previous.sentence + 1;
  return (
    quote.day === previous.day &&
    quote.sentence === 1 &&
    quote.turn <= previous.turn + 1 &&
    previous.needs.find((id) => Number.parseInt(id, 10) > previous.message) === idOf(quote)
  );
}

export interface Said {
  speaker: string;
  text: string;
  day: string | undefined;
  /** Whether it was joined to the one before. */
  isReply: boolean;
}

/** Undoes `writeQuotes`. Also returns the lines that are no quotes. */
export function readQuotes(lines: string[]): { said: Said[]; others: string[] } {
  const said: Said[] = [];
  const others: string[] = [];
  for (const { line, day } of datedLines(lines, (one) => DAY_LINE.test(one))) {
    const isQuote = line.startsWith("- ") && OWN_SPEAKER.test(line.slice(2));
    if (!isQuote) others.push(line);
    for (const [at, piece] of (isQuote ? line.slice(2).split(BETWEEN_SPEAKERS) : []).entries()) {
      const [, speaker = "", text = ""] = OWN_SPEAKER.exec(piece) ?? [];
      said.push({ speaker, text: text.replace(IN_QUOTES, unquoted), day, isReply: at > 0 });
    }
  }
  return { said, others };
}

function unquoted(_all: string, inner: string): string {
  return inner.replace(/\\(.)/g, "$1");
}
