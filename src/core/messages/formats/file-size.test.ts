import { deflateSync } from "node:zlib";
import { HumanMessage } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { countO200k, createCounter } from "../counter.js";
import { canonical } from "../hash.js";
import { readEntry } from "../item.js";
import type { Part } from "./format.js";

const counter = createCounter(countO200k, 85);
const user = (block: object): object => ({ role: "user", content: [block] });
const partOf = (message: object): Part => readEntry(message, 0).entry.parts[0] as Part;
const tokensOf = (message: object): number => counter.part(partOf(message));
const file = (data: unknown, mediaType = "text/plain"): object => user({ type: "file", mediaType, data });

const text = "pedido;año;importe\nPED-48213;2026;40,50\n".repeat(50);
const bytes = Buffer.from(text);
const base64 = bytes.toString("base64");
const dataUrl = `data:text/csv;charset=utf-8;base64,${base64}`;

test.each<[string, object]>([
  ["base64", file(base64)],
  ["base64 in lines", file(base64.replace(/.{76}/g, "$&\r\n"))],
  ["base64 for URLs", file(bytes.toString("base64url"))],
  ["a Buffer", file(bytes)],
  ["an ArrayBuffer", file(new Uint8Array(bytes).buffer)],
  ["a data URL", file(new URL(dataUrl))],
  ["a data URL without base64", file(`data:text/plain,${encodeURIComponent(text)}`)],
  ["text in place of base64", file(text)],
  ["Latin-1", file(Buffer.from(text, "latin1"))],
  ["UTF-16", file(Buffer.from(`\ufeff${text}`, "utf16le"))],
  ["a vague media type", file(base64, "application/octet-stream")],
  ["AI SDK 7", file({ type: "data", data: bytes })],
  ["Chat Completions", user({ type: "file", file: { file_data: dataUrl } })],
  ["Responses", user({ type: "input_file", file_data: base64 })],
  ["the Agents SDK", user({ type: "input_file", file: dataUrl })],
  ["LangChain", new HumanMessage({ content: [{ type: "file", mimeType: "text/csv", data: base64 }] })],
])("a text file counts as its text: %s", (_, message) => {
  expect(partOf(message)).toMatchObject({ type: "media", text: "", contents: text });
  expect(tokensOf(message)).toBe(countO200k(text));
  expect(canonical(readEntry(message, 0).entry)).toBe("u0:m0:0:;");
});

test("LangChain's plain text block counts its data", () => {
  const message = new HumanMessage({ content: [{ type: "text-plain", mimeType: "text/plain", data: base64 }] });
  expect(partOf(message)).toMatchObject({ contents: text });
  expect(tokensOf(message)).toBeGreaterThan(countO200k(text));
});

test("the rest of a very long text file is estimated", () => {
  const part = partOf(file(Buffer.from(`a${"ñ".repeat(600_000)}`)));
  expect(part).toMatchObject({ contents: `a${"ñ".repeat(499_999)}`, tokens: 100_001 });
});

const drawn = deflateSync("BT (Factura) Tj ET").toString("latin1");
const stream = (fields: string): string => `9 0 obj\n<<${fields}>>\nstream\n${drawn}\nendstream\nendobj\n`;
const page = stream("/Length 26 /Filter /FlateDecode");
const listed = `%PDF-1.4\n<</Type/Pages/Count 3>>${`<</Type /Page>>${page}${page}`.repeat(3)}`;
const compressed = stream("/Type/ObjStm/Length 26") + stream("/Length1 9/Length 26") + page.repeat(4);

test.each([
  ["listed pages", listed, 3],
  ["a compressed list", `%PDF-1.5\n${compressed}`, 4],
  ["a compressed list, and one page changed later", `%PDF-1.5\n${compressed}<</Type/Page>>`, 4],
  ["a stated number", `%PDF-1.5\n<</Linearized 1/L 900/N 2/T 5>>${compressed}`, 2],
  ["no page to see", "%PDF-".padEnd(100_000, "x"), 5],
])("a PDF counts by its pages: %s", (_, pdf, pages) => {
  const data = btoa(pdf);
  const document = { type: "document", source: { type: "base64", media_type: "application/pdf", data } };
  expect(tokensOf(user(document))).toBe(pages * 3000);
  expect(tokensOf(user({ type: "input_file", file_data: data }))).toBe(pages * 3000);
  expect(tokensOf(file(Buffer.from(pdf, "latin1"), "application/pdf"))).toBe(pages * 3000);
  const content = { type: "web_fetch_result", url: "https://example.com/a.pdf", content: document };
  const fetched = { role: "assistant", content: [{ type: "web_fetch_tool_result", tool_use_id: "s", content }] };
  expect(tokensOf(fetched)).toBe(pages * 3000 + countO200k(partOf(fetched).text));
});

test.each([
  user({ type: "document", source: { type: "url", url: "https://example.com/a.pdf" } }),
  user({ type: "document", source: { type: "file", file_id: "file_1" } }),
  user({ type: "input_file", file_id: "file-1" }),
  user({ type: "input_file", file: { id: "file-1" } }),
  user({ type: "file", file: { file_id: "file-1" } }),
  file(new URL("https://example.com/a.txt")),
  file("https://example.com/a.mp3", "audio/mpeg"),
  file("file-Ab12Cd3", "application/pdf"),
  file({ type: "reference", reference: { openai: "file-1" } }),
  file(Buffer.from("PK\x03\x04\0\0"), "application/zip"),
])("a file whose size cannot be known says so: %#", (message) => {
  expect(partOf(message)).toMatchObject({ type: "media", sizeUnknown: true });
  expect(tokensOf(message)).toBe(85);
});

test.each([
  user({ type: "image_url", image_url: { url: "https://example.com/a.png" } }),
  user({ type: "input_file", file_data: `data:image/png;base64,${base64}` }),
  user({ type: "container_upload", file_id: "file_1" }),
  file(base64, "image/png"),
])("an image or an upload counts as mediaTokens: %#", (message) => {
  expect(partOf(message)).not.toHaveProperty("sizeUnknown");
  expect(tokensOf(message)).toBe(85);
});

test("an encrypted compaction counts by its length", () => {
  const encryptedContent = "gAAA".repeat(2000);
  const custom = { type: "custom", kind: "openai.compaction", providerOptions: { openai: { encryptedContent } } };
  for (const message of [
    { type: "compaction", encrypted_content: encryptedContent },
    { role: "assistant", content: [custom] },
  ]) {
    expect(tokensOf(message)).toBe(1338 + countO200k(partOf(message).text));
  }
});

test("a PDF in an image's place counts by its pages", () => {
  const bytes = Buffer.from(`%PDF-1.4\n${"<< /Type /Page >>\n".repeat(5)}`).toString("base64");
  const image = { type: "image_url", image_url: { url: `data:application/pdf;base64,${bytes}` } };
  expect(tokensOf({ role: "user", content: [image] })).toBe(15_000);
});
