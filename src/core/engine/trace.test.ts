import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { MockLanguageModelV3 } from "ai/test";
import { beforeEach, expect, it } from "vitest";
import { chat, httpError } from "../../../test/support/chat.js";
import { createSummarizer, memoryStore } from "../../index.js";

const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
beforeEach(() => exporter.reset());

const recorded = () =>
  JSON.stringify(
    exporter.getFinishedSpans().map(({ name, attributes, events, status }) => [name, attributes, events, status]),
  );

it("makes the summary call a child of the prepare, with the GenAI attributes and no text", async () => {
  const model = new MockLanguageModelV3({
    provider: "openai.chat",
    modelId: "gpt-4.1-mini",
    doGenerate: async () => ({
      content: [{ type: "text", text: "The parcel is late." }],
      finishReason: { unified: "stop", raw: "stop" },
      usage: { inputTokens: { total: 1900 }, outputTokens: { total: 5 } },
      warnings: [],
    }),
  });
  const thread = createSummarizer({ model }).thread("ticket-7");
  await thread.appendAll(chat(20));
  const { report } = await thread.prepare();
  const [call, prepare] = exporter.getFinishedSpans();
  expect([call.name, call.kind, call.parentSpanContext.spanId]).toEqual([
    "chat gpt-4.1-mini",
    SpanKind.CLIENT,
    prepare.spanContext().spanId,
  ]);
  expect(call.attributes).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": "gpt-4.1-mini",
    "gen_ai.usage.input_tokens": 1900,
    "gen_ai.usage.output_tokens": 5,
    "gen_ai.response.finish_reasons": ["stop"],
  });
  expect(prepare.attributes).toMatchObject({
    "gen_ai.conversation.id": "ticket-7",
    "summarizer.tokens_after": report.tokensAfter,
  });
  expect(recorded()).not.toContain("parcel");
});

it("records the kind of a failure, and not its message", async () => {
  const model = () => Promise.reject(httpError(400, "Cannot read: the parcel"));
  await expect(createSummarizer({ model, onModelError: "throw" }).prepare(chat(20))).rejects.toThrow("parcel");
  const outcomes = exporter.getFinishedSpans().map(({ status, attributes }) => [status.code, attributes["error.type"]]);
  expect(outcomes).toEqual(Array(2).fill([SpanStatusCode.ERROR, "model_failed"]));
  expect(recorded()).not.toContain("parcel");
});

it("names a chat by its id", async () => {
  const { id } = await createSummarizer({ model: "extractive" }).chats(memoryStore()).prepare(chat(2), { scope: "" });
  expect(exporter.getFinishedSpans().map(({ attributes }) => attributes["gen_ai.conversation.id"])).toEqual([id]);
});
