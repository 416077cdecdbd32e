import { stripVTControlCharacters } from "node:util";
import { fieldsOf } from "../../core/base/fields.js";
import { requireColumn } from "./common/columns.js";
import type { Column, Conversation, ReadOptions } from "./common/conversation.js";
import { describe, FileError, fail, type Problem } from "./common/problem.js";
import type { Reading } from "./common/reading.js";
import { type Speaker, settleSpeakers } from "./common/speakers.js";
import { type DecodeOptions, decodeText } from "./decode.js";
import { CAPTIONS, readCaptions } from "./forms/captions.js";
import { readJsonText } from "./forms/json.js";
import { locate } from "./forms/json-syntax.js";
import { readTable } from "./forms/table.js";
import { findHeader } from "./forms/table-header.js";
import { readTranscript } from "./forms/transcript.js";
import { speakerTest } from "./forms/transcript-labels.js";
import { isWhatsApp, readWhatsApp } from "./forms/whatsapp.js";
import { putInOrder } from "./order.js";
import { checkMergedChats } from "./records/merged-chats.js";
import { addTimes } from "./times.js";

export interface FileOptions extends ReadOptions, DecodeOptions {
  /** Hears what was left out or is in doubt, and what would settle it. */
  onNotice?: (notice: string) => void;
}

/** All that was learned of a file, whether or not it could be read. */
export interface Survey extends Pick<Reading, "app" | "notices"> {
  /** The headings or keys that columns can be picked from, and those that are in no doubt. */
  headings: string[];
  columns: Partial<Record<Column, string>>;
  /** One at least, unless there is a problem. */
  conversations: Conversation[];
  problem?: Problem;
  speakers: Speaker[];
}

/** Reads the conversations, one at least, in any of the forms of docs/cli.md. */
export function readConversations(bytes: Uint8Array, options: FileOptions = {}): Conversation[] {
  const { conversations, problem, notices } = surveyFile(bytes, options);
  if (problem) throw new FileError(problem, options.name);
  for (const notice of notices) options.onNotice?.(describe(notice, options.name));
  return conversations;
}

export function surveyFile(bytes: Uint8Array, options: ReadOptions & DecodeOptions): Survey {
  const reading: Reading = { options, sources: [], entries: [], layouts: new Map(), notices: [] };
  const found: Pick<Survey, "conversations" | "speakers" | "problem"> = { conversations: [], speakers: [] };
  try {
    const conversations = readForm(unfence(decodeText(bytes, options)), reading);
    const { speakers, problem } = settleSpeakers(reading);
    found.speakers = speakers;
    const doubt = addTimes(reading);
    if (doubt) reading.notices.push(doubt);
    if (problem) throw new FileError(problem);
    if (conversations.length === 1 && conversations[0]?.id === undefined) checkMergedChats(reading);
    found.conversations = withoutSkipped(conversations, reading);
    if (options.timeColumn !== "") putInOrder(found.conversations, reading);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    // An app's records have no column of speakers or of text to name.
    const isMoot = reading.app && /^(role|text)Column$/.test(String(error.problem.setting));
    found.problem = locate({ ...error.problem, ...(isMoot && { setting: undefined }) }, reading.sources);
  }
  const { app, layout } = reading;
  const notices = reading.notices.map((notice) => locate(notice, reading.sources));
  const named = ["roleColumn", "textColumn", "conversationColumn"] as const;
  const picked = named.map((column) => [column, ...(layout?.[column] ?? [])]).filter((pair) => pair.length === 2);
  const headings = app || !layout ? [] : layout.headings;
  return { ...found, app, headings, columns: Object.fromEntries(picked), notices };
}

function withoutSkipped(all: Conversation[], { options, layout }: Reading): Conversation[] {
  const kept = all.flatMap((conversation) => {
    const messages = conversation.messages.filter((message) => fieldsOf(message).role !== "skip");
    return messages.length > 0 ? { ...conversation, messages } : [];
  });
  if (kept.length === 0) fail(all.some(({ messages }) => messages.length > 0) ? "allSkipped" : "empty");
  if (!options.conversationColumn || kept.every(({ id }) => id !== undefined)) return kept;
  if (layout) requireColumn(layout, "conversationColumn", options);
  return fail("noId", [], { setting: "conversationColumn" });
}

/** Blanks a Markdown fence around the whole file, as a chat's answer has. Lines keep their numbers. */
function unfence(text: string): string {
  const [opening] = /^\s*```\w*(?=\n)/.exec(text) ?? [];
  const body = text.trimEnd();
  return opening && body.endsWith("\n```") ? opening.replace(/\S/g, "") + body.slice(opening.length, -3) : text;
}

function readForm(text: string, reading: Reading): Conversation[] {
  const { options } = reading;
  if (!text.trim()) return [];
  // A transcript may open with "[10:32]", and any form may be saved as .txt.
  if (/^\s*(\{|\[\s*[[\]{])/.test(text)) return readJsonText(text, reading);
  if (/^\s*<(!doctype|html|\?xml)/i.test(text)) fail("markup");
  // A log copied from a terminal has colour codes before its speakers.
  const plain = stripVTControlCharacters(text);
  if (CAPTIONS.test(plain)) return readCaptions(plain, reading);
  const header = findHeader(text, options);
  const speakerLine = plain.split("\n", 50).findIndex(speakerTest(options)) + 1 || Number.POSITIVE_INFINITY;
  const namedTable =
    /\.[ct]sv$/i.test(options.name ?? "") || options.delimiter || options.roleColumn || options.textColumn;
  const chatLog = isWhatsApp(plain, options);
  if (header?.matches === 2 && (namedTable || (header.line < speakerLine && !chatLog)))
    return readTable(text, header, reading);
  if (chatLog) return readWhatsApp(plain, reading);
  if (/\.(jsonl?|ndjson)$/i.test(options.name ?? "")) return readJsonText(text, reading);
  const isWide = header?.regular && header.headings.length > 2 && !header.headings[0]?.includes(":");
  if (namedTable || ((header?.matches || isWide) && !Number.isFinite(speakerLine)))
    return readTable(text, header, reading);
  return readTranscript(plain, reading);
}
