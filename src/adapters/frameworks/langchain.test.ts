import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk, SystemMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { createReactAgent, ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createAgent, createMiddleware, tool, toolStrategy } from "langchain";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import * as script from "../../../test/support/shop-script.js";
import { memoryStore } from "../../index.js";
import {
  recallTool,
  SummarizerAgentState,
  SummarizerGraphState,
  summarizerMiddleware,
  summarizerNode,
} from "./langchain.js";

const { SYSTEM, SUMMARY, RECORD, aborting, converse, lookUp, recallApart, recorder, request } = script;
const schema = z.object({ order: z.string() });
const look_up = tool(({ order }) => lookUp(order), { name: "look_up", description: "Finds a parcel.", schema });
const roles = { human: "user", ai: "assistant" };

class Scripted extends BaseChatModel {
  constructor(answer) {
    super({});
    this.answer = answer;
  }
  _llmType() {
    return "scripted";
  }
  bindTools() {
    return this;
  }
  reply(messages) {
    const textOf = ({ text, tool_calls }) => (tool_calls?.length ? JSON.stringify(tool_calls[0].args) : text);
    const input = messages.map((message) => ({ role: roles[message.type] ?? message.type, text: textOf(message) }));
    const { text = "", tool: name, input: args } = this.answer(input, messages);
    return { content: text, tool_calls: name ? [{ id: crypto.randomUUID(), name, args }] : [] };
  }
  async _generate(messages) {
    return { generations: [{ text: "", message: new AIMessage(this.reply(messages)) }] };
  }
  async *_streamResponseChunks(messages, _, run) {
    const message = new AIMessageChunk(this.reply(messages));
    const chunk = new ChatGenerationChunk({ text: message.text, message });
    yield chunk;
    await run?.handleLLMNewToken(message.text, undefined, undefined, undefined, undefined, { chunk });
  }
}

const toolsFor = (summarizer) => [look_up, ...(summarizer.settings.recall ? [recallTool(summarizer)] : [])];
const react = (stateSchema) => (llm, summarizer, checkpointer, options) => {
  const preModelHook = summarizerNode(summarizer, { system: SYSTEM, ...options });
  return createReactAgent({ llm, tools: toolsFor(summarizer), checkpointer, stateSchema, preModelHook });
};
const hosts = {
  createAgent: (model, summarizer, checkpointer, options) => {
    const middleware = [summarizerMiddleware(summarizer, options)];
    return createAgent({ model, tools: [look_up], systemPrompt: SYSTEM, checkpointer, middleware });
  },
  createReactAgent: react(SummarizerAgentState),
  "a graph": (model, summarizer, checkpointer, options) =>
    new StateGraph(SummarizerGraphState)
      .addNode("summarize", summarizerNode(summarizer, { system: SYSTEM, ...options }))
      .addNode("model", async (state) => ({ messages: [await model.invoke(state.llmInputMessages)] }))
      .addNode("tools", new ToolNode(toolsFor(summarizer)))
      .addEdge(START, "summarize")
      .addEdge("summarize", "model")
      .addConditionalEdges("model", toolsCondition)
      .addEdge("tools", "summarize")
      .compile({ checkpointer }),
};

const configOf = (thread_id = "1") => ({ configurable: { thread_id }, recursionLimit: 50 });
const stored = async (saver) => (await saver.get(configOf())).channel_values.messages;

/** A streamed answer is everything in the stream but tool results, so a leak of any kind shows in it. */
function chat(agent, id = "1") {
  return async (content, stream = false) => {
    const input = { messages: [{ role: "user", content }] };
    if (!stream) return (await agent.invoke(input, configOf(id))).messages.at(-1).text;
    let text = "";
    for await (const [message] of await agent.stream(input, { ...configOf(id), streamMode: "messages" })) {
      if (message.type !== "tool") text += message.type === "ai" ? message.text : `[${message.type}]`;
    }
    return text;
  };
}

