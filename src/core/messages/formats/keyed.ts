// Bedrock and Gemini give a block no `type`: the one key that it has, such as `text` or `toolUse`, says what it is.
import { type Fields, fieldsOf, isFields, kindOf, stringOf } from "../../base/fields.js";
import { type Definition, defineFormat, strip } from "./define.js";
import { sizeOfFile } from "./file-size.js";
import type { Format, Part } from "./format.js";

/** Python's SDKs write every key that they know, and `null` for those that are not set. */
export function keysOf(block: Fields): string[] {
  return Object.keys(block).filter((key) => block[key] !== undefined && block[key] !== null);
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function objectAt(block: Fields, key: string): Fields {
  const value = block[key];
  if (!isFields(value)) throw new Error(`its ${key} must be an object, not ${kindOf(value)}`);
  return value;
}

export function quoteKeys(keys: string[]): string {
  const quoted = keys.slice(0, 4).map((key) => JSON.stringify(key.slice(0, 40)));
  return quoted.length === 0 ? "no keys" : `the ${quoted.length === 1 ? "key" : "keys"} ${quoted.join(", ")}`;
}

/** The one key among `known` that says what a block is. A guess could part a call from its result, so none is made. */
export function kindOfBlock(block: Fields, known: readonly string[], label: string): string {
  const keys = keysOf(block);
  const found = keys.filter((key) => known.includes(key));
  if (found.length > 1) throw new Error(`a ${label} has ${quoteKeys(found)}: give each a block of its own`);
  if (found[0]) return found[0];
  throw new Error(
    `a ${label} with ${quoteKeys(keys)} is not understood: remove it, or write it as one of ${known.join(", ")}`,
  );
}

interface Attachment {
  mediaType: string;
  name: unknown;
  address: unknown;
  /** Bytes or base64, where the message holds the file itself. */
  data: unknown;
}

export function mediaPart({ mediaType, name, address, data }: Attachment): Part {
  const [family] = mediaType.split("/");
  const kind = family === "image" || family === "audio" ? family : "file";
  const isAddress = typeof address === "string" && /^(?!data:)./.test(address);
  const part: Part = { type: "media", text: stringOf(name), kind, ...(isAddress && { address }) };
  const bytes = typeof data === "string" || ArrayBuffer.isView(data) ? data : undefined;
  return kind === "audio" && bytes ? part : { ...part, ...sizeOfFile(bytes, mediaType) };
}

/** A format whose messages hold a list of such blocks under `list`. */
export function defineKeyedFormat(list: "content" | "parts", definition: Definition): Format {
  return {
    ...defineFormat(definition),
    addText(message, text, side) {
      const blocks = listOf(fieldsOf(message)[list]);
      return { ...message, [list]: side === "start" ? [{ text }, ...blocks] : [...blocks, { text }] };
    },
    removeText(message, text, side) {
      const blocks = listOf(fieldsOf(message)[list]);
      const index = side === "start" ? 0 : blocks.findLastIndex((block) => !block.cachePoint);
      const block = blocks[index];
      const rest = typeof block?.text === "string" ? strip(block.text, text, side) : undefined;
      if (rest === undefined) return message;
      // A cache point is a block of its own, and leaves with the text that opens a message.
      const length = index === 0 && blocks[1]?.cachePoint ? 2 : 1;
      const kept = rest === "" ? blocks.toSpliced(index, length) : blocks.with(index, { ...block, text: rest });
      return kept.length === 0 ? undefined : { ...message, [list]: kept };
    },
  };
}
