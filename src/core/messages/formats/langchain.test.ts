import { load } from "@langchain/core/load";
import {
  AIMessage,
  AIMessageChunk,
  ChatMessage,
  coerceMessageLikeToMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { expect, test } from "vitest";
import { base64, edit, read } from "../../../../test/support/format-probe.js";
import { langchain, loadLangChain } from "./langchain.js";

const call = { id: "a", name: "find", args: { q: "long" } };
const reloaded = (message): Promise<any> => load(JSON.stringify(message));

test("creates plain messages that LangChain accepts, and instances once it is loaded", async () => {
  expect(coerceMessageLikeToMessage(langchain.create("user", "hi") as any)).toBeInstanceOf(HumanMessage);
  await loadLangChain();
  expect(langchain.create("user", "hi").constructor).toBe(HumanMessage);
  expect(langchain.create("system", "hi").constructor).toBe(SystemMessage);
});

test("reads each class", () => {
  const messages = [
    new SystemMessage("x"),
    new HumanMessage("x"),
    new AIMessageChunk("x"),
    new ToolMessage("x", "a"),
    new ChatMessage("x", "user"),
    { type: "human", content: "x" },
  ];
  expect(messages.map((message) => read(message).role)).toEqual([
    "system",
    "user",
    "assistant",
    "tool",
    "user",
    "user",
  ]);
});

test("a copy keeps its class and fields, and serializes as changed", async () => {
  const message = new ToolMessage({
    id: "m",
    content: "long",
    tool_call_id: "a",
    name: "find",
    status: "error",
    artifact: { rows: 3 },
  });
  const copy = edit(message, "result", "cut");
  for (const each of [copy, await reloaded(copy)]) {
    expect(each.constructor).toBe(ToolMessage);
    expect(each).toMatchObject({
      id: "m",
      content: "cut",
      tool_call_id: "a",
      name: "find",
      status: "error",
      artifact: { rows: 3 },
    });
  }
  copy._updateId("other");
  expect(message.lc_kwargs.id).toBe("m");
});

test.each([
  new AIMessage({ content: [{ type: "tool_use", id: "a", name: "find", input: call.args }], tool_calls: [call] }),
  new AIMessage({ contentBlocks: [{ type: "tool_call", ...call }] }),
  new AIMessage({
    content: "",
    tool_calls: [call],
    additional_kwargs: {
      tool_calls: [{ id: "a", type: "function", function: { name: "find", arguments: '{"q":"long"}' } }],
    },
  }),
  new AIMessageChunk({
    content: [{ type: "tool_use", id: "a", name: "find", input: '{"q":"long"}' }],
    tool_calls: [call],
    tool_call_chunks: [{ ...call, args: '{"q":"long"}', index: 0 }],
  }),
])("a repeated call counts once and is edited everywhere: %#", async (message) => {
  expect(read(message).parts).toEqual([{ type: "call", id: "a", name: "find", text: '{"q":"long"}' }]);
  const copy = edit(message, "call", '{"q":"cut"}');
  expect(JSON.stringify([copy, { ...copy }])).not.toContain("long");
  expect(read(await reloaded(copy)).parts).toEqual([{ type: "call", id: "a", name: "find", text: '{"q":"cut"}' }]);
});

test("Claude's thinking is bound in either block style, and Gemini's is not", () => {
  const content = [
    { type: "thinking", thinking: "hm", signature: "s" },
    { type: "text", text: "Hi" },
  ];
  const native = new AIMessage({ content, response_metadata: { model_provider: "anthropic" } });
  for (const message of [native, new AIMessage({ contentBlocks: native.contentBlocks })]) {
    expect(read(edit(message, "reasoning", null)).parts).toEqual([{ type: "text", text: "Hi" }]);
  }
  const gemini = new AIMessage({ content, response_metadata: { model_provider: "google-genai" } });
  expect(edit(gemini, "reasoning", null)).toBe(gemini);
});

test("standard blocks read without their bytes, and take added text", async () => {
  const message = new HumanMessage({
    id: "m",
    contentBlocks: [
      { type: "image", data: base64, mimeType: "image/png" },
      { type: "text-plain", text: "notes", data: base64, mimeType: "text/plain" },
    ],
  });
  const joined = await reloaded(langchain.addText(message, "Summary", "start"));
  expect(joined.id).toBe("m");
  expect(read(joined).parts).toEqual([
    { type: "text", text: "Summary" },
    { type: "media", kind: "image", text: "" },
    { type: "text", text: "notes" },
  ]);
});
