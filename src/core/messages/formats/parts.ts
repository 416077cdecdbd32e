// Each `visit` function shows `change` the parts that it finds and applies the answers, returning its argument itself
// when nothing changes. Reading is a visit that changes nothing, so reading and editing cannot disagree.
import {
  type Fields,
  fieldsOf,
  isFields,
  jsonText,
  kindOf,
  mapList,
  readableText,
  stringOf,
  withField,
} from "../../base/fields.js";
import type { FileSize, Part, PartEdit, ResultStatus } from "./format.js";
import { inlineText, isMedia, mediaOf, sizeOfFileIn } from "./media.js";
import { encryptedTokens, isCompaction, loadsTools } from "./standing.js";

export type Visit = (fields: Fields, change: PartEdit) => Fields | undefined;

/** Where a call or a result keeps its payload, and what it says of itself. */
interface Slot {
  key: string;
  id: unknown;
  name?: unknown;
  status?: ResultStatus | undefined;
  size?: FileSize;
}

const KIMI_SIGNATURE_LENGTHS = [4340, 12_946];
const textTypes = new Set<unknown>(["text", "input_text", "output_text"]);
const resultBlockType = /^(search_result|document|file|text-plain|custom)$/;

export function isText(block: unknown): block is Fields & { text: string } {
  return isFields(block) && textTypes.has(block.type) && typeof block.text === "string";
}

/** Shows parts without letting them change. */
export function readOnly(change: PartEdit): PartEdit {
  return (part) => void change(part);
}

/** Gemini signs text and calls, and each client keeps the signature in a place of its own. */
export function isSigned(block: Fields): boolean {
  const options = fieldsOf(block.extra_content ?? block.providerOptions ?? block.providerData);
  const google = fieldsOf(options.google ?? options.vertex ?? block.provider_specific_fields ?? block);
  return Boolean(google.thoughtSignature ?? google.thought_signature);
}

/**
 * Other makers sign thinking in Anthropic's format too, bind it to nothing, and refuse a call that comes back without it.
 * DeepSeek's signature is a UUID, MiniMax's is hexadecimal, and Kimi's has one of two lengths, as CLIProxyAPI's
 * validators record. Claude's is opaque and has changed, so it is whatever is none of these.
 */
export function isClaudeSignature(signature: unknown): boolean {
  const text = stringOf(signature);
  return text !== "" && !/^[\da-f-]{24,}$/i.test(text) && !KIMI_SIGNATURE_LENGTHS.includes(text.length);
}

/** Whether AI SDK provider options hold Claude's signature, directly or through Bedrock. */
export function hasClaudeSignature(options: unknown): boolean {
  const { anthropic, bedrock, amazonBedrock } = fieldsOf(options);
  const { signature, redactedData } = fieldsOf(anthropic ?? bedrock ?? amazonBedrock);
  return isClaudeSignature(signature) || Boolean(redactedData);
}

export function visitText(holder: Fields, key: string, change: PartEdit): Fields {
  const text = holder[key];
  if (typeof text !== "string") throw new Error(`the ${key} of a part must be a string, not ${kindOf(text)}`);
  return text ? withField(holder, key, change({ type: "text", text }) ?? text) : holder;
}

export function visitOther(block: Fields, change: PartEdit): Fields {
  const tokens = encryptedTokens(block);
  change({ type: "other", text: readableText(block), ...(tokens > 0 ? { tokens } : sizeOfFileIn(block)) });
  return block;
}

export function visitReasoning(block: Fields, text: unknown, bound: boolean, change: PartEdit): Fields | undefined {
  const part: Part = { type: "reasoning", text: stringOf(text) };
  if (bound) part.bound = true;
  return change(part) === null && bound ? undefined : block;
}

/** Arguments keep their form: text stays text, and an object is replaced only by a JSON object. */
export function visitCall(holder: Fields, { key, id, name }: Slot, change: PartEdit): Fields {
  if (typeof name !== "string" || !name) throw new Error("one of its tool calls has no name");
  const part: Part = { type: "call", text: jsonText(holder[key]), name };
  if (typeof id === "string" && id) part.id = id;
  const text = change(part);
  return typeof text === "string" && text !== part.text ? withArguments(holder, key, text) : holder;
}

export function withArguments(holder: Fields, key: string, text: string): Fields {
  if (typeof holder[key] === "string") return withField(holder, key, text);
  try {
    const parsed: unknown = JSON.parse(text);
    return isFields(parsed) ? withField(holder, key, parsed) : holder;
  } catch {
    return holder;
  }
}

