// The one form in which the model is shown its notes and writes new ones. It is read leniently.
import type { NewNote } from "../facts/notes.js";
import { asTranscriptText } from "../messages/transcript.js";
import type { Note } from "../state/ledger.js";
import { NO_DAY } from "../state/record.js";

export interface Form {
  /** Absent where the answer has notes and no summary. */
  summary: string | undefined;
  notes: NewNote[];
  /** The numbers of the notes that it was shown and no longer wants. */
  drop: number[];
  /** Whether the answer ends inside its summary. */
  isOpen: boolean;
}

/** What the rules show in the form's places. A small model may copy it. */
export const PLACEHOLDERS = {
  summary: "Who is talking, and what about.",
  day: "YYYY-MM-DD",
  fact: "a new fact",
  firm: "a standing request, constraint, promise or identifier",
};

export const EARLIER_MARK = "(earlier conversation) ";

/** Inside a line, a tag is only being spoken of, unless it follows or closes another. */
const TAG = /<summary>|<\/(?:summary|notes|drop)>|(?<=(?:^|>)[ \t*`]{0,12})<(?:notes|drop)>/gim;
const DAY_HEADING = /^\W*(?:\p{L}+\.?,? )?(\d{4}-\d\d-\d\d)(?: \(\p{L}+\))?[^\p{L}\p{N}]*$/u;
const MARKS = /^(?:\s*(?:\[\d+\]|\d{1,3}[.)](?=\s)|[-*•–](?=\s|\p{L}|!)|!))*\s*/u;
const LONGEST_RANGE = 50;

/** Gives nothing for an answer with no tags. Whatever stands outside them is ignored, and a second summary starts anew. */
export function readForm(answer: string): Form | undefined {
  const parts = new Map<string, string>();
  const tags = tagsIn(answer);
  for (const [at, { name, index }] of tags.entries()) {
    if (name === "<summary>" && parts.has(name)) parts.clear();
    const text = answer.slice(index + name.length, tags[at + 1]?.index);
    parts.set(name, `${parts.get(name) ?? ""}\n${text}`.trim());
  }
  const summary = parts.get("<summary>");
  if (summary === undefined && !parts.has("<notes>")) return undefined;
  return {
    summary: summary?.replace(PLACEHOLDERS.summary, "").trim(),
    notes: readNotes(parts.get("<notes>") ?? ""),
    drop: readNumbers(parts.get("<drop>") ?? ""),
    isOpen: tags.at(-1)?.name === "<summary>",
  };
}

function tagsIn(answer: string): { name: string; index: number }[] {
  const tags: ReturnType<typeof tagsIn> = [];
  for (const { 0: tag, index } of answer.matchAll(TAG)) {
    const name = tag.toLowerCase();
    const isInNote =
      tags.at(-1)?.name === "<notes>" && /\S/.test(answer.slice(answer.lastIndexOf("\n", index) + 1, index));
    if (!(isInNote && name.endsWith("summary>"))) tags.push({ name, index });
  }
  return tags;
}

function readNotes(text: string): NewNote[] {
  const notes = new Map<string, NewNote>();
  let date: string | undefined;
  for (const line of text.split("\n")) {
    const [marks = ""] = MARKS.exec(line) ?? [];
    const note = line.slice(marks.length).replace(/\s+/g, " ").trim();
    const heading = DAY_HEADING.exec(note);
    if (heading || note === NO_DAY) date = heading?.[1];
    else if (
      /[\p{L}\p{N}]/u.test(note) &&
      !/^\W*(none|n\/a)\W*$/i.test(note) &&
      !Object.values(PLACEHOLDERS).includes(note)
    ) {
      notes.set(`${date} ${note}`, { text: note, date, isFirm: marks.includes("!") });
    }
  }
  return [...notes.values()];
}

/** Only what opens an entry counts, so that the figures in a reason that follows a number drop nothing. */
function readNumbers(text: string): number[] {
  return text
    .replace(/\([^)]*\)/g, "")
    .replace(/ (?:and|y) /g, ",")
    .split("\n")
    .flatMap((line) => [
      ...(/^[^\p{L}:]*/u.exec(line)?.[0] ?? "").matchAll(/(?<![\d-])(\d{1,4})(?:[-–](\d{1,4}))?(?![\d-])/g),
    ])
    .flatMap(([, first, last = first]) => {
      const length = Number(last) - Number(first) + 1;
      return length <= LONGEST_RANGE ? Array.from({ length }, (_, at) => Number(first) + at) : [];
    });
}

/** Numbered from 1, under their days. */
export function writeForm(notes: Pick<Note, "text" | "day" | "isFirm" | "isEarlier">[]): string {
  const lines = notes.flatMap(({ text, day, isFirm, isEarlier }, at) => [
    ...(day === notes[at - 1]?.day ? [] : [day?.replace(/^\w{3} (?=\d)/, "") ?? NO_DAY]),
    `[${at + 1}] ${isFirm ? "!" : "-"} ${isEarlier ? EARLIER_MARK : ""}${asTranscriptText(text)}`,
  ]);
  return lines.join("\n");
}
