// Amazon Bedrock's Converse API, and the Strands Agents SDKs, whose messages are Converse's with a few more blocks.
import { type Fields, fieldsOf, jsonText, mapList, readableText, stringOf, withField } from "../../base/fields.js";
import { headOf } from "./define.js";
import type { Entry, Format, PartEdit } from "./format.js";
import { defineKeyedFormat, kindOfBlock, listOf, mediaPart, objectAt } from "./keyed.js";
import { offerResult, readOnly, visitCall, visitReasoning, visitText } from "./parts.js";

const MEDIA = ["image", "document", "video", "audio"];
const RESULT_BLOCKS = ["text", "json", "searchResult", ...MEDIA];
const CONVERSE_BLOCKS = [
  ...["text", "toolUse", "toolResult", "reasoningContent", "cachePoint", "guardContent", "citationsContent"],
  ...["searchResult", "toolAddition", "toolRemoval", ...MEDIA],
];
/** The first two are Strands' in TypeScript, and the others in Python. */
const STRANDS_BLOCKS = ["reasoning", "citations", "injected", "summary"];
export const BEDROCK_BLOCKS: readonly string[] = [...CONVERSE_BLOCKS, ...STRANDS_BLOCKS];

function visitTexts(holder: Fields, change: PartEdit): Fields {
  const visited = mapList(holder.content, "content", (block) => visitText(block, "text", change));
  return withField(holder, "content", visited);
}

/** A document that is given as text costs what its text costs. Returns `undefined` for any other. */
function visitTextDocument(document: Fields, change: PartEdit): Fields | undefined {
  const source = fieldsOf(document.source);
  if (typeof source.text === "string") return withField(document, "source", visitText(source, "text", change));
  return source.content ? withField(document, "source", visitTexts(source, change)) : undefined;
}

function visitMedia(block: Fields, kind: string, change: PartEdit): Fields {
  const media = objectAt(block, kind);
  const source = fieldsOf(media.source);
  const format = stringOf(media.format);
  const family = kind !== "document" ? kind : /^(txt|md|csv|html)$/.test(format) ? "text" : "application";
  const address = fieldsOf(source.s3Location ?? source.location).uri ?? source.url;
  // Strands' Python sessions save bytes as an object that holds their base64.
  const data = fieldsOf(source.bytes).data ?? source.bytes;
  const text = change(mediaPart({ mediaType: `${family}/${format}`, name: media.name, address, data }));
  return typeof text === "string" ? { text } : block;
}

/** What a block of a result says, or `undefined` when it is media. */
function resultText(block: Fields): string | undefined {
  const kind = block.json === null ? "json" : kindOfBlock(block, RESULT_BLOCKS, "block of a Bedrock toolResult");
  if (kind === "text" || kind === "json") return jsonText(block[kind]);
  const texts: string[] = [];
  const collect: PartEdit = ({ text }) => void texts.push(text);
  if (kind === "searchResult") visitBlock(block, collect);
  else if (kind !== "document" || !visitTextDocument(objectAt(block, kind), collect)) return undefined;
  return texts.join("\n");
}

/** New text takes the place of all the result's old text, and its media stay. */
function visitResult(result: Fields, change: PartEdit): Fields {
  const written = new Map<Fields, string>();
  mapList(result.content, "toolResult's content", (block) => {
    const text = resultText(block);
    if (text !== undefined) written.set(block, text);
    return block;
  });
  let blocks = result.content;
  const whole = listOf(blocks).flatMap((block) => written.get(block) ?? []);
  const status = result.status === "error" ? "failed" : undefined;
  const text = offerResult(whole.join("\n"), { id: result.toolUseId, status }, change);
  if (text !== undefined) blocks = [{ text }, ...listOf(blocks).filter((block) => !written.has(block))];
  const visited = mapList(blocks, "content", (block) => {
    const kind = written.has(block) ? undefined : MEDIA.find((key) => block[key]);
    return kind ? visitMedia(block, kind, change) : block;
  });
  return withField(result, "content", visited);
}

