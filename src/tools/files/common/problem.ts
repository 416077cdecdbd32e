import { SummarizerError } from "../../../core/base/errors.js";
import type { ReadOptions } from "./conversation.js";
import { PROBLEM_TEXTS, type ProblemCode } from "./problem-texts.js";

export interface Place {
  line?: number | undefined;
  /** Its number in a JSON list, from 1. */
  item?: number | undefined;
  /** Finding a record's line takes time, so it waits until the reading ends. */
  record?: object | undefined;
}

type Setting = Exclude<keyof ReadOptions, "name">;

/** Why a file was refused, or a notice about how it was read. */
export interface Problem extends Place {
  code: ProblemCode;
  values: string[];
  /** The option that can settle it. Absent when only a change to the file can. */
  setting?: Setting | undefined;
  /** Replaces the usual advice for that option. */
  advice?: string;
}

const ADVICE: Record<Setting, string> = {
  encoding: "--encoding names the file's encoding, such as windows-1252, macintosh or utf-16le.",
  delimiter: "If another character separates the cells, give it with --delimiter.",
  roleColumn: "If a column holds the speakers, name it with --role-column.",
  textColumn: "If a column holds the text, name it with --text-column.",
  conversationColumn: 'Name the conversations\' column with --conversation-column, or give it "" if there is none.',
  timeColumn: "Name the times' column with --time-column.",
  dateOrder: "Give --date-order dmy or mdy (or ymd).",
  roles: 'If it has other speakers, name each with --role "NAME=user" (or assistant).',
};

/** A problem as the commands print it. */
export function describe({ code, values, setting, advice, line, item }: Problem, name?: string): string {
  const file = name ? `${quote(name.split(/[\\/]/).at(-1) ?? "")}: ` : "";
  const place = [line && `line ${line}`, item && `item ${item}`].filter(Boolean).join(", ");
  const text = (place && `${place}: `) + PROBLEM_TEXTS[code](...values);
  const flags = advice ?? (setting && ADVICE[setting]);
  return `${file}${text.charAt(0).toUpperCase()}${text.slice(1)}${flags ? ` ${flags}` : ""}`;
}

export class FileError extends SummarizerError {
  readonly problem: Problem;

  constructor(problem: Problem, name?: string) {
    super("invalid_input", describe(problem, name), { setting: problem.setting });
    this.problem = problem;
  }
}

export function fail(code: ProblemCode, values: string[] = [], more: Partial<Problem> = {}): never {
  throw new FileError({ code, values, ...more });
}

/** A file's text, made short and safe for a terminal. */
export function quote(text: string): string {
  const start = text.length > 100 ? `${text.slice(0, 100)}…` : text;
  return JSON.stringify(start).replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");
}

export function quoteAll(texts: string[]): string {
  return texts.slice(0, 20).map(quote).join(", ") + (texts.length > 20 ? ", …" : "") || '""';
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
