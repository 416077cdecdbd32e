import { describe, expect, test } from "vitest";
import { base64, edit, read } from "../../../../test/support/format-probe.js";
import { groupExchanges } from "../exchanges.js";

const snakeCased = (value) =>
  JSON.parse(JSON.stringify(value).replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, "_$&").toLowerCase()));

describe.each([
  ["camelCase", (value) => value],
  ["snake_case", snakeCased],
])("in %s", (_, spell) => {
  const user = (...parts) => spell({ role: "user", parts });
  const model = (...parts) => spell({ role: "model", parts });
  const answer = (response, more = {}) => user({ functionResponse: { name: "find", response, ...more } });
  const functionCall = { name: "find", args: { order: 7 } };
  const inlineData = { mimeType: "image/png", data: base64 };

  test("reads thoughts, and calls with or without ids or arguments", () => {
    const message = model({ text: "hm", thought: true }, { functionCall }, { functionCall: { id: "b", name: "now" } });
    expect(read(message).role).toBe("assistant");
    expect(read(message).parts).toEqual([
      { type: "reasoning", text: "hm" },
      { type: "call", name: "find", text: '{"order":7}' },
      { type: "call", id: "b", name: "now", text: "" },
    ]);
    expect(edit(message, "reasoning", null)).toBe(message);
    expect(edit(model({ functionCall }), "call", "{}")).toEqual(model({ functionCall: { name: "find", args: {} } }));
  });

  test.each([
    ["text", { text: "Yes" }],
    ["call", { functionCall }],
    ["media", { inlineData }],
  ])("a signed %s part does not change", (type, part) => {
    const message = model({ ...part, thoughtSignature: "s" }, { thoughtSignature: "t" });
    expect(read(message).parts).toMatchObject([{ type }]);
    expect(edit(message, type, "{}")).toBe(message);
  });

  test.each([
    [{ output: "Late" }, "Late", undefined, "output"],
    [{ result: [1] }, "[1]", undefined, "result"],
    [{ days: 2 }, '{"days":2}', undefined, "output"],
    [{ days: 2, error: null }, '{"days":2,"error":null}', undefined, "output"],
    [{ error: "Down" }, "Down", "failed", "error"],
    [{ error: "Down", code: 5 }, '{"error":"Down","code":5}', "failed", "error"],
  ])("the response %j stays an object when it is shortened", (response, text, status, key) => {
    expect(read(answer(response))).toEqual({ role: "tool", parts: [{ type: "result", name: "find", text, status }] });
    expect(edit(answer(response), "result", "Short")).toEqual(answer({ [key]: "Short" }));
  });

  test("a response may go on, and hold media that stays", () => {
    const message = answer({}, { id: "a", willContinue: true, parts: [{ inlineData }] });
    expect(read(message).parts).toMatchObject([{ id: "a", status: "running" }, { kind: "image" }]);
    expect(edit(message, "media", "Gone")).toBe(message);
  });

  test("a file has a name and an address, and becomes text without its metadata", () => {
    const fileData = { mimeType: "video/mp4", fileUri: "gs://b/v", displayName: "unboxing" };
    const message = user({ fileData, videoMetadata: { fps: 1 } });
    expect(read(message).parts).toEqual([
      { type: "media", kind: "file", text: "unboxing", address: "gs://b/v", sizeUnknown: true },
    ]);
    expect(edit(message, "media", "Gone")).toEqual(user({ text: "Gone" }));
  });

  test("a text file counts as its text", () => {
    const message = user({ inlineData: { mimeType: "text/csv", data: btoa("a,7") } });
    expect(read(message).parts).toEqual([{ type: "media", kind: "file", text: "", contents: "a,7" }]);
  });

  test("code and tools that Google ran are calls and results that do not change", () => {
    const message = model(
      { executableCode: { language: "PYTHON", code: "1/0" } },
      { codeExecutionResult: { outcome: "OUTCOME_FAILED", output: "ZeroDivisionError" } },
      { toolCall: { id: "a", toolType: "URL_CONTEXT", args: { page: 1 } } },
      { toolResponse: { id: "a", toolType: "URL_CONTEXT", response: { found: true } } },
    );
    expect(read(message).role).toBe("assistant");
    expect(read(message).parts).toEqual([
      { type: "call", name: "code_execution", text: "1/0" },
      { type: "result", name: "code_execution", text: "ZeroDivisionError", status: "failed" },
      { type: "call", id: "a", name: "url_context", text: '{"page":1}' },
      { type: "result", id: "a", name: "url_context", text: '{"found":true}' },
    ]);
    for (const type of ["call", "result"]) expect(edit(message, type, "{}")).toBe(message);
  });

  test("keys that Python wrote as null are not there", () => {
    const message = { ...user({ text: null, functionCall: null, thought: null, inlineData }), role: null };
    expect(read(message)).toEqual({ role: "user", parts: [{ type: "media", kind: "image", text: "" }] });
  });

  test("the chunks of a streamed reply stay with the responses to their calls", () => {
    const chunks = [
      model({ text: "One moment." }),
      model({ functionCall }),
      model({ functionCall }),
      model({ text: "" }),
    ];
    const items = [...chunks, { ...answer({}), role: "function" }].map((message) => ({ entry: read(message) }));
    expect(groupExchanges(items as any)).toHaveLength(1);
  });
});

test.each([
  [{ role: "user", parts: [{ hologram: {} }] }, 'part with the key "hologram" is not understood: remove it'],
  [{ role: "user", parts: [{ text: "x", inline_data: {} }] }, "give each a block of its own"],
  [{ role: "user", parts: ["x"] }, "parts[0] must be an object, not a string"],
  [{ role: "user", parts: { text: "x" } }, "parts must be a list"],
  [{ role: "assistant", parts: [{ text: "x" }] }, "role assistant: use user or model"],
  [{ role: "model", parts: [{ function_call: "find" }] }, "function_call must be an object"],
])("refuses what it does not understand, by name: %#", (message, reason) => {
  expect(() => read(message)).toThrow(reason);
});
