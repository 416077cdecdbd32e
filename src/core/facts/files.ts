// For long runs: the files that tools were called on. Code cannot know what a tool does, so each is listed under its tool.

import { fieldsOf, isFields } from "../base/fields.js";
import { groupBy } from "../base/group-by.js";
import type { Call } from "../messages/exchanges.js";
import type { ResultStatus } from "../messages/formats/format.js";
import { holdsMask, maskSecrets } from "../secrets/mask.js";
import { defuse } from "../state/forgery.js";
import type { UsedFile } from "../state/ledger.js";
import type { Line } from "./write-quotes.js";

const PATH_KEY = /(?:path|(?<!pro)file|file_?name|^source|^destination|^ruta|^archivo)s?$/i;
/** Where one tool does several things, this argument says which: Anthropic's text editor, OpenAI's apply_patch. */
const ACTION_KEYS = ["command", "type", "action"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** It only decides which go first when not all fit. So does an argument of several lines, which is content. */
const CHANGING = /edit|writ|creat|patch|replac|insert|append|updat|delet|remov|mov|renam|sav/i;
const LONGEST_PATH = 300;
const DEEPEST = 3;

export function filesOf({ name, text }: Call, status: ResultStatus | undefined): UsedFile[] {
  const input = parsed(text);
  const holder = fieldsOf(fieldsOf(input).operation ?? input);
  const action = ACTION_KEYS.map((key) => holder[key]).find(
    (value) => typeof value === "string" && /^\w{1,30}$/.test(value),
  );
  const texts = [...textsIn(input, "", 0)];
  const paths = texts.flatMap(([key, value]) =>
    PATH_KEY.test(key) ? [value] : Array.from(value.matchAll(PATCH_HEADER), ([, path = ""]) => path),
  );
  const tool = [name.slice(0, 80), action, status?.toUpperCase()]
    .filter(Boolean)
    .join(" ")
    .replace(/[\s:]+/g, " ");
  const changes = !status && (CHANGING.test(String(action ?? name)) || texts.some(([, value]) => value.includes("\n")));
  return paths.filter(isPath).map((path) => ({ tool, path, ...(changes && { changes }) }));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function* textsIn(value: unknown, key: string, depth: number): Generator<[key: string, text: string]> {
  if (typeof value === "string") yield [key, value];
  else if (depth >= DEEPEST) return;
  else if (Array.isArray(value)) for (const one of value) yield* textsIn(one, key, depth + 1);
  else if (isFields(value)) for (const [name, one] of Object.entries(value)) yield* textsIn(one, name, depth + 1);
}

function isPath(text: string): boolean {
  return text.length <= LONGEST_PATH && /\w/.test(text) && !text.includes("\n") && !holdsMask(maskSecrets(text));
}

/** The list with these added, each once and in the order of its last use, and trimmed to the best `most`. */
export function addFiles(known: UsedFile[], added: UsedFile[], most: number): UsedFile[] {
  const byUse = new Map<string, UsedFile>();
  // A list that was read back from a record no longer says which tools change files.
  const changing = new Set(added.filter(({ changes }) => changes).map(({ tool }) => tool));
  for (const file of [...known, ...added]) {
    const key = `${file.tool}\n${file.path}`;
    const changes = file.changes ?? byUse.get(key)?.changes ?? changing.has(file.tool);
    byUse.delete(key);
    byUse.set(key, { ...file, ...(changes && { changes }) });
  }
  const all = [...byUse.values()];
  const staying = new Set(rankFiles(all).slice(0, most));
  return all.filter((file) => staying.has(file));
}

/** Those that were likely changed, newest first, and then the others that are not among them. */
export function rankFiles(all: UsedFile[]): UsedFile[] {
  const changed = all.filter(({ changes }) => changes).reverse();
  const paths = new Set(changed.map(({ path }) => path));
  return [...changed, ...all.filter(({ path }) => !paths.has(path)).reverse()];
}

export function writeFiles(files: UsedFile[]): Line[] {
  const byTool = groupBy(files, ({ tool }) => tool);
  return Array.from(byTool, ([tool, own]) => {
    const paths = own.map(({ path }) => path);
    return { text: defuse(`- ${tool}: ${paths.join(", ")}`), shows: paths };
  });
}

/** Undoes `writeFiles`. */
export function readFiles(lines: string[]): UsedFile[] {
  return lines.flatMap((line) => {
    const [, tool = "", paths = ""] = /^- (.*?): (.*)$/.exec(line) ?? [];
    return paths.split(", ").map((path) => ({ tool, path, ...(CHANGING.test(tool) && { changes: true }) }));
  });
}
