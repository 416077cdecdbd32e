import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { holdsRefusal, toFinishReason } from "../../adapters/models/answer.js";
import { type Fields, fieldsOf, isFields, stringOf } from "../../core/base/fields.js";
import type { ModelAnswer } from "../../core/state/model.js";
import { Refusal } from "../http/refusal.js";
import { toCallOptions } from "./call-options.js";
import type { ChatRequest, ProviderApi, ReplyPiece } from "./provider-api.js";
import { createResponseWriter } from "./response-writer.js";
import { countOf, hasHostedTool } from "./shared.js";

export const openAiResponses: ProviderApi = {
  provider: "openai",
  path: "/responses",

  heldUpstream,
  readRequest,
  // Instructions that the request did not have would replace those of a stored prompt.
  readSystem: ({ instructions }) => stringOf(instructions) || undefined,
  writeChanges: (_request, input, instructions) => (instructions === undefined ? { input } : { input, instructions }),
  readOutputItems,
  readReply,

  writeSummaryRequest: (model, input) => ({ model, input, store: false }),
  outputLimitField: "max_output_tokens",
  readSummaryAnswer,

  toCallOptions: toOwnCall,
  createReplyWriter: createResponseWriter,
};

function heldUpstream({ previous_response_id, conversation, prompt, model, input }: Fields): string | undefined {
  if (previous_response_id) return "previous_response_id";
  if (conversation) return "conversation";
  // A stored prompt may bring all of the input, or the name of the model that would have to write the summary.
  return prompt && (!input || !model) ? "prompt" : undefined;
}

function readRequest(request: Fields): ChatRequest {
  const { input, tools, text, prompt } = request;
  const messages = typeof input === "string" ? [{ role: "user", content: input }] : input;
  if (!Array.isArray(messages)) throw new Refusal(400, "invalid_input", 'The body needs "input", a text or a list.');
  return {
    messages,
    tools,
    answerFormat: fieldsOf(text).format,
    addsInput: Boolean(prompt) || hasHostedTool(tools),
    replyTokens: countOf(request.max_output_tokens),
    keepThinking: false,
  };
}

function readOutputItems({ type, item, response, output }: Fields): Fields[] {
  if (type === "response.output_item.added") return [];
  return [item ?? output ?? fieldsOf(response).output].flat().filter(isFields);
}

function readReply(part: Fields): ReplyPiece {
  const { type, delta, output, status } = part;
  if (output) return { text: readSummaryAnswer(part).text, isLast: status !== "failed" };
  const text = type === "response.output_text.delta" ? stringOf(delta) : "";
  return { text, isLast: type === "response.completed" || type === "response.incomplete" };
}

function readSummaryAnswer(answer: Fields): ModelAnswer {
  const items = readOutputItems(answer);
  const parts = items.flatMap(({ type, content }) => (type === "message" ? content : [])).filter(isFields);
  const { status, incomplete_details } = answer;
  const stop = status === "completed" ? "stop" : toFinishReason(fieldsOf(incomplete_details).reason ?? status);
  const hasCall = items.some(({ type }) => type === "function_call");
  return {
    text: parts.map(({ type, text }) => (type === "output_text" ? stringOf(text) : "")).join(""),
    finishReason: holdsRefusal(parts) ? "content-filter" : hasCall ? "tool-calls" : stop,
  };
}

/** Names the request's fields as Chat Completions does. */
function toOwnCall(request: Fields): LanguageModelV3CallOptions {
  const { messages, tools, answerFormat, addsInput, replyTokens } = readRequest(request);
  if (addsInput) {
    throw new Refusal(400, "invalid_input", "Stored prompts and built-in tools need a server that has --upstream.");
  }
  const { type, schema } = fieldsOf(answerFormat);
  return toCallOptions({
    messages,
    system: request.instructions,
    max_tokens: replyTokens,
    temperature: request.temperature,
    top_p: request.top_p,
    tools: Array.isArray(tools) ? tools.map((tool) => ({ function: tool })) : tools,
    tool_choice: request.tool_choice,
    response_format: type && { type, json_schema: schema && { schema } },
  });
}
