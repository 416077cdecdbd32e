import { randomUUID } from "node:crypto";
import type { LanguageModelV3ToolCall } from "@ai-sdk/provider";
import { holdsRefusal, textOfContent, toFinishReason } from "../../adapters/models/answer.js";
import { asksForCompletionTokens } from "../../adapters/models/output-limit.js";
import { type Fields, fieldsOf } from "../../core/base/fields.js";
import type { ModelAnswer } from "../../core/state/model.js";
import { toCallOptions } from "./call-options.js";
import type { ProviderApi, Reply, ReplyPiece, ReplyWriter } from "./provider-api.js";
import { readChatRequest, toEvent } from "./shared.js";

export const openAiChat: ProviderApi = {
  provider: "openai",
  path: "/chat/completions",

  readRequest: readChatRequest,
  readSystem: () => undefined,
  writeChanges: (_request, messages) => ({ messages }),
  readReply,

  writeSummaryRequest: (model, messages) => ({ model, messages }),
  outputLimitField: "max_tokens",
  outputLimitFieldAfter: (status, errorBody) =>
    asksForCompletionTokens(status, errorBody) ? "max_completion_tokens" : undefined,
  readSummaryAnswer,

  toCallOptions,
  createReplyWriter,
};

/** Of several choices, the first. OpenRouter ends a stream that fails with the reason "error". */
function readReply({ choices }: Fields): ReplyPiece {
  const first = [choices].flat().find((choice) => !fieldsOf(choice).index);
  const { message, delta, finish_reason } = fieldsOf(first);
  const text = textOfContent(fieldsOf(delta ?? message).content);
  return { text, isLast: Boolean(delta ? finish_reason : (finish_reason ?? message)) && finish_reason !== "error" };
}

function readSummaryAnswer({ choices }: Fields): ModelAnswer {
  const { message, finish_reason } = fieldsOf([choices].flat()[0]);
  const { content, refusal } = fieldsOf(message);
  const finishReason = refusal || holdsRefusal(content) ? "content-filter" : toFinishReason(finish_reason);
  return { text: textOfContent(content), finishReason };
}

function createReplyWriter(model: string, request: Fields): ReplyWriter {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
  const chunk = (fields: Fields): string => toEvent({ ...head, object: "chat.completion.chunk", ...fields });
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
    start: () => [delta({ role: "assistant", content: "" })],
    text: (content) => [delta({ content })],
    end: (reply) => [
      ...reply.calls.map((one, index) => delta({ tool_calls: [{ index, ...call(one) }] })),
      delta({}, reason(reply)),
      ...(fieldsOf(request.stream_options).include_usage ? [chunk({ choices: [], usage: usage(reply) })] : []),
      "data: [DONE]\n\n",
    ],
    fail: toEvent,
    whole(reply) {
      const { text, calls } = reply;
      const said = calls.length > 0 ? { content: text || null, tool_calls: calls.map(call) } : { content: text };
      const choice = { index: 0, message: { role: "assistant", ...said }, finish_reason: reason(reply) };
      return { ...head, object: "chat.completion", choices: [choice], usage: usage(reply) };
    },
  };
}