describe.each(Object.entries(hosts))("%s", (_, host) => {
  it("takes a user's tool loops and streams for one conversation", async () => {
    const [seen, saver] = [recorder(), new MemorySaver()];
    const options = { store: memoryStore(), user: ({ configurable }) => `user of ${configurable.thread_id}` };
    const summarizer = () => seen.summarizer({ rememberUsers: true });
    await converse(seen, () => chat(host(new Scripted(seen.answer), summarizer(), saver, options)));
    expect(JSON.stringify(seen.inputs)).not.toContain("earlier conversation");
    expect(await summarizer().erase({ user: "user of 1" }, { store: options.store })).toBeGreaterThan(0);
  });

  it.each([
    ["llm_input_messages", "user"],
    ["llm_input_messages", "system"],
    ["messages", "user"],
    ["messages", "system"],
  ])("survives a restart on the checkpointer alone: %s, %s", async (outputMessagesKey, summaryRole) => {
    const [seen, saver] = [recorder(), new MemorySaver()];
    const model = new Scripted((_, messages) => ({ text: seen.summarize({ messages }) }));
    const settings = { model, outputMessagesKey, summaryRole };
    await converse(seen, () => chat(host(new Scripted(seen.answer), seen.summarizer(settings), saver)), summaryRole);
    const messages = await stored(saver);
    const records = messages.flatMap(({ text }, index) => text.split(RECORD).slice(1).fill(index));
    expect(records).toEqual(outputMessagesKey === "messages" ? [0] : []);
    expect(messages.length === 62).toBe(outputMessagesKey !== "messages");
    expect(new Set(messages.map(({ id }) => id).filter(Boolean)).size).toBe(messages.length);
    expect(messages.at(-1).text).toBe("Answer 7.");
  });

  it("clears old results under the agent preset, reads one again, and stores them whole", async () => {
    const [seen, saver] = [recorder(), new MemorySaver()];
    await script.clearAndReread(seen, chat(host(new Scripted(seen.answer), seen.summarizer(script.PRESET), saver)));
    expect((await stored(saver))[2].text).toBe(lookUp("turn90step1"));
  });

  it.each([false, true])("keeps the summary model out of streamEvents (background: %s)", async (background) => {
    const seen = recorder();
    const writer = new Scripted(() => ({ text: SUMMARY }));
    // A function hides the model from the summarizer, which can then give it no tags or callbacks.
    const summarizer = seen.summarizer({
      background,
      model: async ({ messages }) => (await writer.invoke(messages)).text,
    });
    const agent = host(new Scripted(seen.answer), summarizer, new MemorySaver(), { onReport: () => {} });
    let text = "";
    let calls = 0;
    for (let turn = 0; turn < 5; turn++) {
      const input = { messages: [{ role: "user", content: request(turn) }] };
      for await (const { event, data } of agent.streamEvents(input, { ...configOf(), version: "v2" })) {
        if (event === "on_chat_model_start") calls++;
        if (event === "on_chat_model_stream") text += data.chunk.text;
        await summarizer.idle();
      }
    }
    expect(text).toBe("Answer 0.Answer 1.Answer 2.Answer 3.Answer 4.");
    expect(calls).toBe(seen.inputs.length);
    expect(seen.inputs.at(-1)[1].text).toContain(SUMMARY);
  });

  it("recalls from each conversation's own messages", async () => {
    const seen = recorder();
    const agent = host(new Scripted(seen.answer), seen.summarizer({ recall: "tool" }), new MemorySaver());
    await recallApart(seen, (id) => chat(agent, id));
  });

  it("stops the summary model when the run is aborted", async () => {
    const [seen, { signal, signals, model }] = [recorder(), aborting()];
    const agent = host(new Scripted(seen.answer), seen.summarizer({ model }), new MemorySaver());
    const input = { messages: [{ role: "user", content: request(3) }] };
    await expect(agent.invoke(input, { ...configOf(), signal })).rejects.toThrow();
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  });
});

describe("a state without the summarizer's key", () => {
  it("finds its summaries in the store", async () => {
    const [seen, saver, store] = [recorder(), new MemorySaver(), memoryStore()];
    await converse(seen, () => chat(react()(new Scripted(seen.answer), seen.summarizer(), saver, { store })));
  });

  it("finds them in memory when no store is given", async () => {
    const [seen, saver] = [recorder(), new MemorySaver()];
    const summarizer = seen.summarizer();
    await converse(seen, () => chat(react()(new Scripted(seen.answer), summarizer, saver)));
  });

  it.each(["user", "system"])("reads a replaced history's %s summary back from the history", async (summaryRole) => {
    const [seen, saver] = [recorder(), new MemorySaver()];
    const summarizer = () => seen.summarizer({ outputMessagesKey: "messages", summaryRole });
    const start = () => chat(react()(new Scripted(seen.answer), summarizer(), saver));
    await converse(seen, start, summaryRole);
  });
});

