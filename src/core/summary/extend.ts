import { reportInvented } from "../facts/sourced.js";
import type { Counter } from "../messages/counter.js";
import { hashText } from "../messages/hash.js";
import { readSafely } from "../secrets/answers.js";
import { withoutTexts } from "../secrets/mask.js";
import type { Settings } from "../state/settings.js";
import { isModelFailure, type Task, warnOfFailure } from "./caller.js";
import { Chunks, type Line, type Source, writeChunk } from "./chunks.js";
import { redacted } from "./message-text.js";
import type { Notebook, Noted } from "./notebook.js";
import { type Joined, joinParts, onlyRepeats, roomForPart } from "./parts.js";
import { hasDefaultPrompts, isSmallModel } from "./prompts.js";
import { RefusalSearch } from "./refusal-search.js";
import { createPrompts, type Purpose } from "./request.js";
import { type Prompt, type Writer, type Written, warnOfCut } from "./writer.js";

/**
 * The answers of one run of chunks, by the hash of what was asked. They were paid for, and have yet to be saved in a digest.
 * If the turn is aborted, a later chunk fails or the store cannot be written, the next turn finds them here.
 */
export type Answers = Map<string, Written>;

export interface Extension extends Task, Purpose {
  settings: Settings;
  counter: Counter;
  writer: Writer;
  limit: number;
  paid: Answers;
}

/** What the model starts from, and the messages that it is to read. */
export interface Material extends Source {
  summary: string;
  /** Whether this conversation's model has answered in the form. */
  usesForm: boolean;
  /** Absent where no notes are kept. */
  notebook: Notebook | undefined;
}

export interface Extended extends Pick<Material, "summary" | "usesForm"> {
  /** How many of the messages that summary covers. */
  read: number;
  noted: Noted | undefined;
  /** The places among the messages of those that the model would not take, and that were passed. */
  refused: number[];
  /** Whether the oldest part of a summary in parts had to go. */
  lostPart: boolean;
}

/** Large chunks are cut at multiples of this, so that a second try cuts them alike and finds what was paid for. */
const CHUNK_STEP = 256;
/** If the model refuses this too, no message of the conversation's is at fault. */
const HARMLESS = "User: Hello, what time does the shop open?\nAssistant: It opens at nine.";

/**
 * Shows messages to the model, in as many chunks as it takes, each extending the last summary and notes. When the model
 * fails, it returns the last good ones and how many of the messages they cover.
 */
