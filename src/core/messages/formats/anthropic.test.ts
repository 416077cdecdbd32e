import type { MessageParam } from "@anthropic-ai/sdk/resources/messages";
import { expect, test } from "vitest";
import { base64, edit, read } from "../../../../test/support/format-probe.js";

const image = { type: "image", source: { type: "base64", media_type: "image/png", data: base64 } } as const;
const thinking = { type: "thinking", thinking: "hm", signature: "s" } as const;
const use = { type: "tool_use", id: "a", name: "find", input: { q: 1 } } as const;
const cache_control = { type: "ephemeral" } as const;

test("thinking is bound: it can be removed and never rewritten", () => {
  const message: MessageParam = {
    role: "assistant",
    content: [thinking, { type: "redacted_thinking", data: base64 }, use],
  };
  expect(read(message).parts.slice(0, 2)).toEqual([
    { type: "reasoning", text: "hm", bound: true },
    { type: "reasoning", text: "", bound: true },
  ]);
  expect(edit(message, "reasoning", "short")).toBe(message);
  expect(edit(message, "reasoning", null).content).toEqual([use]);
  expect(edit({ role: "assistant", content: [thinking] }, "reasoning", null)).toBeUndefined();
});

test("arguments are replaced only by a JSON object", () => {
  const message: MessageParam = { role: "assistant", content: [use] };
  expect(edit(message, "call", '{"q":2}').content[0].input).toEqual({ q: 2 });
  for (const answer of ["{cut", "[1]", null]) expect(edit(message, "call", answer)).toBe(message);
});

test("a result's text is replaced as one, keeping its image and cache mark", () => {
  const message: MessageParam = {
    role: "user",
    content: [
      {
        type: "tool_result",
        tool_use_id: "a",
        is_error: true,
        content: [
          { type: "text", text: "one" },
          image,
          { type: "document", source: { type: "text", media_type: "text/plain", data: "both" } },
          { type: "text", text: "two", cache_control },
        ],
      },
    ],
  };
  expect(read(message)).toEqual({
    role: "tool",
    citable: true,
    cacheMark: { type: "text", cache_control },
    parts: [
      { type: "result", id: "a", text: "one\nboth\ntwo", status: "failed" },
      { type: "media", kind: "image", text: "" },
    ],
  });
  expect(edit(message, "result", "cut").content).toEqual([
    {
      type: "tool_result",
      tool_use_id: "a",
      is_error: true,
      content: [{ type: "text", text: "cut", cache_control }, image],
    },
  ]);
  expect(edit(message, "media", "[image]").content[0].content[1]).toEqual({ type: "text", text: "[image]" });
});

test("a server tool stays in the assistant's turn, unchanged and without its ciphertext", () => {
  const message: MessageParam = {
    role: "assistant",
    content: [
      { type: "server_tool_use", id: "s", name: "web_search", input: { query: "iva" } },
      {
        type: "web_search_tool_result",
        tool_use_id: "s",
        content: [{ type: "web_search_result", title: "IVA", url: "https://example.com", encrypted_content: "secret" }],
      },
    ],
  };
  expect(read(message)).toMatchObject({
    role: "assistant",
    parts: [
      { type: "call", id: "s" },
      { type: "result", id: "s", text: expect.stringContaining("IVA") },
    ],
  });
  expect(JSON.stringify(read(message))).not.toContain("secret");
  expect(edit(message, "result", "cut")).toBe(message);
  expect(edit(message, "call", "{}")).toBe(message);
});

test("documents given as text count and shorten as text, and a PDF is media", () => {
  const message: MessageParam = {
    role: "user",
    content: [
      { type: "document", source: { type: "text", media_type: "text/plain", data: "one" } },
      { type: "document", source: { type: "content", content: [{ type: "text", text: "two" }] } },
      { type: "search_result", title: "FAQ", source: "kb", content: [{ type: "text", text: "three" }] },
      { type: "document", title: "Terms", source: { type: "base64", media_type: "application/pdf", data: base64 } },
    ],
  };
  expect(read(message).parts.map((part) => part.text)).toEqual(["one", "two", "FAQ kb", "three", "Terms"]);
  expect(read(edit(message, "text", "x")).parts.map((part) => part.text)).toEqual(["x", "x", "FAQ kb", "x", "Terms"]);
});
