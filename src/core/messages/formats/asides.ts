// What a message says beside its parts. Formats carry each other's blocks, so it is found in the same way for all.
// Only the fields that providers define are read: a host's own metadata is not for any model.
import { type Fields, fieldsOf, readableText, stringOf } from "../../base/fields.js";
import { blocksOf, objectsIn, optionsOf } from "./blocks.js";
import type { Part } from "./format.js";
import { inlineText, isMedia } from "./media.js";

const BLOCK_KEYS = ["title", "filename", "context", "transcript", "url", "source", "citations", "annotations"];
const MESSAGE_KEYS = ["citations", "annotations"];
/** What LangChain keeps of a provider's reply in `additional_kwargs`. */
const LANGCHAIN_KEYS = [...MESSAGE_KEYS, "refusal", "function_call", "tool_outputs"];
/** What a Responses call has beside its arguments and its result. */
const ITEM_KEYS = ["revised_prompt", "pending_safety_checks", "acknowledged_safety_checks"];
/** The keys of a citation that say nothing to a reader. */
const placeKey = /^(type|start|end)$|index$|^encrypted/i;

function citationText(citation: unknown): string {
  if (typeof citation === "string") return citation;
  return JSON.stringify(citation, (key, value) => (value === null || placeKey.test(key) ? undefined : value));
}

function linesOf(holder: Fields, keys: string[]): string[] {
  return keys.flatMap((key) => {
    const value = holder[key];
    if (MESSAGE_KEYS.includes(key)) {
      return Array.isArray(value) ? value.filter(Boolean).map((one) => `citation: ${citationText(one)}`) : [];
    }
    // A `source` that is an object, or a data URL, is the file itself.
    const isSaid = BLOCK_KEYS.includes(key) ? /^(?!data:\S*,)./s.test(stringOf(value)) : Boolean(value);
    const text = isSaid ? readableText(value) : "";
    return text && text !== "[]" ? [`${key}: ${text}`] : [];
  });
}

/** Any other block is read as its JSON, which has all of its fields. */
function ofTypedBlock(block: Fields): string[] {
  if (!block.type || !(inlineText(block) || isMedia(block) || block.type === "document")) return [];
  const holders = [block, ...objectsIn([block.providerData, block.metadata, block.extras]), ...optionsOf(block)];
  // The `url` or `source` of a file is its address or its bytes.
  const keys = isMedia(block) ? BLOCK_KEYS.filter((key) => key !== "url" && key !== "source") : BLOCK_KEYS;
  return holders.flatMap((holder) => linesOf(holder, keys));
}

function ofBedrockBlock(block: Fields): string[] {
  if (block.type) return [];
  const { name: title, context } = fieldsOf(block.document);
  return [
    ...linesOf({ title, context }, BLOCK_KEYS),
    ...linesOf(fieldsOf(block.citationsContent ?? block.citations), MESSAGE_KEYS),
    ...objectsIn(fieldsOf(block.toolResult).content).flatMap(ofBedrockBlock),
  ];
}

function ofGeminiPart(part: Fields): string[] {
  return linesOf({ transcript: fieldsOf(part.audioTranscription ?? part.audio_transcription).text }, BLOCK_KEYS);
}

export function asidesOf(message: Fields, parts: Part[]): string[] {
  const extra = fieldsOf(message.additional_kwargs);
  const items = message.role ? [] : [message, fieldsOf(message.providerData)];
  const asides = [
    ...blocksOf(message).slice(1).flatMap(ofTypedBlock),
    ...objectsIn(message.content).flatMap(ofBedrockBlock),
    ...objectsIn(message.parts).flatMap(ofGeminiPart),
    ...linesOf(message, MESSAGE_KEYS),
    ...linesOf(extra, LANGCHAIN_KEYS),
    ...linesOf(fieldsOf(extra.audio), ["transcript"]),
    ...items.flatMap((item) => linesOf(item, message.output ? [...ITEM_KEYS, "error"] : ITEM_KEYS)),
  ];
  if (asides.length === 0) return asides;
  // A file's name, or a transcript on its own, is a part already.
  const shown = new Set(parts.map(({ text }) => text));
  return [...new Set(asides)].filter((aside) => !shown.has(aside.slice(aside.indexOf(": ") + 2)));
}