export async function extendSummary(material: Material, work: Extension): Promise<Extended> {
  const { settings, writer, limit, log } = work;
  const { items, notebook } = material;
  const promptFor = createPrompts(material, work);
  const chunks = new Chunks(material, work);
  const { secrets } = notebook ?? readSafely(items, []);
  let { usesForm } = material;
  const result: Extended = {
    summary: material.summary,
    usesForm,
    read: 0,
    noted: undefined,
    refused: [],
    lostPart: false,
  };
  // A summary that a host has carried forward may hold picked sentences, which no model has seen.
  let summary = await redacted(material.summary, settings);
  let written = material.summary;
  let lostPart = false;
  let notes = "";
  const search = new RefusalSearch(async () => {
    const probe = (shown: string): Promise<boolean> =>
      takesHarmless(promptFor({ summary, notes: shown, transcript: HARMLESS }), summary, work);
    if (await probe(notes)) return true;
    // A note that an earlier model wrote may be what this one refuses. It can do without them.
    if (!notes || !(await probe(""))) return false;
    notebook?.hide();
    return true;
  });

  while (result.read < items.length) {
    notes = await redacted(notebook?.show(writer.mostNotesShown(limit), usesForm) ?? "", settings);
    const empty = promptFor({ summary, notes, transcript: "" });
    const size = writer.chunkTokens(empty.tokens, limit + (empty.notesTokens ?? 0));
    const chunk = await chunks.take(size > 8 * CHUNK_STEP ? size - (size % CHUNK_STEP) : size, search.mostLines);
    const tokens = chunk.reduce((sum, line) => sum + line.tokens, 0);
    const transcript = writeChunk(chunk);
    const sources = { lastSummary: summary, conversation: withoutAssistant(chunk) };
    const asked = promptFor({ summary, notes, transcript }, { fixed: empty.tokens, chunk: tokens });
    const prompt = { ...asked, sources, usesForm, chunkTokens: tokens };
    try {
      const answer = await writeOnce(
        prompt,
        JSON.stringify([limit, work.focus, work.isBrief, summary, notes, transcript]),
        work,
      );
      const { text, form } = answer;
      const isCopy =
        !form && isSmallModel(settings) && hasDefaultPrompts(settings) && onlyRepeats(text, summary, transcript);
      const alone = isCopy && {
        ...promptFor({ summary: "", notes: "", transcript }),
        sources: { ...sources, lastSummary: "" },
      };
      const joined = alone ? await addPart(alone, summary, work) : undefined;
      const earlier = summary;
      summary = joined?.text ?? withoutTexts(text, secrets);
      if (joined?.dropped) lostPart = true;
      written = summary;
      usesForm ||= form !== undefined;
      if (form) notebook?.add({ ...form, summary, earlier, isWhole: !answer.lacksNotes }, chunk, log);
      reportInvented(summary, prompt.user, log);
      search.accepted(chunk.length);
    } catch (error) {
      if (prompt.isForm && !writer.asksForForm && isModelFailure(error) && !usesForm) {
        chunks.putBack(chunk);
        continue;
      }
      const isSuspect = writer.mayBeRefusal(error, hashText(summary + chunk[0]?.text), search.isOn);
      const verdict = isSuspect ? await search.refused(chunk.length, result.read > 0) : undefined;
      if (verdict === "pass") result.refused.push(...chunk.map(({ index }) => index));
      else {
        chunks.putBack(chunk);
        if (verdict === "split" || writer.shrinksAfter(error, tokens)) continue;
        if (!isModelFailure(error) || settings.onModelError === "throw") throw error;
        warnOfFailure(log, error);
        break;
      }
    }
    const read = chunk.at(-1)?.read ?? items.length;
    // A summary of half a message is held back. After a failure, the next turn then asks the same, which is paid for.
    if (read > result.read)
      Object.assign(result, { read, summary: written, lostPart, usesForm, noted: notebook?.noted });
    log.emit({ type: "progress", read: result.read, messages: items.length });
  }
  return result;
}

function withoutAssistant(chunk: Line[]): string {
  return chunk.map((line) => (line.isAssistants ? "" : line.text)).join("\n");
}

async function writeOnce(prompt: Prompt, asked: string, work: Extension): Promise<Written> {
  const key = hashText(asked);
  const paid = work.paid.get(key);
  if (paid?.wasCut) warnOfCut(work.limit, work);
  const written = paid ?? (await work.writer.write(prompt, work.limit, work));
  work.paid.set(key, written);
  return written;
}

/** Has the model summarize a chunk alone, and joins that to the summary if there is room. */
async function addPart(prompt: Prompt, summary: string, work: Extension): Promise<Joined | undefined> {
  const { limit, counter } = work;
  const room = roomForPart(summary, limit, counter.text);
  if (room === 0) return undefined;
  const part = await writeOnce(prompt, JSON.stringify([room, work.focus, prompt.user]), { ...work, limit: room });
  return joinParts(part.text, summary, limit, counter.text);
}

async function takesHarmless(prompt: Prompt, lastSummary: string, work: Extension): Promise<boolean> {
  try {
    await work.writer.write({ ...prompt, sources: { conversation: HARMLESS, lastSummary } }, work.limit, work);
    return true;
  } catch (error) {
    if (isModelFailure(error)) return false;
    throw error;
  }
}
