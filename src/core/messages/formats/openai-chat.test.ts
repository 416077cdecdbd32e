import type { ChatCompletionMessageParam as Message } from "openai/resources/chat/completions";
import { expect, test } from "vitest";
import { base64, edit, read } from "../../../../test/support/format-probe.js";

const call = { id: "a", type: "function", function: { name: "find", arguments: '{"q":1}' } } as const;

test("reads roles, names, refusals and media", () => {
  expect(read({ role: "developer", content: "Be brief", name: "ops" } satisfies Message)).toEqual({
    role: "system",
    name: "ops",
    parts: [{ type: "text", text: "Be brief" }],
  });
  expect(read({ role: "assistant", content: null, refusal: "No" } satisfies Message).parts).toEqual([
    { type: "text", text: "No" },
  ]);
  const message: Message = {
    role: "user",
    content: [
      { type: "image_url", image_url: { url: `data:image/png;base64,${base64}` } },
      { type: "input_audio", input_audio: { data: base64, format: "wav" } },
      { type: "file", file: { file_data: base64, filename: "factura.pdf" } },
    ],
  };
  expect(read(message).parts).toEqual([
    { type: "media", kind: "image", text: "" },
    { type: "media", kind: "audio", text: "" },
    { type: "media", kind: "file", text: "factura.pdf", sizeUnknown: true },
  ]);
  expect(edit(message, "media", "[gone]").content).toEqual(Array(3).fill({ type: "text", text: "[gone]" }));
});

test("an assistant's audio can become text", () => {
  expect(edit({ role: "assistant", audio: { id: "x" } }, "media", "[audio]")).toEqual({
    role: "assistant",
    content: [{ type: "text", text: "[audio]" }],
  });
});

test("reads and edits function, custom and legacy calls", () => {
  const message: Message = {
    role: "assistant",
    tool_calls: [call, { id: "b", type: "custom", custom: { name: "sql", input: "select 1" } }],
  };
  expect(read(message).parts).toEqual([
    { type: "call", id: "a", name: "find", text: '{"q":1}' },
    { type: "call", id: "b", name: "sql", text: "select 1" },
  ]);
  expect(edit(message, "call", "{}").tool_calls).toMatchObject([
    { function: { arguments: "{}" } },
    { custom: { input: "{}" } },
  ]);
  const legacy: Message = { role: "assistant", content: null, function_call: call.function };
  expect(read(legacy).parts).toEqual([{ type: "call", name: "find", text: '{"q":1}' }]);
  expect(edit(legacy, "call", "{}").function_call).toEqual({ name: "find", arguments: "{}" });
  expect(read({ role: "function", name: "find", content: "ok" })).toEqual({
    role: "tool",
    parts: [{ type: "result", name: "find", text: "ok" }],
  });
});

test("object arguments and results read as JSON", () => {
  expect(
    read({ role: "assistant", tool_calls: [{ function: { name: "f", arguments: { a: 1 } } }] }).parts[0].text,
  ).toBe('{"a":1}');
  expect(read({ role: "tool", content: [{ type: "refund", total: 5 }], tool_call_id: "a" }).parts[0].text).toBe(
    '[{"type":"refund","total":5}]',
  );
});

test("a call that Gemini signed is not changed", () => {
  const message = {
    role: "assistant",
    tool_calls: [{ ...call, extra_content: { google: { thought_signature: "s" } } }],
  };
  expect(edit(message, "call", "{}")).toBe(message);
});

test.each([
  { reasoning_content: "hm", thinking_blocks: [{ type: "thinking", thinking: "hm", signature: "s" }] },
  {
    reasoning: "hm",
    reasoning_details: [{ type: "reasoning.text", text: "hm", signature: "s", format: "anthropic-claude-v1" }],
  },
])("Claude's thinking through a gateway counts once and can be removed", (fields) => {
  const message = { role: "assistant", content: null, tool_calls: [call], ...fields };
  expect(read(message).parts.filter((part) => part.type === "reasoning")).toEqual([
    { type: "reasoning", text: "hm", bound: true },
  ]);
  expect(edit(message, "reasoning", null)).toEqual({ role: "assistant", content: null, tool_calls: [call] });
});

test.each([
  { reasoning_content: "hm" },
  { reasoning_details: [{ type: "reasoning.text", text: "hm", signature: "s", format: "google-gemini-v1" }] },
])("other models' reasoning is read and never removed", (fields) => {
  const message = { role: "assistant", content: "", ...fields };
  expect(read(message).parts).toEqual([{ type: "reasoning", text: "hm" }]);
  expect(edit(message, "reasoning", null)).toBe(message);
});
