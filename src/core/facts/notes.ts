// The model knows what matters, and code knows what was said. So the model writes the notes, and this checks them.

import { sentences, wholeSentences } from "../messages/sentences.js";
import { maskSecrets, withoutTexts } from "../secrets/mask.js";
import { defuse, isLikeRecordLine } from "../state/forgery.js";
import type { Note } from "../state/ledger.js";
import { occursIn } from "../values/find.js";
import { RARE_WORD } from "./choose-notes.js";
import { forNextTime, removalKey } from "./remove.js";
import { createSourceTest, exactValuesIn } from "./sourced.js";
import { stemsOf, type Words, wordsOf } from "./words.js";
import { writeText } from "./write-quotes.js";

/** A note as the model wrote it. `date` is that of the heading that it stood under. */
export interface NewNote {
  text: string;
  date: string | undefined;
  isFirm: boolean;
}

/** A message that the model was shown. */
export interface Shown {
  day: string | undefined;
  /** As the model read it. */
  text: string;
  /** What its speaker wrote, without secrets. */
  said: string;
  /** The tool's name, if it is a result. */
  tool: string | undefined;
  isAssistants: boolean;
}

/** One answer of the model's, and all that it was written from. */
export interface Round {
  written: NewNote[];
  dropped: Note[];
  summary: string;
  messages: Shown[];
  /** The summary and any quotes that it was shown beside the notes. */
  earlier: string;
}

export interface NoteContext {
  patterns: RegExp[];
  /** The secrets that code found in the conversation, and the keys of what a person removed. */
  secrets: string[];
  removed: string[];
  /** In a run, rules and plans come from tools, so a note that speaks for one can be firm. */
  isRun: boolean;
}

export interface Checked {
  notes: Note[];
  /** The values for which a note was not kept. */
  invented: string[];
  /** The messages that the notes cannot stand for, so that quotes do. */
  lacking: Shown[];
}

interface Source {
  stems: Set<string>;
  shown?: Shown;
  note?: Note;
}

/** In characters. A longer line is a copy of the transcript. */
const LONGEST_NOTE = 600;
const MOST_SOURCES = 3;
/** The parts of a retold note's rare words that one earlier line has, and that no new message has. */
const RETOLD = 0.85;
const UNGROUNDED = 0.3;
/** In characters: a note that starts with so much of an earlier line is a copy of it. */
const COPIED = 60;
const PLACEHOLDER_WORDS = 3;
/** A message is quoted with so many after it, which may answer it. */
const REPLIES = 2;

