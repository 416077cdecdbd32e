import { type Counter, createCounter } from "../../core/messages/counter.js";
import { decodeMessages } from "../../core/messages/formats/codec.js";
import type { Entry, Part } from "../../core/messages/formats/format.js";
import { writePassages } from "../../core/recall/search.js";
import { findRecord, writeRecord } from "../../core/state/record.js";
import type { Settings } from "../../core/state/settings.js";
import type { Store } from "../../core/state/store.js";
import { entryOf, type ReplayTurn } from "../../tools/replay/replay.js";

/** A message as it is shown. */
export interface Line extends Pick<Entry, "role" | "parts"> {
  /** Its place in the conversation. Absent on one that was shortened, joined or written for a turn. */
  position?: number;
  tokens: number;
}

export interface PageTurn extends ReplayTurn {
  /** The messages of `made`, less the summary and the passages, which are shown apart. */
  lines: Line[];
}

function toLine(entry: Entry, counter: Counter, position?: number): Line {
  return { role: entry.role, parts: entry.parts, tokens: counter.entry(entry), position };
}

/** Messages are counted here, so that the browser needs no tokenizer. */
export function linesOf(messages: readonly object[], settings: Settings, positions = [...messages.keys()]): Line[] {
  const counter = createCounter(settings.countTokens, settings.mediaTokens);
  return messages.map((message, index) => toLine(entryOf(message, index), counter, positions[index]));
}

export async function readLines(
  store: Store,
  id: string,
  range: [from: number, to: number],
  settings: Settings,
): Promise<{ messages: object[]; lines: Line[] }> {
  const rows = await store.read(id, [range]);
  const messages = await decodeMessages(rows.map(({ json }) => json));
  const positions = rows.map(({ position }) => position);
  return { messages, lines: linesOf(messages, settings, positions) };
}

/** The summary and the passages are joined to messages. The page shows them apart, so they are taken out again. */
export function showTurn(turn: ReplayTurn, settings: Settings): PageTurn {
  const { finalPrompt, summaryRole } = settings;
  const counter = createCounter(settings.countTokens, settings.mediaTokens);
  const passages = writePassages(turn.recalled);
  const hasRecord = turn.summarizedMessages > 0 || turn.sections.facts > 0;

  function ownPart(part: Part): Part[] {
    if (part.type !== "text" || !hasRecord) return [part];
    const record = findRecord(finalPrompt, part.text, summaryRole === "system" ? "end" : "start");
    const text = part.text.replace(record ? writeRecord(finalPrompt, record) : "", "").replace(passages, "");
    return text === part.text ? [part] : text.trim() ? [{ type: "text", text: text.trim() }] : [];
  }

  const entries = turn.made.map(entryOf).map((entry) => ({ ...entry, parts: entry.parts.flatMap(ownPart) }));
  return { ...turn, lines: entries.map((entry) => toLine(entry, counter)) };
}
