import { hashText, outline } from "../../messages/hash.js";
import type { Passage, Report } from "../../state/report.js";
import type { MessageList } from "../list-reader.js";
import type { ResultMark } from "./results.js";

/** A beginning of a conversation: its number of messages, and the hash of their outline. */
export type Beginning = [length: number, hash: string];

/** A report without the record, which is in the state, and without the words of any message. */
export type BareReport = Omit<Report, "summary" | "facts" | "record" | "recalled"> & {
  recalled: Omit<Passage, "text">[];
};

/** What is known of a chat's requests. It is stored as JSON, and holds no message text. */
export interface Activity {
  version: 1;
  model: string | null;
  /** The template that its record was sent in. */
  finalPrompt: string;
  /** The length of its first request. Up to there it may be an opening that many conversations share. */
  opening: number;
  /** The last request. */
  head: Beginning;
  /** Shorter beginnings by which an edited request finds it, shortest first. */
  earlier: Beginning[];
  results: ResultMark[];
  /** How many requests in a row have rewritten the one before. */
  rewrites: number;
  report?: BareReport;
}

/** How many messages stand for the end of a request. */
const ENDING = 4;

export function beginningOf(list: MessageList, length: number): Beginning {
  return [length, list.hash(length)];
}

export function beginsWith(list: MessageList, [length, hash]: Beginning): boolean {
  return length <= list.length && list.hash(length) === hash;
}

/** What the store finds a chat by. The scope is already part of a beginning's hash. */
export function markOf(hash: string, user: string | null): string {
  return user === null ? hash : hashText(`${hash} ${user}`);
}

/** Stands for the few messages before `end`, whatever came before them. The first message is never among them. */
export function endingOf(list: MessageList, end: number, scope: string): string | undefined {
  if (end <= ENDING) return undefined;
  return hashText(JSON.stringify([scope, ...list.slice(end - ENDING, end).map(({ entry }) => outline(entry))]));
}

export function bareReport({ summary: _summary, facts: _facts, record: _record, ...report }: Report): BareReport {
  return {
    ...report,
    recalled: report.recalled.map(({ text: _text, ...passage }) => passage),
    // A provider's error may quote what it was sent.
    warnings: report.warnings.map((warning) =>
      warning.code === "model_failed"
        ? { ...warning, message: "The summary model failed. The server's log says how." }
        : warning,
    ),
  };
}
