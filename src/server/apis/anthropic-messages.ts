import { randomUUID } from "node:crypto";
import type { LanguageModelV3ToolCall } from "@ai-sdk/provider";
import { textOfContent, toFinishReason } from "../../adapters/models/answer.js";
import { type Fields, fieldsOf, isFields, stringOf } from "../../core/base/fields.js";
import { markEnd } from "../../core/messages/formats/cache-marks.js";
import { parseToolInput, toCallOptions } from "./call-options.js";
import type { ProviderApi, Reply, ReplyPiece, ReplyWriter } from "./provider-api.js";
import { readChatRequest, toEvent } from "./shared.js";

export const anthropicMessages: ProviderApi = {
  provider: "anthropic",
  path: "/messages",

  heldUpstream: ({ thread }) => (fieldsOf(thread).previous_message_id ? "thread" : undefined),
  readRequest: readChatRequest,
  readSystem: ({ system }, summaryRole) => (system || summaryRole === "system" ? textOfContent(system) : undefined),
  writeChanges,
  spellOutCacheMark,
  readReply,

  writeSummaryRequest(model, messages) {
    const [first, ...rest] = messages;
    return first?.role === "system" ? { model, system: first.content, messages: rest } : { model, messages };
  },
  outputLimitField: "max_tokens",
  readSummaryAnswer: (answer) => ({
    text: textOfContent(answer.content),
    finishReason: toFinishReason(answer.stop_reason),
  }),

  toCallOptions,
  createReplyWriter,
};

function writeChanges(request: Fields, messages: object[], system: string | undefined): Fields {
  if (system === undefined) return { messages };
  if (!Array.isArray(request.system)) return { messages, system };
  // The summary follows the caller's blocks as one of its own, so that their cache marks still hit.
  const text = system.slice(textOfContent(request.system).length).trimStart();
  return { messages, system: [...request.system, { type: "text", text }] };
}

/** A top-level `cache_control` stands for one on the last block, and takes one of the four that a request may have. */
function spellOutCacheMark(
  { cache_control }: Fields,
  messages: object[],
): { messages: object[]; changes: Fields } | undefined {
  const last = messages.at(-1);
  if (!isFields(cache_control) || !isFields(last) || last.role !== "user") return undefined;
  const marked = markEnd(last, { cache_control });
  return marked === last ? undefined : { messages: messages.with(-1, marked), changes: { cache_control: undefined } };
}

function readReply({ type, content, delta }: Fields): ReplyPiece {
  if (content) return { text: textOfContent(content), isLast: true };
  return { text: stringOf(fieldsOf(delta).text), isLast: type === "message_stop" };
}

function createReplyWriter(model: string): ReplyWriter {
  const head = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, stop_sequence: null };
  const reason = ({ calls, finish }: Reply): string =>
    calls.length > 0 ? "tool_use" : ({ length: "max_tokens", "content-filter": "refusal" }[finish] ?? "end_turn");
  const call = ({ toolCallId: id, toolName: name, input }: LanguageModelV3ToolCall): object => ({
    type: "tool_use",
    id,
    name,
    input: parseToolInput(input),
  });
  const usage = (reply?: Reply): object => ({
    input_tokens: reply?.inputTokens ?? 0,
    output_tokens: reply?.outputTokens ?? 0,
  });
  let index = -1;
  const closeBlock = (): string[] => (index < 0 ? [] : [toEvent({ type: "content_block_stop", index })]);
  const openBlock = (content_block: object): string[] => [
    ...closeBlock(),
    toEvent({ type: "content_block_start", index: ++index, content_block }),
  ];
  const addToBlock = (delta: object): string => toEvent({ type: "content_block_delta", index, delta });
  return {
    start: () => [
      toEvent({ type: "message_start", message: { ...head, content: [], stop_reason: null, usage: usage() } }),
    ],
    text: (text) => [
      ...(index < 0 ? openBlock({ type: "text", text: "" }) : []),
      addToBlock({ type: "text_delta", text }),
    ],
    end: (reply) => [
      ...reply.calls.flatMap((one) => [
        ...openBlock({ ...call(one), input: {} }),
        addToBlock({ type: "input_json_delta", partial_json: one.input }),
      ]),
      ...closeBlock(),
      toEvent({
        type: "message_delta",
        delta: { stop_reason: reason(reply), stop_sequence: null },
        usage: usage(reply),
      }),
      toEvent({ type: "message_stop" }),
    ],
    fail: toEvent,
    whole(reply) {
      const content = [...(reply.text ? [{ type: "text", text: reply.text }] : []), ...reply.calls.map(call)];
      return { ...head, content, stop_reason: reason(reply), usage: usage(reply) };
    },
  };
}
