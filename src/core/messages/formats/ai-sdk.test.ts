import { type ModelMessage, modelMessageSchema } from "ai";
import { type ModelMessage as ModelMessage7, modelMessageSchema as schema7 } from "ai-7";
import { expect, test } from "vitest";
import { base64, edit, read } from "../../../../test/support/format-probe.js";
import { aiSdk } from "./ai-sdk.js";

const ids = { toolCallId: "a", toolName: "find" };
const call = { type: "tool-call", ...ids, input: { q: 1 } } as const;
const result = (output) => ({ role: "tool", content: [{ type: "tool-result", ...ids, output }] });

test.each([
  [{ type: "text", value: "ok" }, "ok", "text"],
  [{ type: "json", value: { a: 1 } }, '{"a":1}', "text"],
  [{ type: "error-json", value: { a: 1 } }, '{"a":1}', "error-text"],
  [
    {
      type: "content",
      value: [
        { type: "text", text: "ok" },
        { type: "image-data", data: base64, mediaType: "image/png" },
      ],
    },
    "ok",
    "content",
  ],
])("a shortened result passes both versions' schemas: %#", (output, text, type) => {
  expect(read(result(output)).parts[0]).toMatchObject({ type: "result", id: "a", name: "find", text });
  const edited = edit(edit(result(output), "result", "cut"), "media", "[image]");
  expect(edited.content[0].output.type).toBe(type);
  expect(read(edited).parts[0].text).toMatch(/^cut/);
  for (const schema of [modelMessageSchema, schema7]) expect(schema.safeParse(edited).success).toBe(true);
});

test("a text file in a result is part of its text", () => {
  const message = result({
    type: "content",
    value: [{ type: "file", mediaType: "text/plain", data: { type: "text", text: "notes" } }],
  });
  expect(read(message).parts).toMatchObject([{ type: "result", text: "notes" }]);
  expect(schema7.safeParse(edit(message, "result", "cut")).success).toBe(true);
});

test("files read by their media type, and inline text as text", () => {
  const message: ModelMessage7 = {
    role: "user",
    content: [
      { type: "image", image: new Uint8Array(9) },
      { type: "file", mediaType: "audio/wav", filename: "a.wav", data: { type: "data", data: base64 } },
      { type: "file", mediaType: "text/plain", data: { type: "text", text: "notes" } },
    ],
  };
  expect(read(message).parts).toEqual([
    { type: "media", kind: "image", text: "" },
    { type: "media", kind: "audio", text: "a.wav" },
    { type: "text", text: "notes" },
  ]);
});

test("only Claude's reasoning is bound", () => {
  const openai = { type: "reasoning", text: "b", providerOptions: { openai: { itemId: "rs_1" } } } as const;
  const message: ModelMessage = {
    role: "assistant",
    content: [{ type: "reasoning", text: "a", providerOptions: { anthropic: { signature: "s" } } }, openai, call],
  };
  expect(edit(message, "reasoning", null).content).toEqual([openai, call]);
});

test("calls that are signed, run by the provider or up for approval keep their arguments", () => {
  expect(edit({ role: "assistant", content: [call] }, "call", "{}").content[0].input).toEqual({});
  for (const content of [
    [{ ...call, providerOptions: { google: { thoughtSignature: "s" } } }],
    [{ ...call, providerExecuted: true }],
    [call, { type: "tool-approval-request", approvalId: "p", toolCallId: "a" }],
  ]) {
    const message = { role: "assistant", content };
    expect(edit(message, "call", "{}")).toBe(message);
  }
});

test("an approval's answer and a denial read as the tool's turn", () => {
  const answer: ModelMessage = {
    role: "tool",
    content: [{ type: "tool-approval-response", approvalId: "p", approved: false, reason: "too dear" }],
  };
  expect(read(answer)).toEqual({
    denies: ["p"],
    role: "tool",
    parts: [{ type: "other", text: expect.stringContaining("too dear") }],
    refersTo: ["p"],
  });
  expect(read(result({ type: "execution-denied", reason: "No" })).parts[0].text).toBe("Execution denied. No");
});

test("new messages suit middleware's prompt too", () => {
  expect(aiSdk.create("user", "hi")).toEqual({ role: "user", content: [{ type: "text", text: "hi" }] });
  expect(aiSdk.create("system", "hi")).toEqual({ role: "system", content: "hi" });
});
