import { randomUUID } from "node:crypto";
import type { LanguageModelV3ToolCall } from "@ai-sdk/provider";
import { parseInput } from "./direct-request.js";
import type { Fields } from "./exact-json.js";
import type { Api } from "./upstream-model.js";

export interface Reply {
  text: string;
  calls: LanguageModelV3ToolCall[];
  finish: string;
  inputTokens: number;
  outputTokens: number;
}

/** One API's way to write a reply: as the events of a stream, or whole. Calls are sent complete, after the text. */
interface Writer {
  start(): string;
  text(delta: string): string;
  end(reply: Reply): string;
  whole(reply: Reply): object;
}

export const event = (data: Fields): string =>
  `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;

function openai(model: string, request: Fields): Writer {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
  const chunk = (fields: Fields): string => event({ ...head, object: "chat.completion.chunk", ...fields });
  const delta = (delta: object, finish_reason: string | null = null): string =>
    chunk({ choices: [{ index: 0, delta, finish_reason }] });
  const reason = ({ calls, finish }: Reply): string =>
    calls.length > 0 ? "tool_calls" : ({ length: "length", "content-filter": "content_filter" }[finish] ?? "stop");
  const call = ({ toolCallId: id, toolName: name, input }: LanguageModelV3ToolCall): object => ({
    id,
    type: "function",
    function: { name, arguments: input || "{}" },
  });
  const usage = ({ inputTokens, outputTokens }: Reply): object => ({
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  });
  return {
    start: () => delta({ role: "assistant", content: "" }),
    text: (content) => delta({ content }),
    end: (reply) =>
      [
        ...reply.calls.map((one, index) => delta({ tool_calls: [{ index, ...call(one) }] })),
        delta({}, reason(reply)),
        Object(request.stream_options).include_usage ? chunk({ choices: [], usage: usage(reply) }) : "",
        "data: [DONE]\n\n",
      ].join(""),
    whole(reply) {
      const { text, calls } = reply;
      const said = calls.length > 0 ? { content: text || null, tool_calls: calls.map(call) } : { content: text };
      const choice = { index: 0, message: { role: "assistant", ...said }, finish_reason: reason(reply) };
      return { ...head, object: "chat.completion", choices: [choice], usage: usage(reply) };
    },
  };
}

function anthropic(model: string): Writer {
  const head = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, stop_sequence: null };
  const reason = ({ calls, finish }: Reply): string =>
    calls.length > 0 ? "tool_use" : ({ length: "max_tokens", "content-filter": "refusal" }[finish] ?? "end_turn");
  const call = ({ toolCallId: id, toolName: name, input }: LanguageModelV3ToolCall): object => ({
    type: "tool_use",
    id,
    name,
    input: parseInput(input),
  });
  const usage = (reply?: Reply): object => ({
    input_tokens: reply?.inputTokens ?? 0,
    output_tokens: reply?.outputTokens ?? 0,
  });
  let index = -1;
  const close = (): string => (index < 0 ? "" : event({ type: "content_block_stop", index }));
  const open = (content_block: object): string =>
    close() + event({ type: "content_block_start", index: ++index, content_block });
  const add = (delta: object): string => event({ type: "content_block_delta", index, delta });
  return {
    start: () => event({ type: "message_start", message: { ...head, content: [], stop_reason: null, usage: usage() } }),
    text: (text) => (index < 0 ? open({ type: "text", text: "" }) : "") + add({ type: "text_delta", text }),
    end: (reply) =>
      [
        ...reply.calls.map(
          (one) => open({ ...call(one), input: {} }) + add({ type: "input_json_delta", partial_json: one.input }),
        ),
        close(),
        event({
          type: "message_delta",
          delta: { stop_reason: reason(reply), stop_sequence: null },
          usage: usage(reply),
        }),
        event({ type: "message_stop" }),
      ].join(""),
    whole(reply) {
      const content = [...(reply.text ? [{ type: "text", text: reply.text }] : []), ...reply.calls.map(call)];
      return { ...head, content, stop_reason: reason(reply), usage: usage(reply) };
    },
  };
}

export const WRITERS: Record<Api, (model: string, request: Fields) => Writer> = { openai, anthropic };
