import { AIMessage, HumanMessage, RemoveMessage } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { base64, formatFor, read } from "../../../../test/support/format-probe.js";
import { defaultFormat, formatOf } from "./detect.js";

const user = (...content) => ({ role: "user", content });
const cached = { type: "text", text: "Hola", cache_control: { type: "ephemeral" } };

test.each([
  [undefined, { role: "developer", content: "x", id: "1" }],
  [undefined, user(cached)],
  ["openai-chat", user({ type: "file", file: { file_id: "f" } })],
  ["openai-chat", { role: "tool", content: "x" }],
  ["openai-responses", user({ type: "input_text", text: "x" })],
  ["anthropic", user(cached, { type: "image", source: {} })],
  ["anthropic", { type: "message", role: "assistant", content: [cached], stop_reason: null }],
  ["ai-sdk", user({ type: "image", image: "x" })],
  ["ai-sdk", user({ type: "file", data: "x" })],
  ["langchain", new HumanMessage("x")],
  ["bedrock", user({ text: "x" })],
  ["gemini", { parts: [{ text: "x" }] }],
  [undefined, user(cached, { cachePoint: { type: "default" } })],
  [undefined, { role: "tool", content: [{ text: "a row", id: 7 }] }],
  [undefined, { role: "user", content: "x", parts: [{ text: "x" }] }],
])("detects %s: %#", (name, message) => {
  expect(formatOf(message)?.name).toBe(name);
});

test("the same words read the same however they are written", () => {
  for (const message of [
    { role: "user", content: "Hola", id: "1" },
    user(cached),
    user({ type: "input_text", text: "Hola" }),
    user({ text: "Hola" }),
    { role: "user", parts: [{ text: "Hola" }] },
    new HumanMessage("Hola"),
  ]) {
    const { cacheMark, ...entry } = read(message);
    expect(entry).toStrictEqual({ role: "user", parts: [{ type: "text", text: "Hola" }] });
  }
});

test("an unknown part gives its words and never its bytes", () => {
  const part = {
    type: "hologram",
    caption: "ORD-7",
    data: "ORD-8",
    nested: [base64, Buffer.from("abc"), { base64: "aGk=" }],
  };
  expect(read(user(part)).parts).toEqual([
    { type: "other", text: '{"type":"hologram","caption":"ORD-7","data":"ORD-8","nested":[null,null,{}]}' },
  ]);
});

test.each([
  [null, "must be an object, not null"],
  [["user", "x"], "must be an object, not a list"],
  [{ content: "x" }, "no role"],
  [{ type: "note", content: "x" }, "no role"],
  [{ role: "bot", content: "x" }, 'role is "bot"'],
  [{ role: "user", content: 5 }, "content must be a string or a list of parts, not a number"],
  [user("x"), "content[0] must be an object"],
  [user({ type: "text" }), "text of a part must be a string"],
  [{ role: "assistant", tool_calls: {} }, "tool_calls must be a list"],
  [{ role: "assistant", tool_calls: [{ function: {} }] }, "has no name"],
  [{ type: "function_call", arguments: "{}" }, "has no name"],
  [{ id: "1", role: "assistant", parts: [{ type: "text", text: "x" }] }, "convertToModelMessages"],
  [{ id: "1", role: "assistant", parts: [] }, "convertToModelMessages"],
  [user({ toolRequest: { name: "find" } }), 'content[0] has the key "toolRequest" and no type'],
  [user(cached, { toolResult: {} }), 'content[1] has the key "toolResult" and no type'],
  [{ role: "assistant", content: "", toolCalls: [{ function: { name: "find" } }] }, "put them under tool_calls"],
  [{ role: "assistant", content: "", toolInvocations: [{ toolName: "find" }] }, "convertToModelMessages"],
  [{ role: "assistant", content: "Ok", parts: [{ type: "tool-invocation" }] }, "convertToModelMessages"],
  [new AIMessage("x").toJSON(), "serialized LangChain message"],
  [new RemoveMessage({ id: "1" }), "RemoveMessage"],
])("refuses a malformed message with the reason: %#", (message, reason) => {
  expect(() => read(message)).toThrow(reason);
});

test.each(["start", "end"] as const)("text added at the %s keeps everything, and comes off again", (side) => {
  for (const message of [
    { role: "user", content: "Hola", mine: 1 },
    { role: "user", content: "" },
    { ...user({ type: "image", source: {} }, cached), mine: 1 },
    user({ type: "input_text", text: "Hola" }),
    new HumanMessage({ content: "Hola", id: "1" }),
    user({ text: "Hola" }, { cachePoint: { type: "default" } }),
    { role: "user", parts: [{ text: "Hola" }], mine: 1 },
  ]) {
    const format = formatFor(message);
    const joined = format.addText(message, "$& summary", side);
    expect(formatOf(joined)).toBe(formatOf(message));
    expect(read(joined).parts.at(side === "start" ? 0 : -1)?.text).toContain("$& summary");
    expect(format.removeText(joined, "$& summary", side)).toEqual(message);
    expect(format.removeText(message, "absent", side)).toBe(message);
  }
});

test("added text comes off after a host has reshaped the content", () => {
  const remove = (message) => defaultFormat.removeText(message, "Sum", "start");
  expect(remove(user({ ...cached, text: "Sum\n\nHola" }))).toEqual(user(cached));
  for (const content of ["Sum\nHola", "SumHola"])
    expect(remove({ role: "user", content })).toEqual({ role: "user", content: "Hola" });
  expect(remove({ role: "user", content: "Sum" })).toBeUndefined();
  expect(remove(user({ ...cached, text: "Sum" }))).toBeUndefined();
});
