import { type Fields, fieldsOf, mapList, stringOf, withField } from "../../base/fields.js";
import { objectsIn, optionsOf } from "./blocks.js";

/**
 * Claude numbers the documents and search results of a request, and answers "Could not find search result for citation
 * index" for a web citation whose search is gone. Other providers' citations stand alone.
 */
function isByPlace(citation: unknown): boolean {
  const { type, document_index, search_result_index } = fieldsOf(citation);
  return type === "web_search_result_location" || typeof (document_index ?? search_result_index) === "number";
}

/** LangChain's standard blocks call them annotations. */
const citationKeys = ["citations", "annotations"];

function holdsCitations(holder: Fields): boolean {
  return citationKeys.some((key) => objectsIn(holder[key]).some(isByPlace));
}

export function cites(block: Fields): boolean {
  return block.type === "text" && [block, ...optionsOf(block)].some(holdsCitations);
}

/** Every document has a number, with citations enabled or not, so the loss of any one renumbers the later ones. */
export function isCitable(block: Fields): boolean {
  if (block.type === "document" || block.type === "search_result" || block.type === "text-plain") return true;
  if (block.type === "web_search_tool_result") return true;
  // The AI SDK hands on the results of Claude's own search and fetch as JSON.
  if (block.type === "json")
    return objectsIn(block.value).some(({ type }) => /^web_(search|fetch)_result$/.test(stringOf(type)));
  // Frameworks send these to Claude as documents.
  const mediaType = stringOf(block.mediaType ?? block.mimeType ?? block.mime_type);
  return /^(file|media)/.test(stringOf(block.type)) && /^(application\/pdf|text\b)/.test(mediaType);
}

function withoutCitations(holder: Fields): Fields {
  if (!holdsCitations(holder)) return holder;
  const copy = { ...holder };
  for (const key of citationKeys) {
    if (!Array.isArray(holder[key])) continue;
    const kept = holder[key].filter((citation) => !isByPlace(citation));
    if (kept.length > 0) copy[key] = kept;
    else delete copy[key];
  }
  return copy;
}

function dropFromBlock(block: Fields): Fields {
  if (!cites(block)) return block;
  if (!block.providerOptions) return withoutCitations(block);
  const providers = Object.entries(fieldsOf(block.providerOptions));
  const kept = providers.map(([provider, options]) => [provider, withoutCitations(fieldsOf(options))]);
  return { ...withoutCitations(block), providerOptions: Object.fromEntries(kept) };
}

export function dropCitations(message: Fields): Fields {
  if (!Array.isArray(message.content)) return message;
  return withField(message, "content", mapList(message.content, "content", dropFromBlock));
}
