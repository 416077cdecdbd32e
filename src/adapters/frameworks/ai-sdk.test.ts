import * as six from "ai";
import * as seven from "ai-7";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import * as script from "../../../test/support/shop-script.js";
import { memoryStore } from "../../index.js";
import { recallTool, summarizerMiddleware } from "./ai-sdk.js";

const { SYSTEM, SUMMARY, aborting, converse, lookUp, recallApart, recorder, request } = script;
const look_up = { inputSchema: z.object({ order: z.string() }), execute: ({ order }) => lookUp(order) };
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

function scripted(specificationVersion, answer) {
  function reply({ prompt }) {
    const textOf = (part) => part.text ?? part.output?.value ?? JSON.stringify(part.input);
    // `map` throws on string content, as providers do.
    const next = answer(
      prompt.map(({ role, content }) => ({ role, text: role === "system" ? content : content.map(textOf).join("\n") })),
    );
    const part = next.tool
      ? { type: "tool-call", toolCallId: "call_0", toolName: next.tool, input: JSON.stringify(next.input) }
      : { type: "text", text: next.text };
    return { content: [part], finishReason: { unified: next.tool ? "tool-calls" : "stop" }, usage, warnings: [] };
  }
  async function doStream(options) {
    const { content, finishReason } = reply(options);
    const text = ["start", "delta", "end"].map((step) => ({ type: `text-${step}`, id: "t", delta: content[0].text }));
    const parts = [...(content[0].text ? text : content), { type: "finish", finishReason, usage }];
    return { stream: ReadableStream.from(parts) };
  }
  const doGenerate = async (options) => reply(options);
  return { specificationVersion, provider: "test", modelId: "scripted", supportedUrls: {}, doGenerate, doStream };
}

const chatter = Array.from({ length: 21 }, (_, index) => ({
  role: index % 2 ? "assistant" : "user",
  content: lookUp(`note${index}`),
}));

describe.each([
  ["6", six, "v3"],
  ["7", seven, "v4"],
])("AI SDK %s", (_, ai: any, version) => {
  const wrap = (answer, ...given) =>
    ai.wrapLanguageModel({ model: scripted(version, answer), middleware: summarizerMiddleware(...given) });

  function chat(model, messages, tools = {}) {
    return async (content, stream = false) => {
      messages.push({ role: "user", content });
      const call = { model, system: SYSTEM, messages, tools: { look_up, ...tools }, stopWhen: ai.stepCountIs(20) };
      const result = stream ? ai.streamText(call) : await ai.generateText(call);
      let text = stream ? "" : result.text;
      for await (const piece of result.textStream ?? []) text += piece;
      messages.push(...((await result.responseMessages) ?? (await result.response).messages));
      return text;
    };
  }

  it("takes a user's tool loops and streams for one conversation", async () => {
    const [seen, store, messages] = [recorder(), memoryStore(), []];
    const user = ({ prompt }) => (prompt.length > 0 ? "nuria" : undefined);
    await converse(seen, () =>
      chat(wrap(seen.answer, seen.summarizer({ rememberUsers: true }), { store, user }), messages),
    );
    expect(JSON.stringify(seen.inputs)).not.toContain("earlier conversation");
  });

  it.each(["user", "system"])("holds a long conversation across a restart, with a %s summary", async (summaryRole) => {
    const [seen, store, messages] = [recorder(), memoryStore(), []];
    const start = () => chat(wrap(seen.answer, seen.summarizer({ summaryRole }), { store }), messages);
    await converse(seen, start, summaryRole);
    expect(JSON.stringify(messages)).not.toContain(SUMMARY);
  });

  it("clears old results under the agent preset, and reads one again", async () => {
    const seen = recorder();
    const summarizer = seen.summarizer(script.PRESET);
    await script.clearAndReread(seen, chat(wrap(seen.answer, summarizer), [], recallTool(summarizer)));
  });

  it("recalls from each conversation's own messages", async () => {
    const seen = recorder();
    const summarizer = seen.summarizer({ recall: "tool" });
    const [model, tools] = [wrap(seen.answer, summarizer), recallTool(summarizer)];
    await recallApart(seen, () => chat(model, [], tools));
  });

  it("gives a summary that stands alone list content", async () => {
    const seen = recorder();
    const messages = chatter.slice(1).map((message) => ({ ...message, role: "assistant" }));
    await ai.generateText({ model: wrap(seen.answer, seen.summarizer()), messages });
    expect(seen.inputs[0][0]).toEqual({ role: "user", text: expect.stringContaining(SUMMARY) });
  });

  it.each([false, true])("does not recurse when the wrapped model summarizes (background: %s)", async (background) => {
    const seen = recorder();
    const summarizer = seen.summarizer({
      background,
      model: async ({ messages }) => (await ai.generateText({ model, prompt: JSON.stringify(messages) })).text,
    });
    const reports = [];
    const answer = (input) => (input[0].text === SYSTEM ? seen.answer(input) : { text: SUMMARY });
    const model = wrap(answer, summarizer, { onReport: (report) => reports.push(report) });
    const ask = chat(model, [...chatter.slice(0, -1)]);
    for (const turn of [0, 1]) await ask(request(turn));
    await summarizer.idle();
    expect(reports).toHaveLength(seen.inputs.length);
    expect(reports.at(-1)).toMatchObject({ summary: SUMMARY, summarySource: "model" });
  });

  it("shares summaries between middleware of one scope, and never between scopes", async () => {
    const seen = recorder();
    const summarizer = seen.summarizer();
    const counts = [];
    for (const tenant of ["a", "a", "b"]) {
      const model = wrap(seen.answer, summarizer, { scope: ({ headers }) => headers.tenant });
      await ai.generateText({ model, messages: chatter, headers: { tenant } });
      counts.push(seen.transcripts.length);
    }
    expect(counts).toEqual([1, 1, 2]);
  });

  it("counts tools and the reply toward contextWindow", async () => {
    const seen = recorder();
    const call = { model: wrap(seen.answer, seen.summarizer({ contextWindow: 900 })), prompt: "Hello" };
    await ai.generateText({ ...call, tools: { look_up } });
    const tools = { look_up: { ...look_up, description: SYSTEM.repeat(6) } };
    await expect(ai.generateText({ ...call, tools })).rejects.toThrow("Set contextWindow");
    await expect(ai.generateText({ ...call, maxOutputTokens: 890 })).rejects.toThrow("Set contextWindow");
  });

  it("stops the summary model when the call is aborted", async () => {
    const [seen, { signal, signals, model }] = [recorder(), aborting()];
    const call = { model: wrap(seen.answer, seen.summarizer({ model })), messages: chatter, abortSignal: signal };
    await expect(ai.generateText(call)).rejects.toThrow("The user left");
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  });

  it("answers although onReport throws", async () => {
    const seen = recorder();
    const model = wrap(seen.answer, seen.summarizer(), { onReport: () => Promise.reject(new Error("full disk")) });
    expect(await chat(model, [])(request(0))).toBe("Answer 0.");
  });
});

it("refuses what it cannot do, and names the fix", () => {
  const { summarizer } = recorder();
  const replacing = summarizer({ outputMessagesKey: "messages" });
  expect(() => summarizerMiddleware(replacing)).toThrow('Use "llm_input_messages"');
  expect(() => recallTool(replacing)).toThrow("deletes them");
  expect(() => summarizerMiddleware({ maxTokens: 100 })).toThrow("takes a summarizer first");
  expect(() => summarizerMiddleware(summarizer(), { stor: 1 })).toThrow('Did you mean "store"');
});