/** Shows a result, and returns its new text if it is to change. */
export function offerResult(
  text: string,
  { id, name, status, size }: Omit<Slot, "key">,
  change: PartEdit,
): string | undefined {
  const part: Part = { type: "result", text, ...size };
  if (typeof name === "string" && name) part.name = name;
  if (typeof id === "string" && id) part.id = id;
  if (status) part.status = status;
  const next = change(part) ?? text;
  return next === text ? undefined : next;
}

/** A result that is a string, a list of content blocks or any JSON. New text takes the place of all its old text. */
export function visitResult(holder: Fields, slot: Slot, edit: PartEdit, textType = "text"): Fields {
  const value = holder[slot.key];
  const change = loadsTools({ content: value }) ? readOnly(edit) : edit;
  if (!isBlockList(value)) {
    const text = offerResult(jsonText(value ?? ""), slot, change);
    return text === undefined ? holder : withField(holder, slot.key, text);
  }
  const written = value.filter((block) => !isMedia(block));
  const text = offerResult(written.map(textOf).join("\n"), slot, change);
  let blocks = value;
  if (text !== undefined) {
    const merged: Fields = Object.assign({ type: textType }, ...written.filter(isText), { text });
    blocks = value.filter(isMedia).toSpliced(Math.max(0, value.indexOf(written[0] ?? merged)), 0, merged);
  }
  const visited = mapList(blocks, slot.key, (block) => visitMedia(block, change, textType) ?? block);
  return withField(holder, slot.key, visited);
}

/** Tells content blocks from a tool's own rows, which may have a `type` too. */
function isBlockList(value: unknown): value is Fields[] {
  if (!Array.isArray(value) || !value.every((block) => isFields(block) && typeof block.type === "string")) return false;
  return value.some((block) => isText(block) || isMedia(block) || resultBlockType.test(block.type));
}

function textOf(block: Fields): string {
  const [field, key] = inlineText(block) ?? [];
  return field && key ? stringOf(fieldsOf(block[field])[key]) : readableText(block);
}

/** Returns `undefined` when the block is not media. */
function visitMedia(block: Fields, change: PartEdit, textType: string): Fields | undefined {
  const part = mediaOf(block);
  if (!part) return undefined;
  const text = change(part);
  if (typeof text !== "string") return block;
  const replacement: Fields = { type: textType, text };
  for (const key of ["cache_control", "providerOptions"]) if (block[key]) replacement[key] = block[key];
  return replacement;
}

/** The blocks that formats share or borrow from each other: text, media, Claude's thinking and the unknown. */
export function visitBlock(block: Fields, change: PartEdit, textType = "text"): Fields | undefined {
  const { type } = block;
  if (textTypes.has(type))
    return visitText(block, "text", isSigned(block) || isCompaction(block) ? readOnly(change) : change);
  if (type === "refusal") return visitText(block, "refusal", change);
  if (type === "thinking") return visitReasoning(block, block.thinking, isClaudeSignature(block.signature), change);
  if (type === "redacted_thinking") return visitReasoning(block, "", true, change);
  const media = visitMedia(block, isSigned(block) ? readOnly(change) : change, textType);
  if (media) return media;
  const inline = (type === "document" || type === "file" || type === "text-plain") && inlineText(block);
  if (!inline) return visitOther(block, change);
  const [field, key] = inline;
  return field
    ? withField(block, field, visitText(fieldsOf(block[field]), key, change))
    : visitText(block, key, change);
}

/** A system message may only set the effort or add tools, and an assistant's may be empty. */
function needsNoContent({ role, content, output_config, tools }: Fields): boolean {
  if (role === "assistant") return content === null;
  return (role === "system" || role === "developer") && (content ?? null) === null && Boolean(output_config ?? tools);
}

/** Visits `content`, a string or a list of blocks. */
export function visitContent(message: Fields, change: PartEdit, visit: Visit = visitBlock): Fields {
  const { content } = message;
  if (typeof content === "string") return visitText(message, "content", change);
  if (needsNoContent(message)) return message;
  if (!Array.isArray(content))
    throw new Error(`its content must be a string or a list of parts, not ${kindOf(content)}`);
  return withField(
    message,
    "content",
    mapList(content, "content", (block) => visit(block, change)),
  );
}
