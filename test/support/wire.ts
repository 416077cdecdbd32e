// A second reading of the formats, from the providers' side. It imports nothing from src/, so that a
// misreading there cannot hide itself.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export const FORMATS = [
  "openai-chat",
  "openai-responses",
  "anthropic",
  "ai-sdk",
  "langchain",
  "bedrock",
  "gemini",
] as const;
export type FormatName = (typeof FORMATS)[number];

export type Block =
  | { type: "text"; text: string }
  | { type: "call"; id: string; name: string; text: string }
  | { type: "result"; id: string; text: string }
  | { type: "thinking"; text: string; signature: string }
  | { type: "approval-request" | "approval-response" | "reasoning"; id: string }
  | { type: "other" };

export interface Wire {
  role: "system" | "user" | "assistant" | "tool";
  blocks: Block[];
}

const json = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const flatten = (content) => (typeof content === "string" ? content : content.map((part) => part.text ?? "").join(""));

function readPart(part): Block {
  switch (part.type) {
    case "text":
    case "input_text":
    case "output_text":
      return { type: "text", text: part.text };
    case "tool_use":
      return { type: "call", id: part.id, name: part.name, text: json(part.input) };
    case "tool-call":
      return { type: "call", id: part.toolCallId, name: part.toolName, text: json(part.input) };
    case "tool_result":
      return { type: "result", id: part.tool_use_id, text: flatten(part.content) };
    case "tool-result": {
      const { type, value = "" } = part.output;
      return { type: "result", id: part.toolCallId, text: type === "content" ? flatten(value) : json(value) };
    }
    case "thinking":
      return { type: "thinking", text: part.thinking, signature: part.signature };
    case "redacted_thinking":
      return { type: "thinking", text: "", signature: part.data };
    case "reasoning": {
      const signature = part.providerOptions?.anthropic?.signature;
      return signature ? { type: "thinking", text: part.text, signature } : { type: "other" };
    }
    case "tool-approval-request":
      return { type: "approval-request", id: part.approvalId };
    case "tool-approval-response":
      return { type: "approval-response", id: part.approvalId };
    default:
      return { type: "other" };
  }
}

function readContent(content): Block[] {
  if (Array.isArray(content)) return content.map(readPart);
  return content ? [{ type: "text", text: content }] : [];
}

const plain = ({ role, content }): Wire => ({
  role: role === "developer" ? "system" : role,
  blocks: readContent(content),
});
const result = (id, content): Wire => ({ role: "tool", blocks: [{ type: "result", id, text: flatten(content) }] });

function readConverseBlock({ text, toolUse, toolResult, reasoningContent, cachePoint }): Block[] {
  if (text !== undefined) return [{ type: "text", text }];
  if (toolUse) return [{ type: "call", id: toolUse.toolUseId, name: toolUse.name, text: json(toolUse.input) }];
  if (toolResult) return [{ type: "result", id: toolResult.toolUseId, text: flatten(toolResult.content) }];
  if (reasoningContent) return [{ type: "thinking", ...reasoningContent.reasoningText }];
  return cachePoint ? [] : [{ type: "other" }];
}

/** Where Gemini gives no ids, a response goes with a call of its name. */
function readGeminiPart({ text, thought, functionCall: call, functionResponse: answer }): Block {
  if (call) return { type: "call", id: call.id ?? call.name, name: call.name, text: json(call.args) };
  if (answer) return { type: "result", id: answer.id ?? answer.name, text: json(answer.response.output) };
  return text === undefined || thought ? { type: "other" } : { type: "text", text };
}

const READERS: Record<FormatName, (message: any) => Wire> = {
  "openai-chat"(message) {
    if (message.role === "tool") return result(message.tool_call_id, message.content);
    const { role, blocks } = plain(message);
    for (const { id, function: call } of message.tool_calls ?? []) {
      blocks.push({ type: "call", id, name: call.name, text: call.arguments });
    }
    return { role, blocks };
  },
  "openai-responses"(item) {
    const { type, id, call_id, name } = item;
    if (type === "function_call_output") return result(call_id, item.output);
    if (type === "mcp_approval_response") {
      return { role: "tool", blocks: [{ type: "approval-response", id: item.approval_request_id }] };
    }
    if (item.role) return plain(item);
    const blocks: Record<string, Block> = {
      function_call: { type: "call", id: call_id, name, text: item.arguments },
      reasoning: { type: "reasoning", id },
      mcp_approval_request: { type: "approval-request", id },
    };
    return { role: "assistant", blocks: [blocks[type] ?? { type: "other" }] };
  },
  anthropic: plain,
  "ai-sdk": plain,
  bedrock: ({ role, content }) => ({ role, blocks: content.flatMap(readConverseBlock) }),
  gemini: ({ role, parts }) => ({ role: role === "model" ? "assistant" : role, blocks: parts.map(readGeminiPart) }),
  langchain(message) {
    const role = { system: "system", human: "user", ai: "assistant", tool: "tool" }[message.getType()];
    if (role === "tool") return result(message.tool_call_id, message.content);
    const blocks = readContent(message.content).filter((block) => block.type !== "call");
    for (const { id, name, args } of message.tool_calls ?? [])
      blocks.push({ type: "call", id, name, text: json(args) });
    return { role, blocks };
  },
};

/** What a model is sent. */
export interface Request {
  messages: readonly any[];
  system?: string;
}

export function read(format: FormatName, { messages, system }: Request): Wire[] {
  const beside = system ? [plain({ role: "system", content: system })] : [];
  return [...beside, ...messages.map(READERS[format])];
}

export const blocksOf = <Type extends Block["type"]>(wires: Wire[], type: Type) =>
  wires.flatMap((wire) => wire.blocks).filter((block) => block.type === type) as (Block & { type: Type })[];

const visible = (wire: Wire): string[] =>
  wire.blocks.flatMap((block) => {
    if (block.type === "call") return [block.name, block.text];
    return block.type === "text" || block.type === "result" ? [block.text] : [];
  });

/** Everything in a request that a person could read, thinking aside. */
export const textOf = (format: FormatName, request: Request) => read(format, request).flatMap(visible).join("\n");

/** A conversation's texts are counted again at every turn. */
const counted = new Map<string, number>();

export function tokens(text: string): number {
  if (counted.size > 2000) counted.clear();
  const count = counted.get(text) ?? countTokens(text, { disallowedSpecial: new Set() });
  counted.set(text, count);
  return count;
}

/** The o200k tokens of each message's text, tool names and arguments, plus 4 a message. */
export const sizeOf = (format: FormatName, request: Request) =>
  read(format, request).reduce((sum, wire) => visible(wire).reduce((size, text) => size + tokens(text), sum + 4), 0);
