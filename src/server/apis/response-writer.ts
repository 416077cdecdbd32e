import { randomUUID } from "node:crypto";
import type { LanguageModelV3ToolCall } from "@ai-sdk/provider";
import type { Fields } from "../../core/base/fields.js";
import type { Reply, ReplyWriter } from "./provider-api.js";
import { toEvent } from "./shared.js";

const INCOMPLETE: Record<string, string> = { length: "max_output_tokens", "content-filter": "content_filter" };

/** Writes a reply of the server's own model in the Responses API. */
export function createResponseWriter(model: string, request: Fields): ReplyWriter {
  const id = randomUUID().replaceAll("-", "");
  const { tools = [], tool_choice = "auto", parallel_tool_calls = true } = request;
  const head = { id: `resp_${id}`, object: "response", created_at: Math.floor(Date.now() / 1000), model };
  const settings = { tools, tool_choice, parallel_tool_calls };
  const inText = { item_id: `msg_${id}`, output_index: 0, content_index: 0 };
  let sequence = 0;
  let hasText = false;

  const event = (type: string, fields: Fields): string =>
    toEvent({ type: `response.${type}`, sequence_number: sequence++, ...fields });
  const part = (text: string): Fields => ({ type: "output_text", text, annotations: [] });
  const message = (status: string, content: Fields[]): Fields => ({
    type: "message",
    id: inText.item_id,
    role: "assistant",
    status,
    content,
  });
  const call = ({ toolCallId, toolName, input }: LanguageModelV3ToolCall, index: number): Fields => ({
    type: "function_call",
    id: `fc_${id}${index}`,
    call_id: toolCallId,
    name: toolName,
    arguments: input || "{}",
    status: "completed",
  });

  function whole({ text, calls, finish, inputTokens, outputTokens }: Reply): Fields & { output: Fields[] } {
    const reason = INCOMPLETE[finish];
    const status = reason ? "incomplete" : "completed";
    return {
      ...head,
      ...settings,
      status,
      error: null,
      incomplete_details: reason ? { reason } : null,
      output: [...(text ? [message(status, [part(text)])] : []), ...calls.map(call)],
      usage: {
        input_tokens: inputTokens,
        input_tokens_details: { cached_tokens: 0 },
        output_tokens: outputTokens,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: inputTokens + outputTokens,
      },
    };
  }

  function openText(): string[] {
    hasText = true;
    return [
      event("output_item.added", { output_index: 0, item: message("in_progress", []) }),
      event("content_part.added", { ...inText, part: part("") }),
    ];
  }

  const closeText = (text: string): string[] => [
    event("output_text.done", { ...inText, text, logprobs: [] }),
    event("content_part.done", { ...inText, part: part(text) }),
  ];

  function writeCall(item: Fields, output_index: number): string[] {
    const inCall = { item_id: item.id, output_index };
    return [
      event("output_item.added", { output_index, item: { ...item, arguments: "", status: "in_progress" } }),
      event("function_call_arguments.delta", { ...inCall, delta: item.arguments }),
      event("function_call_arguments.done", { ...inCall, name: item.name, arguments: item.arguments }),
    ];
  }

  return {
    start: () => [event("created", { response: { ...head, ...settings, status: "in_progress", output: [] } })],
    text: (delta) => [...(hasText ? [] : openText()), event("output_text.delta", { ...inText, delta, logprobs: [] })],
    end(reply) {
      const response = whole(reply);
      const items = response.output.flatMap((item, output_index) => [
        ...(item.type === "message" ? closeText(reply.text) : writeCall(item, output_index)),
        event("output_item.done", { output_index, item }),
      ]);
      return [...items, event(String(response.status), { response })];
    },
    fail: (error) => toEvent({ ...error, sequence_number: sequence++ }),
    whole,
  };
}
