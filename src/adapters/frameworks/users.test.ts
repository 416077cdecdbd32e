// A customer who comes back, through each real framework.
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { MemorySaver } from "@langchain/langgraph";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { Agent, MemorySession, Runner, Usage } from "@openai/agents";
import * as six from "ai";
import * as seven from "ai-7";
import * as langchain from "langchain";
import { describe, expect, it } from "vitest";
import { scripted } from "../../../test/support/chat.js";
import { form } from "../../../test/support/notes.js";
import { createAgent, createSummarizer, memoryStore } from "../../index.js";
import { summarizerMiddleware as aiMiddleware } from "./ai-sdk.js";
import { SummarizerAgentState, summarizerMiddleware, summarizerNode } from "./langchain.js";
import { summarizerInputFilter } from "./openai-agents.js";

const NOTE = "We promised the refund REF-77120";
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

function aiModel(specificationVersion, answer) {
  const end = { finishReason: { unified: "stop" }, usage, warnings: [] };
  const doGenerate = async ({ prompt }) => ({ content: [{ type: "text", text: await answer(prompt) }], ...end });
  async function doStream({ prompt }) {
    const deltas = (await answer(prompt)).split(/(?<= )/).map((delta) => ({ type: "text-delta", id: "t", delta }));
    const parts = [{ type: "text-start", id: "t" }, ...deltas, { type: "text-end", id: "t" }];
    return { stream: ReadableStream.from([...parts, { type: "finish", ...end }]) };
  }
  return { specificationVersion, provider: "test", modelId: "scripted", supportedUrls: {}, doGenerate, doStream };
}

function chatModel(answer) {
  return new (class extends BaseChatModel {
    _llmType() {
      return "scripted";
    }
    bindTools = () => this;
    async _generate(messages) {
      return { generations: [{ text: "", message: new AIMessage(await answer(messages)) }] };
    }
  })({});
}

const aiSdk = (ai, version, streams) => (summarizer, answer, options) => {
  const model = ai.wrapLanguageModel({
    model: aiModel(version, answer),
    middleware: aiMiddleware(summarizer, options),
  });
  const messages = [];
  return async (content, createdAt) => {
    messages.push({ role: "user", content, providerOptions: { summarizer: { createdAt } } });
    const result = await (streams ? ai.streamText : ai.generateText)({ model, system: "Be brief.", messages });
    messages.push(...((await result.responseMessages) ?? (await result.response).messages));
    return messages;
  };
};

function graph(agent, config = { configurable: { thread_id: "1" } }) {
  return (content, createdAt) =>
    agent.invoke({ messages: [new HumanMessage({ content, additional_kwargs: { createdAt } })] }, config);
}

/** What the docs say to call where a hook is not shown the reply. */
async function remember(summarizer, messages, { user, scope, store }, state?) {
  const whose = { user: user(), scope, store, state };
  if (summarizer.settings.rememberUsers && whose.user) await summarizer.remember(messages, whose);
}

const ownAgent = (streams) => (summarizer, answer, options) => {
  const { store, scope, user } = options;
  const agent = createAgent({ model: aiModel("v3", answer), summarizeMemory: true, summarizer, store });
  const run = { threadId: crypto.randomUUID(), user: user(), scope };
  return async (content, createdAt) => {
    const input = [{ role: "user", content, createdAt }];
    await (streams ? agent.stream(input, run).result : agent.generate(input, run));
    return agent.thread(run.threadId, { user: run.user, scope }).history();
  };
};

/** Each opens a conversation, and gives a function that plays a turn and returns the stored history. */
const HOSTS = {
  "the agent": ownAgent(false),
  "the agent, streamed": ownAgent(true),
  "AI SDK 6": aiSdk(six, "v3", false),
  "AI SDK 6, streamed": aiSdk(six, "v3", true),
  "AI SDK 7": aiSdk(seven, "v4", false),
  "AI SDK 7, streamed": aiSdk(seven, "v4", true),
  LangChain(summarizer, answer, options) {
    const middleware = [summarizerMiddleware(summarizer, options)];
    const say = graph(langchain.createAgent({ model: chatModel(answer), middleware, checkpointer: new MemorySaver() }));
    return async (...said) => (await say(...said)).messages;
  },
  LangGraph(summarizer, answer, options) {
    const preModelHook = summarizerNode(summarizer, { system: "Be brief.", ...options });
    const given = { tools: [], stateSchema: SummarizerAgentState, checkpointer: new MemorySaver() };
    const say = graph(createReactAgent({ llm: chatModel(answer), preModelHook, ...given }));
    return async (...said) => {
      const { messages, _summarizer } = await say(...said);
      await remember(summarizer, messages, options, _summarizer);
      return messages;
    };
  },
  "the Agents SDK"(summarizer, answer, options) {
    async function getResponse({ systemInstructions, input }) {
      const content = [{ type: "output_text", text: await answer([systemInstructions, input]) }];
      return { output: [{ type: "message", role: "assistant", status: "completed", content }], usage: new Usage() };
    }
    const [agent, session] = [new Agent({ name: "Shop", model: { getResponse } }), new MemorySession()];
    const callModelInputFilter = summarizerInputFilter(summarizer, options);
    const runner = new Runner({ tracingDisabled: true, callModelInputFilter });
    return async (content, createdAt) => {
      const { history } = await runner.run(agent, [{ role: "user", content, createdAt }], { session });
      await remember(summarizer, history, options);
      return session.getItems();
    };
  },
};

