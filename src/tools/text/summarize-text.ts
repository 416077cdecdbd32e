import { sleep } from "../../core/base/async.js";
import { SummarizerError } from "../../core/base/errors.js";
import type { Usage, Warning } from "../../core/base/events.js";
import { reportInvented } from "../../core/facts/sourced.js";
import { detectLanguage } from "../../core/summary/language.js";
import { splitText } from "./chunks.js";
import { resolveTextSettings, type TextOptions, type TextProgress } from "./options.js";
import { Reader, type Reading } from "./reader.js";

export interface TextSummary {
  summary: string;
  tokens: number;
  /** How many chunks the text was read in. */
  chunks: number;
  /** Rounds of summarizing, the final one included. */
  levels: number;
  usage: Usage;
  warnings: Warning[];
}

/** Summarizes a text of any length: in chunks, whose summaries are combined until one call can read them all. */
export async function summarizeText(text: string, options: TextOptions): Promise<TextSummary> {
  const settings = resolveTextSettings(options);
  checkText(text);
  const reader = new Reader(settings, detectLanguage(text));
  const { log, count } = reader;
  let source = text.trim();
  let chunks: number | undefined;

  for (let level = 1; ; level++) {
    const [first = { text: "" }] = splitText(source, reader.size, 0, count);
    // The user's own chunk prompt may select or translate, so it is applied to a short text too.
    const fits = first.text === source && !(level === 1 && settings.chunkPrompt);
    const result = fits ? await readFinal(source, reader, level) : undefined;
    if (result) {
      const { summary } = result;
      reportInvented(summary, text, log);
      const { usage, warnings } = log;
      return { summary, tokens: count(summary), chunks: chunks ?? 1, levels: level, usage, warnings };
    }
    const summaries = await readChunks(source, reader, level);
    chunks ??= summaries.length;
    const next = summaries.join("\n\n");
    // Only a counter that gives a join more than its pieces can keep a level from shrinking.
    if (level > 1 && count(next) >= count(source)) {
      const message = "The summaries do not get shorter by countTokens. It must grow in step with a text's length.";
      throw new SummarizerError("invalid_setting", message, { setting: "countTokens" });
    }
    source = next;
  }
}

export function checkText(text: unknown): void {
  if (typeof text !== "string" || !text.trim()) {
    const message = "There is no text to summarize. Give a string, or a file, that is not empty.";
    throw new SummarizerError("invalid_input", message);
  }
}

async function readFinal(text: string, reader: Reader, level: number): Promise<Reading | undefined> {
  tell(reader, { level, done: 0, total: 1, final: true });
  const reading = await reader.read(text, true, reader.settings.signal);
  if (reading) tell(reader, { level, done: 1, total: 1, final: true });
  if (reading?.standIn) reader.log.warn("stand_in", "Picked sentences stand in for the final summary.");
  return reading;
}

/** The summaries of a text's chunks, in order. The first failure stops the calls that are under way. */
async function readChunks(text: string, reader: Reader, level: number): Promise<string[]> {
  const { settings } = reader;
  const stop = new AbortController();
  let [done, total] = [0, 0];

  async function split(whole: string): Promise<string[]> {
    const { size } = reader;
    const overlap = level === 1 ? Math.floor((settings.overlapTokens * size) / settings.chunkTokens) : 0;
    const parts: string[] = [];
    for (const { text: part } of splitText(whole, size, overlap, reader.count)) {
      if (part.trim() && parts.push(part) % 16 === 0) await sleep(0, settings.signal);
    }
    total += parts.length;
    return parts;
  }

  async function read(chunk: string, signal: AbortSignal): Promise<Reading[]> {
    const reading = await reader.read(chunk, false, signal);
    if (reading) {
      tell(reader, { level, done: ++done, total, final: false });
      return [reading];
    }
    total--;
    const readings: Reading[] = [];
    for (const part of await split(chunk)) readings.push(...(await read(part, signal)));
    return readings;
  }

  const queue = (await split(text)).entries();
  const results: Reading[][] = [];
  tell(reader, { level, done, total, final: false });
  const workers = Array.from({ length: settings.concurrency }, async () => {
    const signal = AbortSignal.any([stop.signal, settings.signal ?? []].flat());
    for (const [at, chunk] of queue) results[at] = await read(chunk, signal);
  });
  await Promise.all(workers).finally(() => stop.abort());

  const readings = results.flat();
  const missed = readings.flatMap(({ standIn }, at) => (standIn ? [at + 1] : []));
  if (missed.length > 0) {
    const which = `${missed.slice(0, 20).join(", ")}${missed.length > 20 ? ", …" : ""}`;
    const message = `Picked sentences stand in for ${missed.length} of ${total} chunks at level ${level}: ${which}.`;
    reader.log.warn("stand_in", message);
  }
  return readings.map(({ summary }) => summary);
}

/** A faulty listener must not cost a summary that has been paid for. */
function tell({ settings, log }: Reader, progress: Omit<TextProgress, "usage">): void {
  (async () => settings.onProgress?.({ ...progress, usage: { ...log.usage } }))().catch(() => {});
}
