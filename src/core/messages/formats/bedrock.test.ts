import { expect, test } from "vitest";
import { base64, edit, read } from "../../../../test/support/format-probe.js";
import { bedrock } from "./bedrock.js";

const user = (...content) => ({ role: "user", content });
const assistant = (...content) => ({ role: "assistant", content });
const image = { image: { format: "png", source: { bytes: base64 } } };
const toolUse = { toolUseId: "a", name: "find", input: { order: 7 } };
const point = { cachePoint: { type: "default", ttl: "1h" } };

test("reads a call, and replaces its input only with an object", () => {
  const message = assistant({ text: "One moment." }, { toolUse });
  expect(read(message).parts).toEqual([
    { type: "text", text: "One moment." },
    { type: "call", id: "a", name: "find", text: '{"order":7}' },
  ]);
  expect(edit(message, "call", '{"a":1}').content[1]).toEqual({ toolUse: { ...toolUse, input: { a: 1 } } });
  expect(edit(message, "call", "words")).toBe(message);
});

test("a result is all its text, JSON and sources, and keeps its status and media when it is shortened", () => {
  const notes = { document: { name: "notes", source: { text: "Fragile" } } };
  const content = [{ text: "Late" }, image, { json: { days: 2 } }, { json: null }, notes];
  const message = user({ toolResult: { toolUseId: "a", status: "error", content } });
  expect(read(message)).toEqual({
    role: "tool",
    citable: true,
    asides: ["title: notes"],
    parts: [
      { type: "result", id: "a", status: "failed", text: 'Late\n{"days":2}\nnull\nFragile' },
      { type: "media", kind: "image", text: "" },
    ],
  });
  expect(edit(message, "result", "Short")).toEqual(
    user({ toolResult: { toolUseId: "a", status: "error", content: [{ text: "Short" }, image] } }),
  );
  expect(edit(message, "media", "Gone").content[0].toolResult.content).toEqual(content.with(1, { text: "Gone" }));
});

test("what the provider ran or signed does not change", () => {
  const result = { toolResult: { toolUseId: "a", content: [{ text: "Found" }] } };
  const ran = assistant({ toolUse: { ...toolUse, type: "server_tool_use" } }, result);
  const signed = assistant({ toolUse: { ...toolUse, reasoningSignature: "s" } });
  expect(read(ran).role).toBe("assistant");
  for (const message of [ran, signed])
    for (const type of ["call", "result"]) expect(edit(message, type, "{}")).toBe(message);
});

test.each([
  [{ reasoningContent: { reasoningText: { text: "hm", signature: "s" } } }, "hm", true],
  [{ reasoningContent: { redactedContent: new Uint8Array(4) } }, "", true],
  [{ reasoningContent: { reasoningText: { text: "hm", signature: null } } }, "hm", undefined],
  [{ reasoning: { text: "hm", signature: "s" } }, "hm", true],
])("only signed reasoning is bound and can be removed: %#", (block, text, bound) => {
  const message = assistant(block, { text: "Yes" });
  expect(read(message).parts[0]).toEqual({ type: "reasoning", text, bound });
  expect(edit(message, "reasoning", null)).toEqual(bound ? assistant({ text: "Yes" }) : message);
});

test.each([
  [
    { document: { name: "bill", format: "pdf", source: { s3Location: { uri: "s3://b/k" } } } },
    "file",
    "bill",
    "s3://b/k",
  ],
  [{ video: { format: "mp4", source: { location: { type: "s3", uri: "s3://b/v" } } } }, "file", "", "s3://b/v"],
  [{ image: { format: "png", source: { url: "https://shop.example/a" } } }, "image", "", "https://shop.example/a"],
  [{ audio: { format: "mp3", source: { bytes: { __bytes_encoded__: true, data: base64 } } } }, "audio", "", undefined],
  [{ guardContent: image }, "image", "", undefined],
])("media has a name and an address, and can become text: %#", (block, kind, text, address) => {
  expect(read(user(block)).parts).toEqual([
    { type: "media", kind, text, address, sizeUnknown: kind === "file" || undefined },
  ]);
  expect(edit(user(block), "media", "Gone")).toEqual(user({ text: "Gone" }));
});

