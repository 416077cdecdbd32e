import { FakeListChatModel } from "@langchain/core/utils/testing";
import { simulateReadableStream, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { tool as tool7 } from "ai-7";
import { MockLanguageModelV4 } from "ai-7/test";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { createAgent, createSummarizer, memoryStore, recallTool } from "../../index.js";

/** agent-on-ai-7.test.ts runs this file again. Only there can a model of v4 run. */
const onSeven = Object.is(tool, tool7);
const threadId = "ticket-1";
const say = (text) => [{ type: "text", text }];
const call = (id, toolName = "lookUp", input: object = {}) => [
  { type: "tool-call", toolCallId: `call-${id}`, toolName, input: JSON.stringify(input) },
];
const long = (label) => `${label}. ${"The parcel is still on its way to the depot. ".repeat(12)}`;
const lookUp = tool({ inputSchema: z.object({}), execute: async () => long("Result") });
const roles = (messages) => messages.map(({ role }) => role).join(" ");
const never = () => new Promise<never>(() => {});

/** A scripted model: `reply` gets the number of the call, and returns its content. */
function scripted(reply, { Mock = MockLanguageModelV3 as any, inputTokens = 10 } = {}) {
  const calls: any[] = [];
  async function doGenerate(options) {
    const content = await reply(calls.push(options) - 1);
    const unified = content.some(({ type }) => type === "tool-call") ? "tool-calls" : "stop";
    const usage = { inputTokens: { total: inputTokens }, outputTokens: { total: 2 } };
    return { content, finishReason: { unified }, usage, warnings: [] };
  }
  async function doStream(options) {
    const { content, ...end } = await doGenerate(options);
    const deltas = (text) => text.split(/(?<= )/).map((delta) => ({ type: "text-delta", id: "t", delta }));
    const parts = content.flatMap((part) =>
      part.type === "text"
        ? [{ type: "text-start", id: "t" }, ...deltas(part.text), { type: "text-end", id: "t" }]
        : part,
    );
    const chunks = [...parts, { type: "finish", ...end }];
    return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
  }
  return { model: new Mock({ doGenerate, doStream }), calls };
}

const small = (options = {}) =>
  createSummarizer({ model: () => "The customer awaits a parcel.", maxTokens: 400, maxSummaryTokens: 40, ...options });

describe("a failed reply", () => {
  it("is answered on a retry with the same key, and then given again with no call", async () => {
    const replies = [() => call(1), () => Promise.reject(new Error("Down")), () => say("On Monday."), () => say("Bye")];
    const { model, calls } = scripted((at) => replies[at]());
    const agent = createAgent({ model, tools: { lookUp } });
    await expect(agent.generate("When?", { threadId, key: "a" })).rejects.toThrow("Down");
    expect(await agent.generate("When?", { threadId, key: "a" })).toMatchObject({
      text: "On Monday.",
      finishReason: "stop",
    });
    await agent.generate("Thanks", { threadId, key: "b" });
    const { textStream, result } = agent.stream("When?", { threadId, key: "a" });
    for await (const piece of textStream) expect(piece).toBe("On Monday.");
    expect(await result).toMatchObject({ text: "On Monday.", finishReason: "repeated" });
    expect(calls).toHaveLength(4);
    expect(roles(await agent.thread(threadId).history())).toBe("user assistant tool assistant user assistant");
  });

  it.each([[[]], [say(" \n")], [[{ type: "reasoning", text: "Hmm" }]]])(
    "is not stored if it is %j",
    async (content) => {
      const agent = createAgent({ model: scripted((at) => (at ? say("Hello") : content)).model });
      expect((await agent.generate("Hi", { threadId })).messages).toEqual([]);
      expect((await agent.generate([], { threadId })).text).toBe("Hello");
    },
  );

  it.each([{ message: "Overloaded" }, { error: { message: "Overloaded" } }, { code: "Overloaded" }, "Overloaded"])(
    "is an Error in words when the stream brings %j",
    async (error) => {
      const agent = createAgent({ model: scripted(() => [...say("It "), { type: "error", error }]).model });
      const failure = await agent.stream("Hi", { threadId }).result.catch((thrown) => thrown);
      expect(failure).toBeInstanceOf(Error);
      expect(failure).toMatchObject({ message: expect.stringContaining("Overloaded"), cause: error });
      expect(roles(await agent.thread(threadId).history())).toBe("user");
    },
  );
});

describe.each(
  [
    ["generate", "v3", MockLanguageModelV3, tool],
    ["stream", "v3", MockLanguageModelV3, tool],
    ["generate", "v4", MockLanguageModelV4, tool7],
    ["stream", "v4", MockLanguageModelV4, tool7],
  ].filter(([, version]) => onSeven || version === "v3"),
)("%s on a %s model", (method: any, _, Mock, define: any) => {
  function run(agent, input, more = {}) {
    const options = { threadId, ...more };
    return method === "stream" ? agent.stream(input, options).result : agent.generate(input, options);
  }
  const tools = { lookUp: define({ inputSchema: z.object({}), execute: async () => long("Result") }) };

  it("summarizes between tool steps, keeping the request and storing every step", async () => {
    const { model, calls } = scripted((step) => (step < 8 ? call(step) : say("It is here.")), { Mock });
    const agent = createAgent({ model, instructions: "Be brief.", tools, summarizeMemory: true, summarizer: small() });
    const result = await run(agent, "Where is order PED-48213?");

    expect(result).toMatchObject({ text: "It is here.", usage: { inputTokens: 90, outputTokens: 18 } });
    expect(result.reports).toHaveLength(9);
    expect(result.reports.filter(({ summarized }) => summarized).length).toBeGreaterThan(1);
    for (const { prompt } of calls) {
      expect(prompt[0]).toMatchObject({ role: "system", content: "Be brief." });
      expect(JSON.stringify(prompt)).toContain("Where is order PED-48213?");
      expect(JSON.stringify(prompt).split("Result.").length - 1).toBeLessThan(3);
    }
    expect(roles(await agent.thread(threadId).history())).toBe(`user ${"assistant tool ".repeat(8)}assistant`);
    expect(result.messages).toHaveLength(17);
  });

  it("passes on the model's own error, and takes the run up again without repeating a tool", async () => {
    const failure = new Error("Overloaded");
    const script = (step) => (step === 1 ? Promise.reject(failure) : step === 0 ? call(0) : say("Done."));
    const agent = createAgent({ model: scripted(script, { Mock }).model, tools });
    await expect(run(agent, "Look it up")).rejects.toBe(failure);
    expect(roles(await agent.thread(threadId).history())).toBe("user assistant tool");
    expect((await run(agent, [])).text).toBe("Done.");
    expect(roles(await agent.thread(threadId).history())).toBe("user assistant tool assistant");
    await expect(run(agent, [])).rejects.toThrow(/nothing in the thread awaits/);
  });

  it("stops at once when aborted inside a tool, and stores no half of a step", async () => {
    const controller = new AbortController();
    let finish;
    const execute = () => {
      controller.abort(new Error("Stop"));
      return new Promise((resolve) => (finish = resolve));
    };
    const { model, calls } = scripted((step) => (step === 0 ? call(0) : say("Hello.")), { Mock });
    const agent = createAgent({ model, tools: { lookUp: define({ inputSchema: z.object({}), execute }) } });
    await expect(run(agent, "One", { signal: controller.signal })).rejects.toThrow("Stop");
    finish("late");
    await run(agent, "Two");
    expect(roles(await agent.thread(threadId).history())).toBe("user user assistant");
    expect(calls.at(-1).prompt).toMatchObject([{ role: "user", content: [...say("One"), ...say("Two")] }]);
  });

  it.each([undefined, null, {}, { threadId: undefined }, { threadId: "" }])(
    "refuses a run whose options, %j, name no thread",
    async (options) => {
      const store = memoryStore();
      const { model, calls } = scripted(() => say("Noted."), { Mock });
      const started = (createAgent({ model, store }) as any)[method]("I live at 12 Elm Street.", options);
      await expect(started.result ?? started).rejects.toMatchObject({
        code: "invalid_setting",
        setting: "threadId",
        message: expect.stringContaining(`agent.${method}(input, { threadId:`),
      });
      expect([calls, await store.list()]).toEqual([[], []]);
    },
  );

  it.each([
    ["a tool step", 0],
    ["the last reply", 1],
  ])("writes nothing back to a thread that is cleared during %s", async (_, clearedAt) => {
    const store = memoryStore();
    async function reply(step) {
      if (step === clearedAt) await store.delete(threadId);
      return step === 0 ? call(0) : say("It goes to 12 Elm Street.");
    }
    const { model, calls } = scripted(reply, { Mock });
    const agent = createAgent({ model, tools, store });
    await expect(run(agent, "Where does it go?")).rejects.toMatchObject({ code: "thread_deleted" });
    expect(await store.list()).toEqual([]);
    expect(calls).toHaveLength(clearedAt + 1);
    await run(agent, "Hello again");
    expect(roles(await agent.thread(threadId).history())).toBe("user assistant");
  });

  it.each([2, 3])("fails when write %i to the store fails, and calls the model no further", async (failing) => {
    const store = memoryStore();
    let writes = 0;
    const append: typeof store.append = (...given) =>
      ++writes === failing ? Promise.reject(new Error("Disk full")) : store.append(...given);
    const { model, calls } = scripted((step) => (step === 0 ? call(0) : say("Done.")), { Mock });
    await expect(run(createAgent({ model, tools, store: { ...store, append } }), "Go")).rejects.toThrow("Disk full");
    expect(calls).toHaveLength(failing - 1);
  });

  it("runs an approved call, and closes one that the user walked away from", async () => {
    const execute = vi.fn(async () => "Refunded");
    const refund = define({ inputSchema: z.object({}), needsApproval: true, execute });
    const { model, calls } = scripted((step) => (step % 2 ? say("Fine.") : call(step, "refund")), { Mock });
    const agent = createAgent({ model, tools: { refund }, summarizeMemory: true });
    const { approvalId } = (await run(agent, "Refund it")).messages[0].content.at(-1);
    const approval = { type: "tool-approval-response", approvalId, approved: true };
    expect((await run(agent, [{ role: "tool", content: [approval] }])).reports).toHaveLength(1);
    expect(JSON.stringify(calls[1].prompt)).toContain("Refunded");
    await run(agent, "Refund the other");
    await run(agent, "Never mind");
    expect(execute).toHaveBeenCalledTimes(1);
    expect(roles(calls[3].prompt)).toBe("user assistant tool assistant user assistant tool user");
  });
});

describe("memory", () => {
  async function talk(agent, turns = 12) {
    let result;
    for (let turn = 0; turn < turns; turn++) result = await agent.generate(long(`Turn ${turn}`), { threadId });
    return result;
  }

  it("sends the whole history by default", async () => {
    const { model, calls } = scripted(() => say("Noted."));
    expect((await talk(createAgent({ model }))).reports).toEqual([]);
    expect(calls.map(({ prompt }) => prompt.length).at(-1)).toBe(23);
  });

  it("writes its own summaries when it has no summarizer", async () => {
    const { model, calls } = scripted(() => say("The customer awaits a parcel."));
    const { reports } = await talk(createAgent({ model, summarizeMemory: true }));
    expect(reports[0]).toMatchObject({ summarySource: "model" });
    // Twelve replies and two summaries.
    expect(calls).toHaveLength(14);
  });

  it("puts long instructions on top of its own budget", async () => {
    const agent = createAgent({ model: () => "Hi", instructions: long("Rule").repeat(10), summarizeMemory: true });
    const [report] = (await talk(agent)).reports;
    expect(report.sections.system).toBeGreaterThan(1024);
    expect(report.budget).toBe(report.sections.system + 1024);
    expect(report.summarizedMessages).toBeGreaterThan(0);
  });

  it("keeps the summary's tokens out of the stream, though one model writes both", async () => {
    let summarizing = false;
    const { model } = scripted(() => say(summarizing ? "The customer awaits a parcel." : "On its way."));
    const agent = createAgent({ model, summarizeMemory: true });
    const heard: string[] = [];
    const onEvent = ({ type }) => {
      heard.push(type);
      summarizing = type === "start" || (summarizing && type !== "summary");
    };
    for (let turn = 0; turn < 10; turn++) {
      const pieces: string[] = [];
      for await (const piece of agent.stream(long("Hi"), { threadId, onEvent }).textStream) pieces.push(piece);
      expect(pieces).toEqual(["On ", "its ", "way."]);
    }
    expect(heard).toContain("summary");
  });

  it("lets the model recall a summarized message of its own thread", async () => {
    const recall = call(0, recallTool.name, { query: "doorbell" });
    const { model } = scripted((step) => (step === 7 ? recall : say("Noted.")));
    const agent = createAgent({ model, summarizeMemory: true, summarizer: small({ recall: "tool" }) });
    await agent.generate("The doorbell is broken.", { threadId });
    await agent.thread("other").append({ role: "user", content: "My doorbell is purple." });
    const { messages } = await talk(agent, 7);
    expect(JSON.stringify(messages[1])).toContain("The doorbell is broken.");
    expect(JSON.stringify(messages[1])).not.toContain("purple");
  });

  it("counts tool definitions toward contextWindow", async () => {
    const tools = { lookUp: tool({ inputSchema: z.object({ id: z.string().describe(long("Id").repeat(4)) }) }) };
    const summarizer = small({ contextWindow: 600 });
    const agent = createAgent({ model: scripted(() => say("Hi")).model, tools, summarizeMemory: true, summarizer });
    await expect(agent.generate("Hello", { threadId })).rejects.toMatchObject({ setting: "contextWindow" });
  });

  it("corrects the count by reported usage only when no tools are in it", async () => {
    for (const [tools, times] of [
      [{}, 1],
      [{ lookUp }, 0],
    ] as const) {
      const summarizer = small();
      const calibrate = vi.spyOn(summarizer, "calibrate");
      const { model } = scripted(() => say("Hi"), { inputTokens: 77 });
      await createAgent({ model, tools, summarizeMemory: true, summarizer }).generate("Hello", { threadId });
      expect(calibrate.mock.calls.map(([, tokens]) => tokens)).toEqual(Array(times).fill(77));
    }
  });
});

describe("threads", () => {
  it("are opened by their id alone, the one called default too", async () => {
    const store = memoryStore();
    await small().thread("default", { store }).append({ role: "user", content: "I live at 12 Elm Street." });
    const agent = createAgent({ model: ({ messages }) => JSON.stringify(messages), store });
    expect(() => (agent as any).thread()).toThrow('agent.thread("ticket-4812")');
    expect((await agent.generate("Hello", { threadId })).text).not.toContain("Elm Street");
    expect((await agent.generate("Hello", { threadId: "default" })).text).toContain("Elm Street");
  });

  it("take no reply from before they were cleared and begun again", async () => {
    const fresh = { role: "user" as const, content: "A new start." };
    async function model() {
      await agent.thread(threadId).clear();
      await agent.thread(threadId).append(fresh);
      return "It goes to 12 Elm Street.";
    }
    const agent = createAgent({ model });
    await expect(agent.generate("Where?", { threadId })).rejects.toMatchObject({ code: "thread_deleted" });
    expect(await agent.thread(threadId).history()).toMatchObject([fresh]);
  });

  it("take no input from a run that was waiting when they were cleared", async () => {
    const store = memoryStore();
    let waiting;
    async function model() {
      waiting ??= agent.generate("I live at 12 Elm Street.", { threadId }).catch((error) => error);
      await agent.thread(threadId).clear();
      return "Noted.";
    }
    const agent = createAgent({ model, store });
    await expect(agent.generate("Hello", { threadId })).rejects.toMatchObject({ code: "thread_deleted" });
    expect(await waiting).toMatchObject({ code: "thread_deleted" });
    expect(await store.list()).toEqual([]);
  });

  it("get no reply once they are cleared during a summary", async () => {
    const store = memoryStore();
    const { model, calls } = scripted(() => say("Noted."));
    const summarizer = small({ model: () => store.delete(threadId).then(() => "The customer awaits a parcel.") });
    const agent = createAgent({ model, store, summarizeMemory: true, summarizer });
    const earlier = ["user", "assistant", "user", "assistant"].map((role): any => ({ role, content: long(role) }));
    await agent.thread(threadId).appendAll(earlier);
    await expect(agent.generate("Hello", { threadId })).rejects.toMatchObject({ code: "thread_deleted" });
    expect([calls, await store.list()]).toEqual([[], []]);
  });
});

describe("runs", () => {
  it("take turns on a thread, even between agents, and do not hold up another thread", async () => {
    const store = memoryStore();
    const model = async ({ messages }) => (messages[0].content === "Hang" ? never() : `Seen ${messages.length}`);
    const agents = [createAgent({ model, store }), createAgent({ model, store })];
    void agents[0]?.generate("Hang", { threadId: "slow" });
    const results = await Promise.all([...agents, ...agents].map((agent) => agent.generate("Hi", { threadId })));
    expect(results.map(({ text }) => text)).toEqual(["Seen 1", "Seen 3", "Seen 5", "Seen 7"]);
  });

  it("stop at maxSteps", async () => {
    const { model, calls } = scripted((step) => call(step));
    const result = await createAgent({ model, tools: { lookUp }, maxSteps: 3 }).generate("Go", { threadId });
    expect([result.finishReason, calls.length]).toEqual(["tool-calls", 3]);
  });

  it("throw from the stream when the model fails halfway, and store no half reply", async () => {
    const error = new Error("Connection lost");
    const agent = createAgent({ model: scripted(() => [...say("Half a"), { type: "error", error }]).model });
    const read = async () => {
      for await (const piece of agent.stream("Hi", { threadId }).textStream) expect("Half a").toContain(piece);
    };
    await expect(read()).rejects.toBe(error);
    expect(roles(await agent.thread(threadId).history())).toBe("user");
  });

  it("finish when the reader leaves early", async () => {
    const { textStream, result } = createAgent({ model: scripted(() => say("One two three")).model }).stream("Hi", {
      threadId,
    });
    for await (const _ of textStream) break;
    expect((await result).text).toBe("One two three");
  });

  it.each([" ", 7, [{ role: "robot", content: "Hi" }]].map((input) => [input]))(
    "refuse %j unstored",
    async (input: any) => {
      const agent = createAgent({ model: () => "Hi" });
      await expect(agent.generate(input, { threadId })).rejects.toMatchObject({ code: "invalid_message" });
      expect(await agent.thread(threadId).history()).toEqual([]);
    },
  );
});

describe("models", () => {
  it("streams a LangChain model's answer", async () => {
    const agent = createAgent({ model: new FakeListChatModel({ responses: ["Hola"] }) });
    expect((await agent.stream("Hi", { threadId }).result).text).toBe("Hola");
  });

  it("leaves the callbacks and the stream of a LangChain model that answers the user", async () => {
    const invoke = vi.fn(async (_messages, _options) => ({ content: "Hola" }));
    await createAgent({ model: { invoke } }).generate("Hi", { threadId });
    expect(Object.keys(invoke.mock.calls[0][1])).toEqual(["signal"]);
  });

  it.runIf(!onSeven)("says that a v4 model needs version 7", async () => {
    const agent = createAgent({ model: scripted(() => say("Hi"), { Mock: MockLanguageModelV4 }).model });
    const refusal = { code: "invalid_setting", message: expect.stringContaining("npm install ai@7") };
    await expect(agent.generate("Hi", { threadId })).rejects.toMatchObject(refusal);
    await expect(agent.stream("Hi", { threadId }).result).rejects.toMatchObject(refusal);
  });

  it.runIf(onSeven).each(["generate", "stream"])("stores and resends the parts that only v4 has (%s)", async (how) => {
    const parts = [
      { type: "custom", kind: "acme.compaction" },
      { type: "reasoning-file", mediaType: "image/png", data: { type: "data", data: "AQID" } },
    ];
    const { model, calls } = scripted(() => [...parts, ...say("A dot.")], { Mock: MockLanguageModelV4 });
    const agent = createAgent({ model, summarizeMemory: true });
    for (const text of ["Draw", "Again"]) {
      const started = agent[how](text, { threadId });
      await (started.result ?? started);
    }
    expect(calls[1].prompt[1].content).toMatchObject([...parts, ...say("A dot.")]);
  });

  it.runIf(onSeven)("tags files for a v4 model, and takes its pings", async () => {
    const { model, calls } = scripted(() => [{ type: "ping" }, ...say("A dot.")], { Mock: MockLanguageModelV4 });
    const data = new Uint8Array([1, 2, 3]);
    const content = [{ type: "file" as const, data, mediaType: "application/pdf" }];
    expect((await createAgent({ model }).stream([{ role: "user", content }], { threadId }).result).text).toBe("A dot.");
    expect(calls[0].prompt[0].content).toMatchObject([{ type: "file", data: { type: "data", data } }]);
  });

  it.each([
    [{ summarizer: small() }, /summarizeMemory: true/],
    [{ tools: { lookUp } }, /summarizer-node\/langchain/],
    [{ summarizeMemory: true, summarizer: small({ recall: "tool" }) }, /need an AI SDK model/],
    [{ tools: [lookUp] }, /tools by name/],
    [{ model: "extractive" }, /needs a model that can answer/],
    [{ sumarizeMemory: true }, /summarizeMemory/],
  ])("refuses wrong options at creation: %#", (options: any, message) => {
    expect(() => createAgent({ model: () => "Hi", ...options })).toThrow(message);
  });
});

describe("a run's user", () => {
  it("is the only one who can go on with the thread", async () => {
    const { model, calls } = scripted(() => say("Hello"));
    const agent = createAgent({ model });
    await agent.generate("Hi", { threadId, user: "nuria" });
    await expect(agent.generate("Hi", { threadId, user: "marta" })).rejects.toThrow("another user");
    await expect(agent.thread(threadId, { user: "marta" }).history()).rejects.toThrow("another user");
    await expect(agent.generate("Hi", { threadId, user: "" })).rejects.toThrow("user must be");
    expect(calls).toHaveLength(1);
  });

  it("stays erased against a run under way and one that waits for its turn", async () => {
    let erased: number | undefined;
    const { model } = scripted(async () => {
      erased ??= await agent.erase({ user: "nuria" });
      return say("Hello");
    });
    const agent = createAgent({ model, summarizeMemory: true });
    const runs = ["Hi", "Well?"].map((text) =>
      agent.generate(text, { threadId, user: "nuria" }).catch(({ code }) => code),
    );
    expect(await Promise.all(runs)).toEqual(["thread_deleted", "thread_deleted"]);
    expect([erased, await agent.thread(threadId).history()]).toEqual([1, []]);
  });
});
