import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import { blocksOf } from "./blocks.js";
import { type FileData, sizeOfFile } from "./file-size.js";
import type { FileSize, Part } from "./format.js";

const mediaType = /^(input_|reasoning-)?(image|audio|video|file|media|document)([-_](url|data|id|file|reference).*)?$/;

/** The object and key that hold the text of a file given as plain text, which costs what its text costs. */
export function inlineText(block: Fields): [field: string | undefined, key: string] | undefined {
  if (typeof block.text === "string") return [undefined, "text"];
  if (fieldsOf(block.source).type === "text") return ["source", "data"];
  return fieldsOf(block.data).type === "text" ? ["data", "text"] : undefined;
}

export function isMedia(block: Fields): boolean {
  const type = stringOf(block.type);
  if (!mediaType.test(type) && type !== "computer_screenshot" && type !== "container_upload") return false;
  return !inlineText(block) && fieldsOf(block.source).type !== "content";
}

export function mediaOf(block: Fields): Part | undefined {
  if (!isMedia(block)) return undefined;
  const type = stringOf(block.type);
  const hint = `${type} ${stringOf(block.mediaType ?? block.mimeType ?? block.mime_type)}`;
  const kind = /image|screenshot/.test(hint) ? "image" : hint.includes("audio") ? "audio" : "file";
  const name = block.filename ?? block.title ?? fieldsOf(block.file ?? block.metadata).filename;
  const address = addressOf(block);
  const part: Part = { type: "media", text: stringOf(name), kind, ...(address && { address }) };
  // An upload goes to the code sandbox, and not to the model.
  if (type === "container_upload") return part;
  if (kind === "image") {
    // Gateways take any file in an image's place.
    const url = stringOf(fieldsOf(block.image_url).url ?? block.image_url);
    return /^data:(application\/pdf|text\/)/.test(url) ? { ...part, ...sizeOfFile(url, "") } : part;
  }
  if (kind === "audio") return address ? { ...part, sizeUnknown: true } : part;
  return { ...part, ...sizeOfAttachment(block) };
}

const addressKey = /^(file_?id|(file_|image_)?ur[il]|fileUri)$/i;
const holderKey = /^(image(_url)?|file(_?id)?|source|data|video(_url)?|audio(_url)?)$/i;

/** The URL or file id of an attachment. Each format nests it in its own way, and may hold bytes in the same field. */
function addressOf(holder: Fields, depth = 0): string | undefined {
  for (const [key, field] of Object.entries(holder)) {
    const value = field instanceof URL ? field.href : field;
    const isId = addressKey.test(key) || (key === "id" && (depth > 0 || holder.source_type === "id"));
    if (!isId && !holderKey.test(key)) continue;
    if (typeof value === "string" && value.length <= 2000 && !value.startsWith("data:")) {
      if (isId || /^\w+:\/\//.test(value)) return value;
    }
    const inner = isFields(value) && depth < 2 && !ArrayBuffer.isView(value) && addressOf(value, depth + 1);
    if (inner) return inner;
  }
  return undefined;
}

const dataKeys = ["data", "file_data", "base64", "file", "source", "url", "file_url"];

/** The bytes of an attachment, if the message holds them. */
function dataOf(holder: Fields, depth = 0): FileData | undefined {
  for (const key of dataKeys) {
    const field = holder[key];
    const value = field instanceof URL ? field.href : field;
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value;
    // The AI SDK takes a URL or OpenAI's file id in the same field as base64.
    if (typeof value === "string" && !/^(\w+:\/\/|file[-_][\w-]{1,100}$)/.test(value)) {
      if (value.startsWith("data:") || !key.endsWith("url")) return value;
    }
    const inner = isFields(value) && depth < 2 ? dataOf(value, depth + 1) : undefined;
    if (inner !== undefined) return inner;
  }
  return undefined;
}

function sizeOfAttachment(block: Fields): FileSize {
  const holders = [block, fieldsOf(block.source), fieldsOf(block.file)];
  const types = holders.map((holder) => holder.mediaType ?? holder.media_type ?? holder.mimeType ?? holder.mime_type);
  return sizeOfFile(dataOf(block), stringOf(types.find(Boolean)));
}

/**
 * The size of the file in a block that reads as one part without its bytes, such as a PDF that a provider fetched, or
 * LangChain's `text-plain` with data.
 */
export function sizeOfFileIn(block: Fields): FileSize {
  const file = blocksOf(block).find((inner) => isMedia(inner) || (inner.type === "text-plain" && !inlineText(inner)));
  return file && !stringOf(file.type).includes("image") ? sizeOfAttachment(file) : {};
}
