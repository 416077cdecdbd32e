import { SummarizerError } from "../base/errors.js";
import { Log } from "../base/events.js";
import { giveWay, runGently, runNow } from "../base/steps.js";
import { scanAhead } from "../facts/scan.js";
import { type Counter, largeTextsOf } from "../messages/counter.js";
import type { Pairing } from "../messages/exchanges.js";
import type { Part } from "../messages/formats/format.js";
import { type Item, MAX_MESSAGE_CHARACTERS } from "../messages/item.js";
import { asTranscriptText, transcribe, unmarkedLines } from "../messages/transcript.js";
import { asTables, leavesNothingOut, shorteningResult } from "../shorten/result.js";
import { shorteningText } from "../shorten/text.js";
import type { Settings } from "../state/settings.js";

/** The most of one message that goes to the summary model. Past it, the start, the end and the exact values go. */
export const MAX_READ_TOKENS = 200_000;
/** From this size on, the model reads a JSON result as tables, which say the same in about half the tokens. */
const TABLES_FROM_TOKENS = 4000;
/** What a result leaves of the most, for the words before it. */
const RESULT_SHARE = 0.99;

export interface Context {
  settings: Settings;
  counter: Counter;
  log: Log;
}

export interface Counted {
  text: string;
  tokens: number;
}

export async function redacted(text: string, { redact }: Settings): Promise<string> {
  if (!redact || !text) return text;
  const clean = await redact(text);
  if (typeof clean === "string") return clean;
  throw new SummarizerError("invalid_setting", "redact must return the text to send.", { setting: "redact" });
}

/** A file's whole text. Of one that is far past the reading limit, the middle is not even searched for exact values. */
function wholeText(contents: string, rest = ""): string {
  return rest.length > MAX_MESSAGE_CHARACTERS
    ? `${contents}\n…\n${rest.slice(-MAX_MESSAGE_CHARACTERS)}`
    : contents + rest;
}

/** The message with all of its text in its parts: its asides, and the whole of each file. */
function withAllText(item: Item, counter: Counter): Item {
  const { role, parts, asides = [] } = item.entry;
  // In a tool's message, any other kind of part would read as the user's words.
  const added = (text: string): Part => ({ type: role === "tool" ? "result" : "other", text });
  const spelledOut = parts.flatMap((part): Part[] => {
    if (!("contents" in part) || !part.contents) return [part];
    const contents = wholeText(part.contents, part.rest);
    if (part.type === "media") return [part.rest ? { ...part, contents } : part];
    return [part, added(`[file]\n${contents}`)];
  });
  const all = [...spelledOut, ...asides.map((aside) => added(`[${aside}]`))];
  if (all.every((part, at) => part === parts[at])) return item;
  return { ...item, entry: { ...item.entry, parts: all }, tokens: item.tokens + counter.text(asides.join("\n")) };
}

/** Whether the summary model gets only a part of this message. The `redact` hook is not called again to find out. */
export async function isPastReadingLimit(item: Item, { settings, counter }: Omit<Context, "log">): Promise<boolean> {
  const log = new Log();
  const redact = settings.redact && ((text: string): string => text);
  await writeMessage(item, undefined, { settings: { ...settings, redact }, counter, log });
  return log.warnings.length > 0;
}

/** One message as the summary model reads it. Only a large one, or a `redact` hook, has to be waited for. */
export function writeMessage(given: Item, pairing: Pairing | undefined, context: Context): Counted | Promise<Counted> {
  const item = withAllText(given, context.counter);
  const { entry, tokens } = item;
  if (context.settings.redact || largeTextsOf(entry).length > 0 || tokens > MAX_READ_TOKENS) {
    return writeGently(item, pairing, context);
  }
  const text = transcribe(entry, pairing, tokens >= TABLES_FROM_TOKENS ? { writeResult: asTables } : {});
  const isPlain = entry.parts.length === 1 && entry.parts[0]?.type === "text" && !text.includes("\n");
  return { text, tokens: isPlain ? tokens : context.counter.text(text) + 1 };
}

async function writeGently(item: Item, pairing: Pairing | undefined, context: Context): Promise<Counted> {
  const { settings, counter, log } = context;
  const warn = (): void =>
    log.warn("transcript_shortened", `The summary model read ${MAX_READ_TOKENS} of a message's ${item.tokens} tokens.`);
  const writeResult = (result: string): string => {
    if (counter.text(result) <= MAX_READ_TOKENS) return asTables(result);
    const short = runNow(shorteningResult(result, MAX_READ_TOKENS * RESULT_SHARE, counter));
    if (!leavesNothingOut(short)) warn();
    return short;
  };
  for (const { type, text } of item.entry.parts) {
    if (type !== "result" || settings.redact || counter.text(text) <= MAX_READ_TOKENS) continue;
    await scanAhead(text, [], counter.memo);
    await runGently(shorteningResult(text, MAX_READ_TOKENS * RESULT_SHARE, counter));
  }
  if (largeTextsOf(item.entry).length > 0) await giveWay();
  // A `redact` hook may find what to hide by its JSON key, so it gets results and arguments as they came.
  const options = settings.redact ? { longestMark: Number.POSITIVE_INFINITY } : { writeResult };
  const lines: string[] = [];
  for (const line of unmarkedLines(item.entry, pairing, options)) lines.push(await redacted(line, settings));
  const text = lines.map(asTranscriptText).join("\n");
  await counter.countAhead([text]);
  const tokens = counter.text(text) + 1;
  if (tokens <= MAX_READ_TOKENS) return { text, tokens };
  warn();
  await scanAhead(text, [], counter.memo);
  return { text: await runGently(shorteningText(text, MAX_READ_TOKENS, counter)), tokens: MAX_READ_TOKENS };
}
