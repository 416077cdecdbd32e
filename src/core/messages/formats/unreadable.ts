import { type Fields, fieldsOf, stringOf } from "../../base/fields.js";
import { blocksOf, objectsIn } from "./blocks.js";
import type { Entry, Part } from "./format.js";
import { mediaOf } from "./media.js";

const MEDIA = { image: "an image", audio: "a sound", file: "a file" };

function nameOfMedia(part: Part | undefined): string[] {
  if (part?.type !== "media" || part.contents !== undefined) return [];
  const kind = part.tokens ? "a PDF" : MEDIA[part.kind];
  return [part.text ? `${kind} (${JSON.stringify(part.text.slice(0, 200))})` : kind];
}

/** A block that is read as JSON, such as the result of a provider's own tool, may hold a file that is no part. */
function namesInBlock(block: Fields): string[] {
  const type = stringOf(block.type);
  if (type === "item_reference") return ["a reference to an item that the provider holds"];
  if (type.endsWith("_output") && block.file_id) return [MEDIA.file];
  if (type === "text-plain" && !block.text && !block.data) return [MEDIA.file];
  if (type === "reasoning" || (type === "compaction" && block.content)) return [];
  if (block.encrypted_content || block.encrypted_stdout) return ["encrypted content"];
  return [block, ...objectsIn(block.outputs)].map(mediaOf).flatMap(nameOfMedia);
}

/** Names what a message holds that cannot be shown to the summary model as text. */
export function unreadableIn(message: object, { parts }: Entry): string[] {
  const fields = fieldsOf(message);
  const names = [...parts.flatMap(nameOfMedia), ...blocksOf(fields).flatMap(namesInBlock)];
  // LangChain's, and then Ollama's.
  if (fields.artifact) names.push("a tool's artifact");
  if (fieldsOf(fields.additional_kwargs).audio) names.push(MEDIA.audio);
  if (Array.isArray(fields.images) && fields.images.length > 0) names.push(MEDIA.image);
  return [...new Set(names)];
}
