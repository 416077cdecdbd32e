import { reportInvented } from "../facts/invented.js";
import type { LineChoice } from "../facts/line-choice.js";
import type { Counter } from "../messages/counter.js";
import { isRequest } from "../messages/exchanges.js";
import { hashText } from "../messages/hash.js";
import { textOf } from "../messages/item.js";
import { asTranscriptText } from "../messages/transcript.js";
import { idOf, type Quote } from "../state/ledger.js";
import type { Settings } from "../state/settings.js";
import { isModelFailure, type Task, warnOfFailure } from "./caller.js";
import { Chunks, type Line, type Source, writeChunk } from "./chunks.js";
import { detectLanguage } from "./language.js";
import { lengthIn } from "./length.js";
import { redacted } from "./message-text.js";
import type { Answers } from "./paid-answers.js";
import { type Joined, joinParts, onlyRepeats, roomForPart } from "./parts.js";
import { hasDefaultPrompts, isSmallModel, systemPrompt, userPrompt } from "./prompts.js";
import { RefusalSearch } from "./refusal-search.js";
import { type Prompt, type Writer, type Written, warnOfCut } from "./writer.js";

export interface Extension extends Task {
  settings: Settings;
  counter: Counter;
  writer: Writer;
  limit: number;
  paid: Answers;
  focus?: string | undefined;
}

/** What the model starts from, and the messages that it is to read. */
export interface Material extends Source {
  summary: string;
  quotes: Quote[];
}

export interface Extended {
  summary: string;
  /** How many of the messages that summary covers. */
  read: number;
  choice: LineChoice;
  /** The places among the messages of those that the model would not take, and that were passed. */
  refused: number[];
  /** Whether the oldest part of a summary in parts had to go. */
  lostPart: boolean;
}

/** The lines that the model kept from one chunk are shown with the next, which may withdraw them. Only so many are. */
const MOST_KEPT_LINES = 12;
const LONGEST_KEPT_LINE = 150;
/** Large chunks are cut at multiples of this, so that a second try cuts them alike and finds what was paid for. */
const CHUNK_STEP = 256;
/** If the model refuses this too, no message of the conversation's is at fault. */
const HARMLESS = "User: Hello, what time does the shop open?\nAssistant: It opens at nine.";

/**
 * Shows messages to the model, in as many chunks as it takes, each extending the last summary. When the model fails,
 * it returns the last good summary and how many of the messages that covers.
 */
export async function extendSummary(material: Material, work: Extension): Promise<Extended> {
  const { settings, writer, limit, log } = work;
  const { items } = material;
  const choosesLines = material.firstNumber !== undefined && !isSmallModel(settings);
  const promptFor = createPrompts(material, choosesLines, work);
  const chunks = new Chunks(choosesLines ? material : { ...material, firstNumber: undefined }, work);
  const result: Extended = {
    summary: material.summary,
    read: 0,
    choice: { keep: [], drop: [] },
    refused: [],
    lostPart: false,
  };
  // A summary that a host has carried forward may hold picked sentences, which no model has seen.
  let summary = await redacted(material.summary, settings);
  let written = material.summary;
  let lostPart = false;
  let keptLines: Line[] = [];
  let held = choosesLines ? await redacted(material.quotes.map(writeQuote).join("\n"), settings) : "";
  const quotes = (): string => [held, writeChunk(keptLines)].join("\n").trim();
  const search = new RefusalSearch(async () => {
    const probe = (shown: string): Promise<boolean> =>
      takesHarmless(promptFor(summary, shown, HARMLESS), summary, work);
    if (await probe(quotes())) return true;
    // A quote that an earlier model took may be what this one refuses. It can do without them.
    if (!held || !(await probe(""))) return false;
    held = "";
    return true;
  });

  while (result.read < items.length) {
    const fixed = promptFor(summary, quotes(), "").tokens;
    const size = writer.chunkTokens(fixed, limit);
    const chunk = await chunks.take(size > 8 * CHUNK_STEP ? size - (size % CHUNK_STEP) : size, search.mostLines);
    const tokens = chunk.reduce((sum, line) => sum + line.tokens, 0);
    const transcript = writeChunk(chunk);
    const sources = {
      lastSummary: summary,
      conversation: chunk.map((line) => (line.isAssistants ? "" : line.text)).join("\n"),
    };
    const prompt = { ...promptFor(summary, quotes(), transcript, fixed + tokens), sources, chunkTokens: tokens };
    try {
      const { text, choice } = await writeOnce(prompt, JSON.stringify([limit, work.focus, summary, transcript]), work);
      const isCopy = isSmallModel(settings) && hasDefaultPrompts(settings) && onlyRepeats(text, summary, transcript);
      const alone = isCopy && { ...promptFor("", "", transcript), sources: { ...sources, lastSummary: "" } };
      const joined = alone ? await addPart(alone, summary, work) : undefined;
      summary = joined?.text ?? text;
      if (joined?.dropped) lostPart = true;
      written = summary;
      result.choice.keep.push(...choice.keep);
      result.choice.drop.push(...choice.drop);
      reportInvented(summary, prompt.user, log);
      keptLines = [...keptLines, ...chunk].filter((line) => isKept(line, result.choice)).slice(-MOST_KEPT_LINES);
      search.accepted(chunk.length);
    } catch (error) {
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
    if (read > result.read) {
      result.read = read;
      result.summary = written;
      result.lostPart = lostPart;
    }
    log.emit({ type: "progress", read: result.read, messages: items.length });
  }
  return result;
}

/** `tokens` spares counting a long transcript again. */
type PromptFor = (summary: string, quotes: string, transcript: string, tokens?: number) => Prompt;

function createPrompts({ items, days }: Material, choosesLines: boolean, work: Extension): PromptFor {
  const { settings, counter, limit, focus } = work;
  const sample = items
    .slice(-40)
    .flatMap((item) => (isRequest(item) ? textOf(item.entry).slice(0, 2000) : []))
    .join(" ");
  const language = detectLanguage(sample);
  const length = lengthIn(limit, sample, counter.text);
  const system = systemPrompt({ length, language, focus, dated: days.some(Boolean), choosesLines });
  return (summary, quotes, transcript, tokens) => {
    const user = userPrompt(settings, { transcript, summary, quotes, language });
    return { system, user, choosesLines, tokens: tokens ?? counter.text(system) + counter.text(user) };
  };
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

function writeQuote(quote: Quote): string {
  return `[${idOf(quote)}] ${quote.speaker}: ${asTranscriptText(quote.text)}`;
}

function isKept({ number, tokens }: Line, { keep, drop }: LineChoice): boolean {
  if (number === undefined || tokens > LONGEST_KEPT_LINE || drop.includes(String(number))) return false;
  return keep.some((named) => Number.parseInt(named, 10) === number);
}
