import type { Conversation, ReadOptions } from "./common/conversation.js";
import { describe, FileError, fail, type Problem, quote, quoteAll } from "./common/problem.js";
import { type Reading, startReading } from "./common/reading.js";
import { type Speaker, settleSpeakers } from "./common/speakers.js";
import { type DecodeOptions, decodeText } from "./decode.js";
import { readJson } from "./forms/json.js";
import { checkMergedChats } from "./forms/merged-chats.js";
import { readTable } from "./forms/table.js";
import { findHeader } from "./forms/table-header.js";
import { readTranscript } from "./forms/transcript.js";
import { firstSpeakerLine } from "./forms/transcript-labels.js";
import { isWhatsApp, readWhatsApp } from "./forms/whatsapp.js";
import { addTimes } from "./times.js";

export type { Conversation, ReadOptions };

export interface FileOptions extends ReadOptions, DecodeOptions {
  /** Hears what was left out or is in doubt, and what would settle it. */
  onNotice?: (notice: string) => void;
}

/** All that was learned of a file, whether or not it could be read. */
export interface Survey extends Pick<Reading, "app" | "headings" | "columns" | "notices"> {
  /** One at least, unless there is a problem. */
  conversations: Conversation[];
  problem?: Problem;
  speakers: Speaker[];
}

/** Reads the conversations, one at least, in any of the forms of docs/files.md. */
export function readConversations(bytes: Uint8Array, options: FileOptions = {}): Conversation[] {
  const { conversations, problem, notices } = surveyFile(bytes, options);
  if (problem) throw new FileError(problem, options.name);
  for (const notice of notices) options.onNotice?.(describe(notice, options.name));
  return conversations;
}

export function surveyFile(bytes: Uint8Array, options: ReadOptions & DecodeOptions): Survey {
  const reading = startReading(options);
  const found: Pick<Survey, "conversations" | "speakers" | "problem"> = { conversations: [], speakers: [] };
  try {
    const conversations = readForm(unfence(decodeText(bytes, options)), reading);
    const { speakers, skipped, problem } = settleSpeakers(reading);
    found.speakers = speakers;
    addTimes({ ...reading, stamps: reading.stamps.filter(({ message }) => !skipped.has(message)) });
    if (problem) throw new FileError(problem);
    if (conversations.length === 1 && conversations[0]?.id === undefined) checkMergedChats(reading);
    found.conversations = without(skipped, conversations, reading);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    found.problem = reading.app ? withoutColumnAdvice(error.problem) : error.problem;
  }
  const { app, headings, columns, notices } = reading;
  return { ...found, app, headings: app ? [] : headings, columns, notices };
}

/** An app's records have no column of speakers or of text to name. */
function withoutColumnAdvice(problem: Problem): Problem {
  const isColumn = problem.setting === "roleColumn" || problem.setting === "textColumn";
  return isColumn ? { ...problem, setting: undefined } : problem;
}

function without(skipped: Set<object>, all: Conversation[], { options, headings }: Reading): Conversation[] {
  const conversations = all
    .map((conversation) => ({ ...conversation, messages: conversation.messages.filter((one) => !skipped.has(one)) }))
    .filter(({ messages }) => messages.length > 0);
  if (conversations.length === 0) fail(skipped.size > 0 ? "allSkipped" : "empty");
  const { conversationColumn: given } = options;
  if (given && conversations.some(({ id }) => id === undefined)) {
    const setting = "conversationColumn";
    if (headings.length === 0 || conversations.length > 1) fail("noId", [], { setting });
    fail("missingColumn", [quote(given), quoteAll(headings)], { setting });
  }
  return conversations;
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
  if (/^\s*(\{|\[\s*[[\]{])/.test(text)) return readJson(text, reading);
  if (/^\s*<(!doctype|html|\?xml)/i.test(text)) fail("markup");
  const header = findHeader(text, options);
  const speakerLine = firstSpeakerLine(text, options);
  const namedTable =
    /\.[ct]sv$/i.test(options.name ?? "") || options.delimiter || options.roleColumn || options.textColumn;
  const chatLog = isWhatsApp(text, options);
  if (header?.matches === 2 && (namedTable || (header.line < speakerLine && !chatLog)))
    return readTable(text, header, reading);
  if (chatLog) return readWhatsApp(text, reading);
  if (/\.(jsonl?|ndjson)$/i.test(options.name ?? "")) return readJson(text, reading);
  const isWide = header?.regular && header.headings.length > 2 && !header.headings[0]?.includes(":");
  if (namedTable || ((header?.matches || isWide) && !Number.isFinite(speakerLine)))
    return readTable(text, header, reading);
  return readTranscript(text, reading);
}
