import { type Fields, fieldsOf, isFields, stringOf } from "../../base/fields.js";
import { aiSdk } from "./ai-sdk.js";
import { anthropic } from "./anthropic.js";
import { BEDROCK_BLOCKS, bedrock } from "./bedrock.js";
import type { Format } from "./format.js";
import { gemini } from "./gemini.js";
import { keysOf, listOf, quoteKeys } from "./keyed.js";
import { langchain } from "./langchain.js";
import { openaiChat } from "./openai-chat.js";
import { openaiResponses } from "./openai-responses.js";
import { strandsFormatOf } from "./strands.js";

/** Reads and edits the messages that are common to several formats. */
export const defaultFormat: Format = openaiChat;

const langchainTypes = new Set<unknown>(["human", "ai", "system", "tool", "constructor"]);

function formatOfBlock(block: Fields): Format | undefined {
  const type = stringOf(block.type);
  if (type === "text") return undefined;
  if (type === "image") return block.source ? anthropic : aiSdk;
  if (type === "file") return block.file ? openaiChat : aiSdk;
  if (type === "image_url" || type === "input_audio") return openaiChat;
  if (/^(input_|output_text$|audio$)/.test(type)) return openaiResponses;
  if (/^(tool-|reasoning(-file)?$|custom$)/.test(type)) return aiSdk;
  return /(tool_use|tool_result|thinking|^document|^search_result|^container_upload)$/.test(type)
    ? anthropic
    : undefined;
}

/** The AI SDK's UI messages have parts too, each with a `type`, and an id. */
function isGemini({ role, content, parts, id }: Fields): boolean {
  if (parts === undefined || parts === null || content) return false;
  if (role === "model" || !Array.isArray(parts)) return true;
  return parts.length === 0 ? id === undefined : !parts.some((part) => fieldsOf(part).type);
}

function isUiToolPart({ type }: Fields): boolean {
  return /^(tool-|dynamic-tool$)/.test(stringOf(type));
}

/** Bedrock's blocks have no `type`. Such a block in any other format could be a call or a result, and go unseen. */
function isBedrock(content: unknown[]): boolean {
  const blocks = content.filter(isFields);
  const untyped = blocks.filter((block) => !block.type);
  if (untyped.length === blocks.length && blocks.some((block) => BEDROCK_BLOCKS.some((key) => key in block)))
    return true;
  // LangChain's Bedrock client takes cache points among typed blocks.
  const stray = untyped.find((block) => !block.cachePoint);
  if (!stray) return false;
  throw new Error(
    `its content[${content.indexOf(stray)}] has ${quoteKeys(keysOf(stray))} and no type: give it a type, ` +
      "or write the whole message as Bedrock Converse blocks or as Gemini parts",
  );
}

/**
 * The format that a message unmistakably belongs to, or `undefined` when it is common to several. Throws an Error whose
 * message is the reason when it belongs to none.
 */
export function formatOf(message: object): Format | undefined {
  const fields = fieldsOf(message);
  const { role, type, content } = fields;
  if (typeof fields._getType === "function") return langchain;
  const strands = strandsFormatOf(fields);
  if (strands) return strands;
  if (isGemini(fields)) return gemini;
  if (role === undefined) {
    if (langchainTypes.has(type)) return langchain;
    // An item reference may be an id and nothing else.
    const reference =
      typeof fields.id === "string" && Object.keys(fields).every((key) => key === "id" || key === "type");
    return typeof type === "string" || reference ? openaiResponses : undefined;
  }
  if (listOf(fields.toolInvocations).length > 0 || (content && listOf(fields.parts).some(isUiToolPart))) {
    throw new Error("it is an AI SDK UI message, whose calls would go unread: convert it with convertToModelMessages");
  }
  if (role === "function" || fields.tool_calls || fields.tool_call_id || fields.function_call) return openaiChat;
  if (listOf(fields.toolCalls).some((call) => call.function)) {
    throw new Error("its calls are under toolCalls, where they would go unread: put them under tool_calls");
  }
  if (fields.reasoning_content || fields.reasoning_details || fields.thinking_blocks) return openaiChat;
  if (fields.refusal || fields.audio || (role === "tool" && !Array.isArray(content))) return openaiChat;
  // A tool's content may be its own rows, which have no type either.
  if (role !== "tool" && Array.isArray(content) && isBedrock(content)) return bedrock;
  // Anthropic's reply, stored whole, is a "message" too.
  if (type === "message") return "stop_reason" in fields ? anthropic : openaiResponses;
  if (type === "additional_tools") return openaiResponses;
  if (Array.isArray(content)) {
    for (const block of content) {
      const format = formatOfBlock(fieldsOf(block));
      if (format) return format;
    }
  }
  return fields.providerOptions ? aiSdk : undefined;
}
