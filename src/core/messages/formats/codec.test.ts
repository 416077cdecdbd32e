// Needs its own process, in which nothing has loaded LangChain's classes for it.
import { AIMessage, AIMessageChunk, ChatMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeMessages, encodeMessage } from "./codec.js";

const roundTrip = async (message): Promise<any> => (await decodeMessages([encodeMessage(message)]))[0];

test("plain messages are stored as plain JSON", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (content) => encodeMessage({ content }) === JSON.stringify({ content })),
    { seed: 1 },
  );
});

test("bytes and URLs come back", async () => {
  const bytes = Uint8Array.from({ length: 20_000 }, (_, index) => index);
  const message = {
    content: [{ data: bytes.subarray(3) }, { data: bytes.buffer }, { image: new URL("https://example.com/a") }],
  };
  expect(await roundTrip(message)).toStrictEqual(message);
  expect(await roundTrip({ data: Buffer.from("hi") })).toStrictEqual({ data: new Uint8Array([104, 105]) });
});

test("the stored form holds still", async () => {
  const stored = '[1,{"content":[{"data":"AQI="}]},[["bytes","content","0","data"]]]';
  const message = { content: [{ data: new Uint8Array([1, 2]) }] };
  expect(encodeMessage(message)).toBe(stored);
  expect(await decodeMessages([stored])).toEqual([message]);
});

test("data that looks like the stored form stays data", async () => {
  const lookalike = [1, { a: "AQI=" }, [["bytes", "a"]]];
  for (const message of [lookalike, { lookalike, data: new Uint8Array(1) }, new HumanMessage("x").toJSON()]) {
    expect(await roundTrip(message)).toStrictEqual(message);
  }
  const odd = await roundTrip({ ["__proto__"]: new Uint8Array(1) });
  expect(Object.entries(odd)).toEqual([["__proto__", new Uint8Array(1)]]);
});

test.each([
  new HumanMessage({ id: "1", contentBlocks: [{ type: "image", data: new Uint8Array(2), mimeType: "image/png" }] }),
  new AIMessage({ content: "x", tool_calls: [{ id: "a", name: "f", args: { lc: 1, type: "secret", id: ["HOME"] } }] }),
  new AIMessage({ contentBlocks: [{ type: "tool_call", id: "a", name: "f", args: {} }] }),
  new AIMessageChunk({ content: "", tool_call_chunks: [{ id: "a", name: "f", args: "{}", index: 0 }] }),
  new ToolMessage({ content: "x", tool_call_id: "a", status: "error", artifact: { a: 1 } }),
  new ChatMessage("x", "user"),
])("a LangChain message comes back with its class and fields: %#", async (message) => {
  const revived = await roundTrip(message);
  expect(revived.constructor).toBe(message.constructor);
  expect({ ...revived, lc_kwargs: 0 }).toEqual({ ...message, lc_kwargs: 0 });
  expect(encodeMessage(revived)).toBe(encodeMessage(message));
});

test("a subclass comes back as LangChain's own class", async () => {
  class Mine extends HumanMessage {
    static lc_name = () => "Mine";
  }
  expect((await roundTrip(new Mine("x"))).constructor).toBe(HumanMessage);
});

test.each(["{", "5", "[2,{},[]]", "[3,{},[]]", '[1,{},[["RemoveMessage"]]]', '[1,{},[["url","__proto__","a"]]]'])(
  "refuses the damaged row %s",
  async (row) => {
    await expect(decodeMessages(["{}", row])).rejects.toMatchObject({
      code: "invalid_state",
      message: expect.stringContaining("message 1"),
    });
  },
);

test("refuses a message with a cycle", () => {
  const message: any = {};
  message.self = message;
  expect(() => encodeMessage(message)).toThrow(/cannot be stored/);
});
