// What the APIs read alike. Gateways mix them, so each accepts the others' names here.
import { type Fields, fieldsOf, stringOf } from "../../core/base/fields.js";
import { Refusal } from "../http/refusal.js";
import type { ChatRequest } from "./provider-api.js";

export function readChatRequest(request: Fields): ChatRequest {
  const { messages, tools } = request;
  if (!Array.isArray(messages)) throw new Refusal(400, "invalid_input", 'The body needs "messages", a list.');
  return {
    messages,
    tools,
    answerFormat: request.response_format ?? fieldsOf(request.output_config).format,
    addsInput: hasHostedTool(tools) || Boolean(request.mcp_servers ?? request.web_search_options ?? request.plugins),
    replyTokens: countOf(request.max_completion_tokens ?? request.max_tokens),
    // Models that take a thinking budget need their thinking back in a tool loop. Later models, whose thinking is
    // valid only while all that precedes it is unchanged, refuse a budget.
    keepThinking: fieldsOf(request.thinking).type === "enabled",
  };
}

/** Any type of tool but those that the request itself defines in full. */
export function hasHostedTool(tools: unknown): boolean {
  return Array.isArray(tools) && tools.some((tool) => !/^(function|custom|)$/.test(stringOf(fieldsOf(tool).type)));
}

/** An answer's `usage`, with the cached tokens among the input. */
export function readUsage(usage: unknown): { inputTokens?: number; outputTokens?: number } {
  const count = (name: string): number => countOf(fieldsOf(usage)[name]) ?? 0;
  // Anthropic's `input_tokens` counts only what follows the last cache mark. OpenAI's counts include the cache.
  const input = count("input_tokens") + count("cache_read_input_tokens") + count("cache_creation_input_tokens");
  const output = fieldsOf(usage).completion_tokens ?? fieldsOf(usage).output_tokens;
  return { inputTokens: countOf(count("prompt_tokens") || input), outputTokens: output === 0 ? 0 : countOf(output) };
}

export function countOf(value: unknown): number | undefined {
  return Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : undefined;
}

/** A server-sent event, named by its `type` if it has one. */
export function toEvent(data: Fields): string {
  return `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}
