import { HumanMessage } from "@langchain/core/messages";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { generateText, wrapLanguageModel } from "ai";
import { createAgent } from "langchain";
import { describe, expect, it } from "vitest";
import * as aiSdk from "../src/adapters/frameworks/ai-sdk.js";
import * as langchain from "../src/adapters/frameworks/langchain.js";
import * as openAiAgents from "../src/adapters/frameworks/openai-agents.js";
import { resolveModel } from "../src/cli/common/models.js";
import { createSummarizer, type Report } from "../src/index.js";
import { scriptedProvider } from "./support/cli-process.js";
import { bearer, longChat, proxied } from "./support/mock-upstream.js";

const POLICY = "Antes de dar datos de un pedido, verifica al cliente con su correo.\n".repeat(90);
const system = { role: "system", content: POLICY };
const hello = { role: "user", content: "hola" };
const summarizer = (options = {}) => createSummarizer({ model: () => "Espera un paquete.", ...options });

function expectOnTop({ budget, sections, tokensAfter }: Report, room = 1024): void {
  expect(sections.system).toBeGreaterThan(1024);
  expect(budget).toBe(sections.system + room);
  expect(tokensAfter).toBeLessThanOrEqual(budget);
}

describe("with no maxTokens", () => {
  it("sends the same record and messages with a system prompt as without", async () => {
    const bare = await summarizer().prepare(longChat(40));
    const beside = await summarizer().prepare(longChat(40), { system: POLICY });
    const leading = await summarizer().prepare([system, ...longChat(40)]);
    expect(bare.report).toMatchObject({ summarized: true, budget: 1024 });
    expect([beside.messages, leading.messages.slice(1)]).toEqual([bare.messages, bare.messages]);
    expectOnTop(beside.report);
    expectOnTop(leading.report);
  });

  it.each([{}, { maxTokens: undefined }, { outputMessagesKey: "messages", summaryRole: "system" }])(
    "holds one budget on every turn of a list and a thread, given %j",
    async (options) => {
      const own = summarizer(options);
      const thread = own.thread("a");
      await thread.append(system);
      const budgets = new Set<number>();
      let list: any = { history: [system] };
      for (const message of longChat(40)) {
        await thread.append(message);
        list = await own.prepare([...list.history, message], { state: list.state });
        for (const { report } of [list, await thread.prepare()]) {
          expectOnTop(report);
          budgets.add(report.budget);
        }
      }
      expect([budgets.size, own.settings.maxTokens]).toEqual([1, 1024]);
      expect(list.report.summarizedMessages).toBeGreaterThan(0);
    },
  );

  it("puts it on top of the agent preset's budget too", async () => {
    expectOnTop((await summarizer({ preset: "agent" }).prepare([system, hello])).report, 30_000);
  });

  it("still holds the whole request within contextWindow", async () => {
    const { report } = await summarizer({ contextWindow: 2400 }).prepare([system, ...longChat(40)], {
      replyTokens: 300,
    });
    expect(report.budget).toBe(2100);
    expect(report.tokensAfter).toBeLessThanOrEqual(2100);
    const refused = summarizer({ contextWindow: 1200 }).prepare([system, hello]);
    await expect(refused).rejects.toMatchObject({ code: "budget_too_small", setting: "contextWindow" });
  });

  it("calibrates the conversation's room, and takes none of it for the system prompt", async () => {
    const own = summarizer();
    const { report } = await own.prepare([system, hello]);
    own.calibrate(report, 2 * report.tokensAfter);
    expectOnTop((await own.prepare([system, ...longChat(40)])).report, 512);
  });

  it("names a maxTokens that does fit a message that was too large", async () => {
    const messages = [system, { role: "user", content: "El paquete no llega. ".repeat(400) }];
    const error = await summarizer({ onOversize: "throw" })
      .prepare(messages)
      .catch((thrown) => thrown);
    const maxTokens = Number(/Set maxTokens to (\d+)/.exec(error.message)?.[1]);
    expect((await summarizer({ onOversize: "throw", maxTokens }).prepare(messages)).messages).toEqual(messages);
  });

  it("reads as much of a cleared result again with a system prompt as without", async () => {
    const step = (id: string) => [
      { role: "assistant", tool_calls: [{ id, type: "function", function: { name: "read", arguments: "{}" } }] },
      { role: "tool", tool_call_id: id, content: `${id}: ${"The parser reads one flag at a time. ".repeat(100)}` },
    ];
    const run = [hello, ..."abcdef".split("").flatMap(step)];
    const { messages } = await summarizer({ preset: "agent", maxTokens: 4000 }).prepare(run);
    const [reference = ""] = /cleared:\d+-\w+/.exec(JSON.stringify(messages)) ?? [];
    const { text } = await summarizer().search([system, ...run], reference);
    expect(text).toContain("The parser reads");
    expect(text).toBe((await summarizer().search(run, reference)).text);
  });
});

