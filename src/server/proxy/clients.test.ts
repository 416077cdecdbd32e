import Anthropic from "@anthropic-ai/sdk";
import { MockLanguageModelV3, simulateReadableStream } from "ai/test";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { CLIENTS, INSTRUCTIONS, TURNS } from "../../../test/support/clients.js";
import { bearer, longChat, SUMMARY, testServer } from "../../../test/support/mock-upstream.js";
import { replyTo, strictProvider } from "../../../test/support/strict-provider.js";

describe.each(Object.entries(CLIENTS))("%s", (name, converse) => {
  test("holds a long, streamed, tool-using conversation through the proxy", async () => {
    const upstream = await strictProvider({ contextWindow: 600 });
    const settings = { maxTokens: 600, background: true };
    const server = await testServer({ upstream: upstream.url, accessToken: "our-token", settings });
    await converse(server.url, { apiKey: "our-token:sk-theirs", stream: true });

    expect(upstream.refused).toEqual([]);
    expect(upstream.chats()).toHaveLength(2 * TURNS);
    expect(upstream.summaries().length).toBeGreaterThan(2);
    for (const { url, headers } of upstream.received) {
      expect(url).toBe(upstream.received[0].url);
      expect(headers["x-api-key"] ?? headers["api-key"] ?? headers.authorization).toMatch(/^(Bearer )?sk-theirs$/);
      expect("anthropic-version" in headers).toBe(name.includes("Anthropic"));
    }
    expect(String(upstream.summaries()[0].bytes)).toContain("arrives on Monday");
    const last = String(upstream.chats().at(-1).bytes);
    for (const kept of [SUMMARY, "ORD-7000", INSTRUCTIONS]) expect(last).toContain(kept);
  });

  test("holds one under the agent preset, whose cleared results and arguments the provider takes", async () => {
    const upstream = await strictProvider({ contextWindow: 2000, note: "Ask the depot for its log. ".repeat(20) });
    const server = await testServer({ upstream: upstream.url, settings: { preset: "agent", maxTokens: 2000 } });
    const route = "It was scanned at one more stop. ".repeat(40);
    await converse(server.url, { apiKey: "key", stream: true, route });

    expect(upstream.refused).toEqual([]);
    const sent = upstream.chats().map(({ bytes }) => String(bytes));
    const firstCleared = sent.find((body) => body.includes("Cleared to save room: the result of find ORD-7000"));
    expect(firstCleared).toMatch(/_cleared\\?":\\?"note, \d+ characters/);
    expect(firstCleared).not.toContain(SUMMARY);
    for (const kept of [SUMMARY, "Where is order ORD-7000?", route]) expect(sent.at(-1)).toContain(kept);
    expect((await server.json("/v1/chats", undefined, bearer("key"))).chats).toHaveLength(1);
  });

  test.each([true, false])("holds one with the server's own model (stream: %s)", async (stream) => {
    const model = scriptedModel(({ prompt }) => {
      const { texts, input } = replyTo(prompt.at(-1).role === "tool", JSON.stringify(prompt.at(-1)));
      const call = { type: "tool-call", toolCallId: `call_${model.doStreamCalls.length}`, toolName: "find", input };
      return texts?.map((delta) => ({ type: "text-delta", id: "0", delta })) ?? [call];
    });
    await converse((await testServer({ model })).url, { apiKey: "key", stream, turns: 10 });
    const { prompt, tools } = model.doStreamCalls.at(-1);
    expect(tools).toMatchObject([{ name: "find", inputSchema: { properties: { order: { type: "string" } } } }]);
    expect(prompt[0]).toEqual({ role: "system", content: INSTRUCTIONS });
    expect(prompt[1].content[0].text).toContain(SUMMARY);
    expect(prompt.at(-1).content).toMatchObject([{ type: "tool-result", toolName: "find" }]);
  });
});

function scriptedModel(parts) {
  const end = { finishReason: { unified: "stop" }, usage: { inputTokens: { total: 5 }, outputTokens: { total: 2 } } };
  return new MockLanguageModelV3({
    modelId: "scripted",
    doGenerate: async () => ({ ...end, content: [{ type: "text", text: SUMMARY }] }),
    doStream: async (options) => {
      const chunks = [...parts(options), { type: "finish", ...end }];
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

describe("the server's own model", () => {
  const word = { type: "text-delta", id: "0", delta: "Hi" };

  test("is listed to both clients", async () => {
    const { url } = await testServer({ model: scriptedModel(() => []) });
    for (const client of [
      new OpenAI({ baseURL: `${url}/v1`, apiKey: "k" }),
      new Anthropic({ baseURL: url, apiKey: "k" }),
    ]) {
      expect((await client.models.list()).data).toMatchObject([{ id: "scripted" }]);
    }
  });

  test.each(Object.entries(CLIENTS))("fails in mid-stream as an error that %s throws", async (_, converse) => {
    const { url } = await testServer({
      model: scriptedModel(() => [word, { type: "error", error: new Error("gone") }]),
    });
    await expect(converse(url, { apiKey: "k", stream: true })).rejects.toMatchObject({
      message: expect.stringContaining("gone"),
    });
  });

  test.each([
    [{ previous_response_id: "resp_1" }, "previous_response_id"],
    [{ input: [{ type: "item_reference", id: "msg_1" }] }, "item_reference"],
    [{ tools: [{ type: "web_search" }] }, "--upstream"],
  ])("refuses a request with %j, and says why", async (fields, cause) => {
    const server = await testServer({ model: scriptedModel(() => [word]) });
    expect((await server.json("/v1/responses", { input: "Hi", ...fields })).error.message).toContain(cause);
  });

  test("is asked again after an overflow", async () => {
    const overflow = { type: "error", error: new Error("no room in the context length") };
    const model = scriptedModel(({ prompt }) => [prompt.length > 10 ? overflow : word]);
    const server = await testServer({ model, settings: { maxTokens: 4000 } });
    const { choices, usage } = await server.json("/v1/chat/completions", { messages: longChat(20) });
    expect([choices[0].message.content, usage.total_tokens, model.doStreamCalls.length]).toEqual(["Hi", 7, 2]);
  });

  test("refuses an image instead of dropping it", async () => {
    const server = await testServer({ model: scriptedModel(() => [word]), settings: { maxTokens: 4000 } });
    const messages = [
      { role: "user", content: [{ type: "image_url", image_url: { url: "data:image/png;base64,AA" } }] },
    ];
    expect((await server.json("/v1/chat/completions", { messages })).error.message).toContain("--upstream");
  });
});