describe("createAgent with other features", () => {
  const long = Array.from({ length: 11 }, (_, index) => ({ role: index % 2 ? "ai" : "user", content: lookUp("old") }));

  it("returns a structured response from the step that replaces the history", async () => {
    const [seen, checkpointer] = [recorder(), new MemorySaver()];
    const responseFormat = toolStrategy(schema);
    const model = new Scripted(() => ({ tool: responseFormat[0].name, input: { order: "A-1" } }));
    const middleware = [summarizerMiddleware(seen.summarizer({ outputMessagesKey: "messages" }))];
    const agent = createAgent({ model, responseFormat, checkpointer, middleware });
    const { structuredResponse, messages } = await agent.invoke({ messages: long }, configOf());
    expect(structuredResponse).toEqual({ order: "A-1" });
    expect(messages.map(({ type }) => type).join(" ")).toBe("human ai human ai tool ai");
    expect(messages[0].text).toContain(SUMMARY);
  });

  it("lets outer middleware call twice and rewrite the reply", async () => {
    const seen = recorder();
    const wrapModelCall = async (call, handler) => {
      await handler(call);
      return new AIMessage(`Checked: ${(await handler(call)).text}`);
    };
    const ours = summarizerMiddleware(seen.summarizer({ outputMessagesKey: "messages" }));
    const middleware = [createMiddleware({ name: "Twice", wrapModelCall }), ours];
    const agent = createAgent({ model: new Scripted(() => ({ text: "yes" })), middleware });
    const { messages } = await agent.invoke({ messages: long });
    expect(messages.map(({ text }) => text)).toEqual([
      expect.stringContaining(SUMMARY),
      ...long.slice(-2).map(({ content }) => content),
      "Checked: yes",
    ]);
    expect(seen.transcripts).toHaveLength(1);
  });

  it("keeps the system prompt's cache mark in front of a system summary", async () => {
    const block = { type: "text", text: SYSTEM, cache_control: { type: "ephemeral" } };
    const model = new Scripted((_, [system]) => ({ text: JSON.stringify(system.content) }));
    const middleware = [summarizerMiddleware(recorder().summarizer({ summaryRole: "system" }))];
    const agent = createAgent({ model, systemPrompt: new SystemMessage({ content: [block] }), middleware });
    const { messages } = await agent.invoke({ messages: long });
    expect(JSON.parse(messages.at(-1).text)).toEqual([block, { type: "text", text: expect.stringContaining(SUMMARY) }]);
  });

  it("keeps the summary out of version 3 of streamEvents", async () => {
    const model = new Scripted(() => ({ text: SUMMARY }));
    const middleware = [summarizerMiddleware(recorder().summarizer({ model, outputMessagesKey: "messages" }))];
    const agent = createAgent({ model: new Scripted(() => ({ text: "Hello" })), middleware });
    const run = await agent.streamEvents({ messages: long }, { version: "v3" });
    const texts = [];
    for await (const message of run.messages) texts.push(await message.text);
    expect(texts).toEqual(["Hello"]);
    expect((await run.output).messages[0].text).toContain(SUMMARY);
  });

  it("counts tools toward contextWindow", async () => {
    const summarizer = recorder().summarizer({ contextWindow: 900 });
    const large = tool(() => "", { name: "large", description: SYSTEM.repeat(6), schema });
    const model = new Scripted(() => ({ text: "Hello" }));
    const ask = (tools) => chat(createAgent({ model, tools, middleware: [summarizerMiddleware(summarizer)] }))("Hi");
    expect(await ask([look_up])).toBe("Hello");
    await expect(ask([large])).rejects.toThrow("Set contextWindow");
    await expect(summarizerNode(summarizer, { tools: [large] })({ messages: [] })).rejects.toThrow("Set contextWindow");
  });
});

it("names the missing key when the state has no messages", async () => {
  await expect(summarizerNode(recorder().summarizer())({})).rejects.toThrow('no "messages" list');
  await expect(recallTool(recorder().summarizer()).invoke({ query: "a" })).rejects.toThrow('no "messages" list');
});