/** The notes after one answer. None is ever rewritten. */
export function addNotes(notes: Note[], round: Round, { patterns, secrets, removed, isRun }: NoteContext): Checked {
  const { written, dropped, summary, messages, earlier } = round;
  const isShown = createSourceTest([earlier, ...[...notes, ...messages].map(({ text }) => text)].join("\n"));
  // A note is of a day that was just read, or of one that it merges. A small model files new things under old days.
  const days = new Map([...dropped, ...messages].map(({ day }) => [day?.slice(4), day]));
  const sources: Source[] = [
    ...dropped.map((note) => ({ note, stems: stemsOf(note.text) })),
    ...(written.length > 0 ? messages : []).map((shown) => ({ shown, stems: stemsOf(shown.text) })),
  ];
  const told = [...sentences(earlier), ...notes.filter((note) => !dropped.includes(note)).map(({ text }) => text)].map(
    (text) => ({ text, stems: stemsOf(text) }),
  );
  const added: Note[] = [];
  const invented: string[] = [];
  const unnoted = new Set<Shown | undefined>();
  const raw = messages.map(({ text }) => text).join("\n");
  let isAllKept = true;
  const open = [...notes.map(({ text }) => text), ...messages.map(({ said }) => said)].join("\n");

  for (const { text: given, date, isFirm } of written) {
    const isRepeat = (note: Note): boolean =>
      note.text === given && note.day?.slice(4) === date && !dropped.includes(note);
    if (notes.some(isRepeat)) continue;
    // A small model copies out the quotes that it was shown, whole or in part.
    const start = given.slice(0, COPIED);
    const isCopy = start.length === COPIED && earlier.includes(start) && !raw.includes(start);
    if (isCopy && !dropped.some(({ text }) => text.includes(start))) continue;
    const words = wordsOf(given);
    const whole = weightOf(words, () => true);
    const ungrounded = weightOf(words, (stem) => !sources.some(({ stems }) => stems.has(stem)));
    // What only tells an earlier line again, with no ground in what was just read, would pass for news of that day.
    if (ungrounded > whole * UNGROUNDED && told.some((line) => retells(given, words, line))) continue;
    if (ungrounded > whole / 2 && written.length === 1 && isPlaceholder(given)) continue;
    const best = bestSources(words, sources);
    const unknown = exactValuesIn(given, patterns).filter((value) => !isShown(value));
    if (unknown.length > 0 || given.length > LONGEST_NOTE) {
      invented.push(...unknown.map(({ value }) => value));
      isAllKept = false;
      for (const { shown } of best.slice(0, MOST_SOURCES)) unnoted.add(shown);
      continue;
    }
    const shown = best.find((source) => source.shown)?.shown;
    const key = shown?.said ? removalKey(bestSentence(words, shown.said)) : undefined;
    if (key && (removed.includes(key) || removed.includes(forNextTime(key)))) continue;

    const tool = toolBehind(words, sources);
    const safe = withoutTexts(withoutSecrets(given, raw, open), secrets);
    // A line that opens with the assistant's name must be its own. No note is a pin.
    const isOwn = shown?.isAssistants && /^assistant\b/i.test(safe);
    const text =
      !isOwn && isLikeRecordLine(`- ${safe}`) ? writeText(safe) : defuse(`- ${safe}`).replace(/^(> )?- /, "");
    const last = messages.at(-1);
    const day = (date && days.get(date)) || (best[0]?.note ?? shown ?? last)?.day;
    const from = borrowedFrom(given, words, notes, sources);
    added.push({
      text: tool && !text.startsWith(fromTool(tool)) ? fromTool(tool) + text : text,
      ...(day && { day }),
      ...(isFirm && (isRun || !tool) && { isFirm }),
      ...(tool && { tool }),
      ...(from.length > 0 && { from }),
      sources: [...new Set([key ?? [], ...best.map(({ note }) => note?.sources ?? [])].flat())],
    });
  }

  // Any dropped note may have been merged into one that was not kept. A firm one goes only when another says more.
  const mayGo = ({ isFirm }: Note): boolean => isAllKept && (!isFirm || added.length > 0);
  const kept = notes.filter((note) => !(dropped.includes(note) && mayGo(note)));
  const isNew = ({ text, day }: Note): boolean =>
    !kept.some(
      (old) => old.text === text && !old.isEarlier && (old.day === day || !messages.some((shown) => shown.day === day)),
    );
  const fresh = added.filter(isNew);
  const next = fresh.reduce(underItsDay, kept);
  const lacking =
    fresh.length > 0 ? lackingOf(messages, unnoted, [summary, ...next.map(({ text }) => text)], patterns) : messages;
  return { notes: next, invented, lacking };
}

/** The earlier conversations that a new note tells of: it has a value, or several rare words, that only their notes have. */
function borrowedFrom(note: string, words: Words, notes: Note[], sources: Source[]): string[] {
  if (!notes.some(({ from }) => from)) return [];
  const own = [
    ...sources.flatMap(({ shown }) => shown?.text ?? []),
    ...notes.flatMap(({ from, text }) => (from ? [] : text)),
  ];
  const [ownStems, isOwn] = [stemsOf(own.join("\n")), createSourceTest(own.join("\n"))];
  const values = exactValuesIn(note).filter((value) => !isOwn(value));
  const rare = [...words].filter(([stem, weight]) => weight >= RARE_WORD && !ownStems.has(stem) && !/\d/.test(stem));
  const lenders = notes.filter(({ text }) => {
    const stems = stemsOf(text);
    return values.some(createSourceTest(text)) || rare.filter(([stem]) => stems.has(stem)).length > 1;
  });
  return [...new Set(lenders.flatMap(({ from = [] }) => from))];
}

