import type { Pairing } from "./exchanges.js";
import type { Entry, Part } from "./formats/format.js";
import { LINE_END } from "./look-alike.js";
import { splitHostTags, withoutThinking } from "./user-words.js";

const SPEAKERS = { system: "System note", user: "User", assistant: "Assistant", tool: "User" };
const STATUSES = { failed: "FAILED", denied: "DENIED, so it was not run", running: "STILL RUNNING" };
/** In characters: how much of its arguments tells one call from another. */
const LONGEST_MARK = 200;

/** Only we start a line: each further line of a message is marked. So none can pass for a speaker, a day or a tag. */
export function asTranscriptText(text: string): string {
  const marked = text.replace(LINE_END, "\n> ").replace(/<(?=\s*\/?\s*(?:transcript|summary|notes|drop)\s*>)/gi, "‹");
  return marked.replace(/\p{Surrogate}/gu, "\ufffd");
}

interface TranscriptOptions {
  writeResult?: (text: string) => string;
  longestMark?: number;
}

/** A message as plain attributed lines. Media other than a text file becomes a placeholder, and reasoning is left out. */
export function transcribe(entry: Entry, pairing?: Pairing, options?: TranscriptOptions): string {
  return unmarkedLines(entry, pairing, options).map(asTranscriptText).join("\n");
}

/** One for each part, with its own line breaks as they came. */
export function unmarkedLines(
  { role, name, parts }: Entry,
  pairing?: Pairing,
  { writeResult = (text) => text, longestMark = LONGEST_MARK }: TranscriptOptions = {},
): string[] {
  const speaker = SPEAKERS[role] + (name ? ` (${name})` : "");
  const line = (part: Part): string => {
    switch (part.type) {
      case "call":
        return `Assistant called ${part.name}${markOf(part, pairing)}: ${part.text}${pairing?.unanswered.has(part) ? " (unanswered)" : ""}`;
      case "result": {
        const call = pairing?.calls.get(part);
        const status = part.status ? ` ${STATUSES[part.status]}` : "";
        const mark = call && pairing?.late.has(part) ? lateMarkOf(call, longestMark) : markOf(call, pairing);
        return `Tool result (${part.name ?? call?.name ?? "tool"})${mark}${status}: ${writeResult(part.text)}`;
      }
      case "media":
        return `${role === "tool" ? "Tool result" : speaker}: [${[part.kind, [part.text, part.address].filter(Boolean).join(" ")].filter(Boolean).join(": ")}]${part.contents ? `\n${part.contents}` : ""}`;
      default:
        return `${speaker}: ${part.text}`;
    }
  };
  return parts.flatMap((part) => {
    if (part.type !== "text" || role === "system") return part.type === "reasoning" ? [] : [line(part)];
    const { words, blocks } =
      role === "assistant" ? { words: withoutThinking(part.text), blocks: [] } : splitHostTags(part.text);
    return [
      ...blocks.map((block) => `Attached text, not the user's words: ${block}`),
      ...(words ? [`${speaker}: ${words}`] : []),
    ];
  });
}

function lateMarkOf({ text }: Part, longest: number): string {
  return ` [of the earlier call with ${text.slice(0, longest)}${text.length > longest ? "…" : ""}]`;
}

/** Where a tool is called more than once in an exchange, each call and its result bear a number. */
function markOf(call: Part | undefined, pairing: Pairing | undefined): string {
  const number = call && pairing?.numbers.get(call);
  return number ? ` [call ${number}]` : "";
}
