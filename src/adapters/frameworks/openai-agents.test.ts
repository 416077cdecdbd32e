import { Agent, MemorySession, Runner, tool, Usage } from "@openai/agents";
import { expect, it } from "vitest";
import { z } from "zod";
import * as script from "../../../test/support/shop-script.js";
import { memoryStore } from "../../index.js";
import { recallTool, summarizerInputFilter } from "./openai-agents.js";

const { SYSTEM, SUMMARY, aborting, converse, lookUp, recallApart, recorder, request, tokensOf } = script;
const parameters = z.object({ order: z.string() });
const look_up = tool({ name: "look_up", description: "", parameters, execute: ({ order }) => lookUp(order) });

function read(item) {
  const body = item.content ?? item.arguments ?? item.output.text;
  const role = item.role ?? (item.output ? "tool" : "assistant");
  return { role, text: Array.isArray(body) ? body.map(({ text }) => text).join("\n") : body };
}

function agentOf(answer, tools = []) {
  function reply({ systemInstructions, input }) {
    const next = answer([{ role: "system", text: systemInstructions }, ...input.map(read)]);
    const id = crypto.randomUUID();
    const item = next.tool
      ? { type: "function_call", callId: id, name: next.tool, arguments: JSON.stringify(next.input) }
      : { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", ...next }] };
    return { id, responseId: id, output: [item], usage: new Usage() };
  }
  async function* getStreamedResponse(call) {
    const { id, output } = reply(call);
    if (output[0].content) yield { type: "output_text_delta", delta: output[0].content[0].text };
    yield {
      type: "response_done",
      response: { id, output, usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 } },
    };
  }
  const model = { getResponse: async (call) => reply(call), getStreamedResponse };
  return new Agent({ name: "Shop", instructions: SYSTEM, model, tools: [look_up, ...tools] });
}

const runnerOf = (...given) =>
  new Runner({ tracingDisabled: true, callModelInputFilter: summarizerInputFilter(...given) });

function chat(runner, agent, options) {
  return async (input, stream = false) => {
    const result = await runner.run(agent, input, { ...options, stream, maxTurns: 20 });
    if (!stream) return result.finalOutput;
    let text = "";
    for await (const piece of result.toTextStream()) text += piece;
    await result.completed;
    return text;
  };
}

const usersOf = async (session) =>
  (await session.getItems()).map(read).flatMap(({ role, text }) => (role === "user" ? [text] : []));

it.each([
  ["user", false],
  ["system", false],
  ["user", "auto"],
])("holds a long conversation, and leaves its session whole: %s summary, recall %s", async (summaryRole, recall) => {
  const [seen, store, session] = [recorder(), memoryStore(), new MemorySession()];
  const runner = () => runnerOf(seen.summarizer({ summaryRole, recall }), { store });
  await converse(seen, () => chat(runner(), agentOf(seen.answer), { session }), summaryRole);
  expect(await usersOf(session)).toEqual([0, 1, 2, 3, 4, 5, 6, 7].map(request));
  expect(await session.getItems()).toHaveLength(62);
});

it("holds a long conversation that the caller carries as result.history", async () => {
  const [seen, store] = [recorder(), memoryStore()];
  let history = [];
  await converse(seen, () => async (content) => {
    const input = [...history, { role: "user", content }];
    const result = await runnerOf(seen.summarizer(), { store }).run(agentOf(seen.answer), input, { maxTurns: 20 });
    history = result.history;
    return result.finalOutput;
  });
  expect(JSON.stringify(history)).not.toContain(SUMMARY);
});

it("stores a first run's input as it was, when its own tool loop is summarized", async () => {
  const [seen, session] = [recorder(), new MemorySession()];
  const input = ["Hello.", request(3)].map((content) => ({ role: "user", content }));
  await chat(runnerOf(seen.summarizer()), agentOf(seen.answer), { session })(input);
  expect(seen.transcripts.length).toBeGreaterThan(0);
  expect(await usersOf(session)).toEqual(["Hello.", request(3)]);
});

it.each([
  [4, "whole, though its tool loop shortens it", true],
  [20, "shortened, and without the summary, when it never fits", false],
])("stores a request of %s paragraphs %s", async (paragraphs, _, whole) => {
  const [seen, session] = [recorder(), new MemorySession()];
  const ask = chat(runnerOf(seen.summarizer()), agentOf(seen.answer), { session });
  for (const turn of [0, 1, 2]) await ask(request(turn));
  const large = `${lookUp("large").repeat(paragraphs)}${request(3)}`;
  await ask(large);
  const users = await usersOf(session);
  expect(users).toHaveLength(4);
  expect(users[3]).toMatch(/^Parcel large.*lookups for me\.$/s);
  expect(users[3] === large).toBe(whole);
  expect(Math.max(...seen.inputs.map(tokensOf))).toBeLessThanOrEqual(script.MAX_TOKENS);
});

it("recalls from each conversation's own messages, though they share a context object", async () => {
  const [seen, context] = [recorder(), {}];
  const summarizer = seen.summarizer({ recall: "tool" });
  const [runner, agent] = [runnerOf(summarizer), agentOf(seen.answer, [recallTool(summarizer)])];
  await recallApart(seen, () => chat(runner, agent, { context, session: new MemorySession() }));
});

it("clears old results under the agent preset, reads one again, and stores them whole", async () => {
  const [seen, session] = [recorder(), new MemorySession()];
  const summarizer = seen.summarizer(script.PRESET);
  const agent = agentOf(seen.answer, [recallTool(summarizer)]);
  await script.clearAndReread(seen, chat(runnerOf(summarizer), agent, { session }));
  expect(JSON.stringify(await session.getItems())).not.toContain("Cleared to save room");
});

it("passes on the new items of a history that the server holds", async () => {
  const seen = recorder();
  const answer = (input) => seen.answer([{ role: "user", text: request(0) }, ...input.slice(1)]);
  const ask = chat(runnerOf(seen.summarizer()), agentOf(answer), { previousResponseId: "resp_1" });
  expect(await ask(request(0))).toBe("Answer 0.");
  const sent = [request(0), lookUp("turn0step1"), lookUp("turn0step2")];
  expect(seen.inputs.map((input) => input.slice(1).map(({ text }) => text))).toEqual(sent.map((text) => [text]));
});

it("counts tools toward contextWindow", async () => {
  const seen = recorder();
  const runner = runnerOf(seen.summarizer({ contextWindow: 900 }));
  const large = tool({ name: "large", description: SYSTEM.repeat(6), parameters, execute: () => "" });
  expect(await chat(runner, agentOf(seen.answer))(request(0))).toBe("Answer 0.");
  await expect(chat(runner, agentOf(seen.answer, [large]))(request(0))).rejects.toThrow("Set contextWindow");
});

it("stops the summary model when the run is aborted", async () => {
  const [seen, { signal, signals, model }] = [recorder(), aborting()];
  const ask = chat(runnerOf(seen.summarizer({ model }), { signal }), agentOf(seen.answer), { signal });
  await expect(ask(request(3))).rejects.toThrow("The user left");
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
});

it("refuses to replace the stored history", () => {
  const summarizer = recorder().summarizer({ outputMessagesKey: "messages" });
  expect(() => summarizerInputFilter(summarizer)).toThrow('Use "llm_input_messages"');
});