/** All of them, if the notes miss most of their values. One value says little of the rest, so then only its message. */
function lackingOf(messages: Shown[], unnoted: Set<Shown | undefined>, noted: string[], patterns: RegExp[]): Shown[] {
  const isNoted = createSourceTest(noted.join("\n"));
  const said = new Map(
    messages.flatMap((shown) => exactValuesIn(shown.said, patterns).map((one) => [one.value, { ...one, shown }])),
  );
  const missed = [...said.values()].filter((value) => !isNoted(value));
  if (missed.length * 2 > said.size && missed.length > 1) return messages;
  const first = new Set([...unnoted, said.size === 1 ? missed[0]?.shown : undefined]);
  return messages.filter((_, at) =>
    messages.slice(Math.max(0, at - REPLIES), at + 1).some((shown) => first.has(shown)),
  );
}

function retells(note: string, words: Words, line: { text: string; stems: Set<string> }): boolean {
  const isAlike = weightOf(words, (stem) => line.stems.has(stem)) >= weightOf(words, () => true) * RETOLD;
  return isAlike && (note.match(/\d+/g) ?? []).every((number) => occursIn(line.text, number));
}

/** A line such as "Ninguna", which says that there is nothing to note. It has no source among the messages. */
function isPlaceholder(line: string): boolean {
  return line.split(" ").length <= PLACEHOLDER_WORDS && !/\d/.test(line);
}

/** A terse note may put anything next to a word such as "PIN". Only what the messages hold, and not in the open, is a secret. */
function withoutSecrets(note: string, raw: string, open: string): string {
  const masked = maskSecrets(note);
  if (masked === note) return note;
  const isInRaw = createSourceTest(raw);
  const hidden = note.split(/[\s,;.]+/).filter((word) => !masked.includes(word));
  return hidden.some((word) => isInRaw({ kind: "id", value: word }) && !occursIn(open, word)) ? masked : note;
}

function fromTool(tool: string): string {
  return `(tool ${tool}) `;
}

function weightOf(words: Words, isCounted: (stem: string) => boolean): number {
  let sum = 0;
  words.forEach((weight, stem) => {
    if (isCounted(stem)) sum += weight;
  });
  return sum;
}

/** Those that have most of a note's rare words, best first. Of two that are alike, speech goes before a result. */
function bestSources(words: Words, sources: Source[]): Source[] {
  const scored = sources.map((source) => ({ source, score: weightOf(words, (stem) => source.stems.has(stem)) }));
  const least = scored.reduce((most, { score }) => Math.max(most, score), 0) / 2;
  const best = scored.filter(({ score }) => score > least);
  best.sort((a, b) => b.score - a.score || Number(!!a.source.shown?.tool) - Number(!!b.source.shown?.tool));
  return best.map(({ source }) => source);
}

function bestSentence(words: Words, said: string): string {
  const sentences = wholeSentences(said).map((text) => ({ text, stems: stemsOf(text) }));
  const scoreOf = ({ stems }: { stems: Set<string> }): number => weightOf(words, (stem) => stems.has(stem));
  return sentences.sort((a, b) => scoreOf(b) - scoreOf(a))[0]?.text ?? "";
}

/** The tool that a note speaks for, if more of it is in results alone than in anything that a person or the assistant said. */
function toolBehind(words: Words, sources: Source[]): string | undefined {
  const toolOf = ({ shown, note }: Source): string | undefined => shown?.tool ?? note?.tool;
  const isSaid = (stem: string): boolean => sources.some((source) => !toolOf(source) && source.stems.has(stem));
  const [best] = bestSources(words, sources.filter(toolOf));
  const returned = best ? weightOf(words, (stem) => best.stems.has(stem) && !isSaid(stem)) : 0;
  return best && returned > weightOf(words, isSaid) ? toolOf(best) : undefined;
}

/** A merged note may belong to an earlier day. */
function underItsDay(notes: Note[], note: Note): Note[] {
  const date = note.day?.slice(4) ?? "";
  const later = date ? notes.findIndex(({ day = "" }) => /^\w{3} \d/.test(day) && day.slice(4) > date) : -1;
  return notes.toSpliced(later < 0 ? notes.length : later, 0, note);
}