function visitBlock(block: Fields, change: PartEdit, role?: unknown): Fields | undefined {
  const kind = kindOfBlock(block, BEDROCK_BLOCKS, "Bedrock content block");
  if (kind === "text") return visitText(block, "text", change);
  const value = objectAt(block, kind);
  const put = (visited: Fields): Fields => withField(block, kind, visited);
  switch (kind) {
    case "toolUse": {
      // Strands keeps Gemini's signature of a call in `reasoningSignature`.
      const fixed = value.type === "server_tool_use" || value.reasoningSignature;
      return put(
        visitCall(value, { key: "input", id: value.toolUseId, name: value.name }, fixed ? readOnly(change) : change),
      );
    }
    case "toolResult":
      return put(visitResult(value, role === "assistant" ? readOnly(change) : change));
    case "reasoningContent":
    case "reasoning": {
      const { text, signature } = fieldsOf(value.reasoningText ?? value);
      return visitReasoning(block, text, Boolean(signature ?? value.redactedContent), change);
    }
    case "cachePoint":
      return block;
    case "guardContent": {
      if (!value.image) return put(withField(value, "text", visitText(objectAt(value, "text"), "text", change)));
      const image = visitMedia(value, "image", change);
      return image === value ? block : image;
    }
    case "citationsContent":
    case "citations":
      return put(visitTexts(value, change));
    case "searchResult":
      change({ type: "other", text: `${stringOf(value.title)} ${stringOf(value.source)}` });
      return put(visitTexts(value, change));
    case "toolAddition":
    case "toolRemoval":
      change({ type: "other", text: readableText(block) });
      return block;
    case "injected":
    case "summary":
      change({ type: "other", text: readableText(value) });
      return block;
    default: {
      const document = kind === "document" && visitTextDocument(value, change);
      return document ? put(document) : visitMedia(block, kind, change);
    }
  }
}

function citedIn(block: Fields): Fields {
  return fieldsOf(block.citationsContent ?? block.citations);
}

/** A web citation names its source by address. Every other kind counts the documents or search results of the request. */
function citesByPlace(block: Fields): boolean {
  return listOf(citedIn(block).citations).some((citation) => {
    const location = fieldsOf(citation.location);
    return !location.web && location.type !== "web";
  });
}

function isCitable(block: Fields): boolean {
  return Boolean(block.document ?? block.searchResult) || listOf(fieldsOf(block.toolResult).content).some(isCitable);
}

function head(message: Fields): Entry {
  const entry = headOf(message);
  const blocks = listOf(message.content);
  const mark = blocks.findLast((block) => block.cachePoint);
  if (mark) entry.cacheMark = { ...fieldsOf(mark.cachePoint) };
  if (blocks.some(citesByPlace)) entry.cites = true;
  if (blocks.some(isCitable)) entry.citable = true;
  if (blocks.some((block) => block.toolAddition ?? block.toolRemoval)) entry.standing = "tools";
  // Only a summary that a provider has signed is its own compaction, which nobody else can write again.
  if (blocks.some((block) => fieldsOf(block.summary).signature)) entry.standing = "compaction";
  return entry;
}

export const bedrock: Format = {
  ...defineKeyedFormat("content", {
    name: "bedrock",
    head,
    visit(message, change) {
      const visited = mapList(message.content, "content", (block) => visitBlock(block, change, message.role));
      return withField(message, "content", visited);
    },
    create: (role, text) => ({ role, content: [{ text }] }),
  }),
  markCache(message, text, mark) {
    const blocks = listOf(fieldsOf(message).content);
    if (blocks[0]?.text !== text || blocks[1]?.cachePoint) return message;
    return { ...message, content: blocks.toSpliced(1, 0, { cachePoint: mark }) };
  },
  markEnd(message, mark) {
    const blocks = listOf(fieldsOf(message).content);
    return blocks.at(-1)?.text ? { ...message, content: [...blocks, { cachePoint: mark }] } : message;
  },
  unmark: (message) => ({
    ...message,
    content: listOf(fieldsOf(message).content).filter((block) => !block.cachePoint),
  }),
  dropCitations(message) {
    const blocks = listOf(fieldsOf(message).content);
    if (!blocks.some(citesByPlace)) return message;
    const textOf = (block: Fields): Fields[] => {
      const text = listOf(citedIn(block).content).reduce((whole, piece) => whole + stringOf(piece.text), "");
      return text ? [{ text }] : [];
    };
    return { ...message, content: blocks.flatMap((block) => (citesByPlace(block) ? textOf(block) : [block])) };
  },
};