describe("a maxTokens that is given", () => {
  it("bounds the system prompt too, though it is the default's number", async () => {
    for (const own of [summarizer({ maxTokens: 1024 }), createSummarizer({ ...summarizer().settings })]) {
      await expect(own.prepare([system, hello])).rejects.toMatchObject({
        code: "budget_too_small",
        setting: "maxTokens",
      });
    }
  });

  it("holds for a state that was made under the default", async () => {
    const messages = [{ role: "system", content: POLICY.slice(0, 2000) }, ...longChat(40)];
    const { state } = await summarizer().prepare(messages);
    const { report } = await summarizer({ maxTokens: 1024 }).prepare(messages, { state });
    expect(report.budget).toBe(1024);
    expect(report.tokensAfter).toBeLessThanOrEqual(1024);
  });
});

describe("the system prompt comes on top of the default", () => {
  const adapters = {
    async "the AI SDK"(onReport) {
      const { model } = await resolveModel((await scriptedProvider(() => "Hola.")).model, { log() {} });
      const middleware = aiSdk.summarizerMiddleware(summarizer(), { onReport });
      await generateText({ model: wrapLanguageModel({ model, middleware }), system: POLICY, prompt: "hola" });
    },
    async LangChain(onReport) {
      const model = new FakeListChatModel({ responses: ["Hola."] });
      const middleware = [langchain.summarizerMiddleware(summarizer(), { onReport })];
      await createAgent({ model, middleware, systemPrompt: POLICY }).invoke({ messages: [new HumanMessage("hola")] });
    },
    async "OpenAI Agents"(onReport) {
      const filter: any = openAiAgents.summarizerInputFilter(summarizer(), { onReport });
      await filter({ modelData: { input: [hello], instructions: POLICY }, agent: { modelSettings: {}, tools: [] } });
    },
  };

  it.each(Object.entries(adapters))("in %s", async (_, run) => {
    const reports: Report[] = [];
    await run((report) => reports.push(report));
    expect(reports).toHaveLength(1);
    expectOnTop(reports[0]);
  });

  it("in the proxy and the REST API", async () => {
    const { server, upstream } = await proxied(undefined, { settings: { maxTokens: undefined } });
    const key = bearer("key");
    const body = { model: "m", messages: [system, ...longChat(40)] };
    expect((await server.send("/v1/chat/completions", { ...body, user: "ana" }, key)).status).toBe(200);
    expect(upstream.chats()[0]?.body.messages[0]).toEqual(system);
    const { chats } = await server.json("/v1/chats?user=ana", undefined, key);
    expectOnTop((await server.json(`/v1/chats/${chats[0].id}`, undefined, key)).report);
    expectOnTop((await server.json("/v1/prepare", body, key)).report);
    await server.send("/v1/threads/a/messages", { messages: [hello] }, key);
    expectOnTop((await server.json("/v1/threads/a/prepare", { model: "m", system: POLICY }, key)).report);
  });
});