test.each([
  (text) => ({ guardContent: { text: { text, qualifiers: ["query"] } } }),
  (text) => ({ document: { name: "notes", source: { text } } }),
  (text) => ({ document: { name: "notes", source: { content: [{ text }] } } }),
  (text) => ({ searchResult: { title: "Returns", source: "help", content: [{ text }] } }),
  (text) => ({ citationsContent: { content: [{ text }], citations: [] } }),
  (text) => ({ text, offloaded: { method: "truncate" }, image: null }),
])("text inside a block is read and shortened in place: %#", (block) => {
  expect(read(user(block("Long"))).parts.at(-1)).toEqual({ type: "text", text: "Long" });
  expect(edit(user(block("Long")), "text", "Short")).toEqual(user(block("Short")));
});

test.each([
  ["csv", new TextEncoder().encode("año,7"), { contents: "año,7" }],
  ["txt", { __bytes_encoded__: true, data: btoa("Hola") }, { contents: "Hola" }],
  ["pdf", btoa("%PDF-1.4 /Type /Page /Type /Page"), { tokens: 6000 }],
  ["docx", base64, { sizeUnknown: true }],
])("a %s document has its size", (format, bytes, size) => {
  const { parts } = read(user({ document: { name: "bill", format, source: { bytes } } }));
  expect(parts).toEqual([{ type: "media", kind: "file", text: "bill", ...size }]);
});

test("a cache point is a mark and no part, goes after added text, and comes off with it", () => {
  const result = user({ toolResult: { toolUseId: "a", content: [] } }, point);
  expect(read(result)).toEqual({
    role: "tool",
    cacheMark: point.cachePoint,
    parts: [{ type: "result", id: "a", text: "" }],
  });
  const mark = (message) => bedrock.markCache?.(message, "Sum", point.cachePoint) as object;
  const joined = mark(bedrock.addText(user({ text: "Hola" }), "Sum", "start"));
  expect(joined).toEqual(user({ text: "Sum" }, point, { text: "Hola" }));
  expect(mark(joined)).toBe(joined);
  expect(bedrock.removeText(joined, "Sum", "start")).toEqual(user({ text: "Hola" }));
  expect(bedrock.removeText(mark(bedrock.create("user", "Sum")), "Sum", "start")).toBeUndefined();
});

test.each([
  ["citationsContent", { documentPage: { documentIndex: 0 } }, { web: { url: "https://shop.example" } }],
  ["citations", { type: "documentPage", documentIndex: 0 }, { type: "web", url: "https://shop.example" }],
])("%s by place become their text, and those by address stay", (key, byPlace, byAddress) => {
  const cited = (location) => ({ [key]: { content: [{ text: "30 " }, { text: "days" }], citations: [{ location }] } });
  const message = assistant(cited(byPlace), cited(byAddress));
  const plain = bedrock.dropCitations?.(message);
  expect(plain).toEqual(assistant({ text: "30 days" }, cited(byAddress)));
  expect([read(message).cites, read(plain).cites]).toEqual([true, undefined]);
});

test("changes of tools and a provider's summary stand, and injected text is not the user's", () => {
  expect(read({ role: "system", content: [{ toolAddition: { tool: { name: "refund" } } }] })).toMatchObject({
    standing: "tools",
    parts: [{ type: "other", text: expect.stringContaining("refund") }],
  });
  expect(read(assistant({ summary: { text: "So far", signature: "s" } })).standing).toBe("compaction");
  expect(read(user({ injected: { text: "Be brief", source: "app" } })).parts).toEqual([
    { type: "other", text: "Be brief" },
  ]);
});

test.each([
  [user({ text: "x" }, { hologram: {} }), 'block with the key "hologram" is not understood: remove it'],
  [user({ text: "x" }, { $unknown: ["hologram", {}] }), '"$unknown"'],
  [user({ text: "x" }, {}), "with no keys"],
  [user({ text: "x", toolUse }), '"text", "toolUse": give each a block of its own'],
  [user({ toolResult: { content: [{ rows: [] }] } }), 'toolResult with the key "rows"'],
  [user({ toolResult: { content: "x" } }), "toolResult's content must be a list"],
  [user({ image: "https://shop.example/a" }), "image must be an object, not a string"],
  [user({ text: 5 }), "must be a string"],
  [assistant({ toolUse: { toolUseId: "a" } }), "has no name"],
])("refuses what it does not understand, by name: %#", (message, reason) => {
  expect(() => read(message)).toThrow(reason);
});
