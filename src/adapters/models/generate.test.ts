import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { classifyFailure } from "../../core/summary/failure.js";
import { readUsage } from "../../server/apis/shared.js";
import { toGenerate } from "./generate.js";

const request = { messages: [{ role: "user", content: "Hola" }], maxOutputTokens: 9 };
const viaLangChain = (reply) => toGenerate({ invoke: async () => reply })(request);
function viaAiSdk(body, status = 200) {
  const fetch = async () => Response.json(body, { status });
  return toGenerate(createOpenAICompatible({ name: "mock", baseURL: "http://127.0.0.1", fetch })("m"))(request);
}

test.each([
  [{ response_metadata: { status: "completed", incomplete_details: null } }, "completed"],
  [{ response_metadata: { status: "failed" } }, "failed"],
  [{ response_metadata: { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } } }, "length"],
  [{ response_metadata: { status: "completed" }, additional_kwargs: { refusal: "No." } }, "content-filter"],
  [{ content: [{ type: "refusal", refusal: "No." }] }, "content-filter"],
  [{ response_metadata: { stopReason: "guardrail_intervened" } }, "guardrail_intervened"],
  [{ response_metadata: { messageStop: { stopReason: "max_tokens" } } }, "length"],
  [{ additional_kwargs: { finishReason: "RECITATION" } }, "RECITATION"],
  [{ response_metadata: { finishReason: "ERROR_TOXIC" } }, "content-filter"],
  [{ response_metadata: { finish_reason: null, done_reason: "length" } }, "length"],
  [{ invalid_tool_calls: [{ name: "find", args: "{" }] }, "tool-calls"],
  [{}, undefined],
])("a LangChain reply with %j finished as %s", async (fields, reason) => {
  expect((await viaLangChain(new AIMessage({ content: "Text", ...fields }))).finishReason).toBe(reason);
});

test("a reason that a stream sent twice is read once", async () => {
  const chunk = new AIMessageChunk({ content: "a", response_metadata: { finish_reason: "stop" } });
  expect((await viaLangChain(chunk.concat(chunk))).finishReason).toBe("stop");
});

test.each([
  ["stop", "stop"],
  ["eos", "eos"],
  ["insufficient_system_resource", "insufficient_system_resource"],
  [null, undefined],
])("an AI SDK model hands on the provider's reason %s", async (finish_reason, reason) => {
  expect((await viaAiSdk({ choices: [{ message: { content: "Text" }, finish_reason }] })).finishReason).toBe(reason);
});

test("input tokens include cached ones once, and 0 is no count", async () => {
  const usage = { input_tokens: 5, cache_read_input_tokens: 900, cache_creation_input_tokens: 95 };
  expect(readUsage(usage).inputTokens).toBe(1000);

  const viaV2 = async (inputTokens, providerMetadata) => {
    const result = { content: [], usage: { inputTokens, cachedInputTokens: 900 }, providerMetadata };
    return (await toGenerate({ doGenerate: async () => result })(request)).usage.inputTokens;
  };
  expect(await viaV2(5, { anthropic: { cacheCreationInputTokens: 95 } })).toBe(1000);
  expect(await viaV2(1000, { openai: {} })).toBe(1000);
  expect((await viaLangChain({ usage_metadata: { input_tokens: 0 } })).usage.inputTokens).toBeUndefined();
});

test.each([
  [400, { message: "Rejected", code: "content_filter" }, "refused"],
  [400, { message: "Rejected", code: "data_inspection_failed" }, "refused"],
  [400, { message: "Content Exists Risk" }, "refused"],
  [500, { message: "litellm.ContentPolicyViolationError" }, "refused"],
  [400, { message: "Unknown parameter: safety_settings" }, "lasting"],
  [429, { message: "Too many calls to content_filter" }, "passing"],
])("a %i with %j is %s", async (status, error, kind) => {
  expect(await viaAiSdk({ error }, status).catch(classifyFailure)).toMatchObject({ kind });
});

test.each([
  ["Prompt blocked: OTHER", "refused"],
  ["No content. Finish reason: PROHIBITED_CONTENT.", "refused"],
  ["No content. Finish reason: MAX_TOKENS.", "lasting"],
])("Gemini's error %j is %s", (message, kind) => {
  expect(classifyFailure(new Error(message)).kind).toBe(kind);
});