function shop(host, { store, ...settings }: any = {}) {
  const model = scripted(({ messages }) => {
    const transcript = messages.at(-1).content.split("<transcript>")[1];
    return form(transcript.includes("REF-77120") ? `- ${NOTE}` : "", "", "A customer writes.");
  });
  const summarizer = createSummarizer({ model, rememberUsers: true, ...settings });
  const inputs: string[] = [];
  function open(reply: () => unknown = () => "Go on.", whose = {}) {
    const answer = (input) => inputs.push(JSON.stringify(input)) && reply();
    return HOSTS[host](summarizer, answer, { store, scope: "shop", user: () => "nuria", ...whose });
  }
  /** The model's input at the start of a new ticket. */
  const opening = (whose = {}) => open(undefined, whose)(`Hello ${inputs.length}`).then(() => inputs.at(-1));
  return { summarizer, model, inputs, open, opening };
}

const refund = () => "Your refund is REF-77120.";

describe.each(Object.keys(HOSTS))("%s", (host) => {
  it("opens a second ticket with the first's last reply, and stores none of that", async () => {
    const { open, inputs, model } = shop(host);
    const replies = ["Which order?", "Which size?", refund()];
    const first = open(() => replies.shift());
    for (const text of ["My boots are small.", "PED-48213", "Size 38."]) await first(text);
    expect([model.requests.length, inputs.join().includes("earlier conversation")]).toEqual([0, false]);
    const second = open();
    await second("Any news?");
    const history = await second("Well?");
    for (const input of inputs.slice(-2)) expect(input).toContain(NOTE);
    expect([model.requests.length, history.length]).toEqual([1, 4]);
    expect(JSON.stringify(history)).toMatch(/Any news\?.*Well\?/);
    expect(JSON.stringify(history)).not.toContain("REF-77120");
  });

  it("keeps users and scopes apart, and carries nothing by default", async () => {
    const { open, opening } = shop(host);
    await open(refund)("My boots are small.");
    for (const whose of [{ user: () => "marta" }, { user: () => undefined }, { scope: "other" }])
      expect(await opening(whose)).not.toContain("REF-77120");
    expect(await opening()).toContain(NOTE);
    const usual = shop(host, { rememberUsers: undefined });
    await usual.open(refund)("My boots are small.");
    expect(await usual.opening()).not.toContain("REF-77120");
  });

  it.each([
    ["a store", memoryStore()],
    ["no store", undefined],
  ])("forgets in one call, with %s", async (_, store) => {
    const { summarizer, open, opening } = shop(host, { store });
    await open(refund)("My boots are small.");
    expect(await opening()).toContain(NOTE);
    await summarizer.erase({ user: "nuria", scope: "shop" }, { store });
    expect(await (store ?? summarizer.memory).list()).toEqual([]);
    expect(await opening()).not.toMatch(/REF-77120|boots/);
  });

  it("dates a message on a new day for the model alone", async () => {
    const { open, inputs } = shop(host, { rememberUsers: undefined });
    const say = open();
    await say("When does it come?", "2026-03-02T10:00:00Z");
    await say("It never came.", "2026-03-23T10:00:00Z");
    const history = await say("Well?", "2026-03-23T10:05:00Z");
    expect(inputs.map((input) => input.split("[Mon 2026-03-23, 21 days later]").length - 1)).toEqual([0, 1, 1]);
    expect(history).toHaveLength(6);
    expect(JSON.stringify(history)).toContain("It never came.");
    expect(JSON.stringify(history)).not.toContain("days later");
  });
});

it.each(Object.keys(HOSTS).filter((host) => /AI SDK|LangChain/.test(host)))(
  "%s files nothing of a user who is erased while the model answers",
  async (host) => {
    const { summarizer, open, opening } = shop(host);
    await open(() => summarizer.erase({ user: "nuria", scope: "shop" }).then(refund))("My boots are small.");
    expect(await opening()).not.toMatch(/REF-77120|boots|earlier/);
  },
);

it("keeps earlier notes out of an Agents session, before and after its first summary", async () => {
  const { open, inputs } = shop("the Agents SDK", { maxTokens: 500, maxSummaryTokens: 60 });
  await open(refund)("My boots are small.");
  const say = open();
  for (let turn = 1; turn <= 12; turn++) {
    const history = await say(`Question ${turn}. ${"Where is my parcel now? ".repeat(12)}`);
    expect([history.length, inputs.at(-1).split(NOTE).length]).toEqual([2 * turn, 2]);
    expect(JSON.stringify(history)).not.toContain("REF-77120");
  }
  expect([inputs[1], inputs.at(-1)].map((input) => Boolean(JSON.parse(input)[0]))).toEqual([true, false]);
});

it("remembers a LangChain history that is replaced", async () => {
  const { open, opening } = shop("LangChain", { outputMessagesKey: "messages", maxTokens: 500, maxSummaryTokens: 60 });
  let turn = 0;
  const say = open(() => (turn === 11 ? refund() : "Go on."));
  let history = [];
  for (; turn < 12; turn++) history = await say(`Question ${turn}. ${"Where is my parcel now? ".repeat(12)}`);
  expect(history.length).toBeLessThan(24);
  expect(await opening()).toContain(NOTE);
});
