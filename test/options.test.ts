import { describe, expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, chat, gated, httpError, prose, scripted, size, system, text, user } from "./support/chat.js";
import { DIALECTS } from "./support/dialects.js";
import { tokens } from "./support/wire.js";

const create = (options = {}) => createSummarizer({ model: scripted(), ...options });

describe("settings", () => {
  test("have these defaults", () => {
    expect(create().settings).toMatchObject({
      initialSummarizationPrompt: "Create a summary of the conversation above:",
      existingSummarizationPrompt: expect.stringContaining("{existing_summary}"),
      finalPrompt: "Summary of the conversation so far: {summary}",
      outputMessagesKey: "llm_input_messages",
      maxTokens: 1024,
      maxSummaryTokens: 256,
      facts: true,
      recall: false,
      background: false,
      contextWindow: undefined,
      summaryRole: "user",
      onModelError: "fallback",
      onOversize: "shorten",
      keepThinking: false,
      mediaTokens: 765,
      summaryContextWindow: 16_000,
      summaryTimeout: 60_000,
    });
  });

  test.each([
    ["model", undefined],
    ["model", "gpt-4.1"],
    ["maxTokens", 0],
    ["maxTokens", "1024"],
    ["maxTokens", Number.NaN],
    ["maxSummaryTokens", 1024],
    ["initialSummarizationPrompt", " "],
    ["existingSummarizationPrompt", "Extend it."],
    ["finalPrompt", "So far:"],
    ["outputMessagesKey", "history"],
    ["summaryRole", "assistant"],
    ["summaryTimeout", 2 ** 31],
    ["max_tokens", 2000],
  ])("refuse %s: %o, naming the setting", (setting, value) => {
    const error = { name: "SummarizerError", code: "invalid_setting", message: expect.stringContaining(setting) };
    expect(() => create({ [setting]: value })).toThrow(expect.objectContaining(error));
  });

  test("refuse recall where history is replaced", () => {
    expect(() => create({ recall: "auto", outputMessagesKey: "messages" })).toThrow(/recall searches the original/);
  });

  test("use each of the three prompts in its place", async () => {
    const model = scripted();
    const summarizer = create({
      model,
      initialSummarizationPrompt: "Resume:",
      existingSummarizationPrompt: "Amplía «{existing_summary}»:",
      finalPrompt: "Hasta ahora: {summary} Fin.",
    });
    const { state } = await summarizer.prepare(chat(15));
    const { messages } = await summarizer.prepare(chat(30), { state });
    expect(model.prompts.map((prompt) => prompt.split("\n").at(-1))).toEqual(["Resume:", "Amplía «Gist 1.»:"]);
    expect(messages[0].content).toMatch(/^Hasta ahora: Gist 2\. Fin\./);
  });
});

test("summarizing starts one token past maxTokens", async () => {
  const maxTokens = size(chat(10));
  expect((await create({ maxTokens }).prepare(chat(10))).messages).toEqual(chat(10));
  expect((await create({ maxTokens: maxTokens - 1 }).prepare(chat(10))).report.summarized).toBe(true);
});

test("outputMessagesKey leaves the history whole, or replaces it", async () => {
  expect((await create().prepare(chat(15))).history).toEqual(chat(15));
  const { history, messages } = await create({ outputMessagesKey: "messages" }).prepare(chat(15));
  expect(history).toEqual(messages);
  expect(history[0].content).toContain("Gist 1.");
});

test("contextWindow also holds the tool definitions and the reply", async () => {
  const tools = [{ name: "look_up", description: prose(600) }];
  const summarizer = create({ maxTokens: 4000, contextWindow: 2000 });
  expect((await summarizer.prepare(chat(12))).report.summarized).toBe(false);
  const { messages } = await summarizer.prepare(chat(12), { tools, replyTokens: 800 });
  expect(size(messages) + tokens(JSON.stringify(tools)) + 800).toBeLessThanOrEqual(2000);
  const error = { code: "budget_too_small", setting: "contextWindow" };
  await expect(summarizer.prepare(chat(1), { tools, replyTokens: 1400 })).rejects.toMatchObject(error);
});

test('summaryRole "system" joins the summary to the one system message', async () => {
  const { messages } = await create({ summaryRole: "system" }).prepare([system("Be kind."), ...chat(15)]);
  expect(messages[0]).toEqual(system(expect.stringMatching(/^Be kind\.\n\nSummary .*Gist 1\./)));
  expect(messages.slice(1)).toEqual(chat(15).slice(1 - messages.length));
});

test('summaryRole "system" asks for the system option with Anthropic messages', async () => {
  const [summarizer, message] = [create({ summaryRole: "system" }), DIALECTS.anthropic.user("Look.", "image")];
  const error = { code: "invalid_setting", setting: "summaryRole" };
  await expect(summarizer.prepare([message])).rejects.toMatchObject(error);
  await summarizer.thread("ticket").append(message);
  await expect(summarizer.thread("ticket").prepare()).rejects.toMatchObject(error);
});

test('onModelError "throw" rejects with the cause', async () => {
  const cause = httpError(401, "the key was revoked");
  const pending = create({ model: () => Promise.reject(cause), onModelError: "throw" }).prepare(chat(15));
  await expect(pending).rejects.toMatchObject({ code: "model_failed", cause });
});

test('onOversize "throw" names the message and a budget that works', async () => {
  const conversation = [user("Hello."), assistant("Yes?"), user(prose(3000))];
  const error = await create({ onOversize: "throw" })
    .prepare(conversation)
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "message_too_large", message: expect.stringMatching(/^Message 2 /) });
  const maxTokens = Number(/Set maxTokens to (\d+)/.exec(error.message)?.[1]);
  expect((await create({ onOversize: "throw", maxTokens }).prepare(conversation)).messages).toEqual(conversation);
});

test("countTokens replaces the counter, and must return a number", async () => {
  const { messages } = await create({ countTokens: (value) => value.length }).prepare(chat(5));
  expect(text(chat(5)).length).toBeGreaterThan(1024);
  expect(text(messages).length).toBeLessThanOrEqual(1024);
  await expect(create({ countTokens: async () => 1 }).prepare(chat(1))).rejects.toMatchObject({
    setting: "countTokens",
  });
});

test("calibrate tightens the budget to the provider's count, and never loosens it", async () => {
  const summarizer = create();
  const { report } = await summarizer.prepare(chat(10));
  expect(report.summarized).toBe(false);
  summarizer.calibrate(report, report.tokensAfter * 1.5);
  expect(size((await summarizer.prepare(chat(10))).messages) * 1.5).toBeLessThanOrEqual(1024);
  summarizer.calibrate(report, report.tokensAfter / 2);
  expect((await summarizer.prepare(chat(15))).report.summarized).toBe(true);
});

test("redact rewrites what the summary model sees, and if it throws nothing is sent", async () => {
  const model = scripted();
  const conversation = [user("I am Marisol."), assistant("Hello, Marisol."), ...chat(15)];
  const redact = async (value) => value.replaceAll("Marisol", "[name]");
  expect((await create({ model, redact }).prepare(conversation)).history).toEqual(conversation);
  expect(model.prompts[0]).toContain("User: I am [name].\nAssistant: Hello, [name].");
  const failing = create({ model, redact: () => Promise.reject(new Error("no redactor")) });
  await expect(failing.prepare(conversation)).rejects.toThrow("no redactor");
  expect(model.requests).toHaveLength(1);
});

test("redact also sees a stand-in that was carried forward, and must return text", async () => {
  const model = scripted(() => "");
  const summarizer = create({ model, redact: (value) => value.replaceAll("Marisol", "[name]") });
  const { messages } = await summarizer.prepare([user("I am Marisol, from Seville."), assistant("Hi."), ...chat(15)]);
  await summarizer.prepare([...messages, ...chat(15).slice(1)]);
  expect(model.prompts.at(-1)).toContain("I am [name]");
  expect(model.prompts.join()).not.toContain("Marisol");
  await expect(create({ redact: () => {} }).prepare(chat(15))).rejects.toMatchObject({ setting: "redact" });
});

test("signal stops the call with its reason, and leaves a thread as it was", async () => {
  const { model, started, release } = gated();
  const thread = create({ model, outputMessagesKey: "messages" }).thread("ticket");
  await thread.appendAll(chat(15));
  const [controller, reason] = [new AbortController(), new Error("the user left")];
  const pending = thread.prepare({ signal: controller.signal });
  await started;
  controller.abort(reason);
  await expect(pending).rejects.toBe(reason);
  expect(model.requests[0].signal.aborted).toBe(true);
  release();
  expect(await thread.history()).toEqual(chat(15));
  expect((await thread.prepare()).report).toMatchObject({ summary: "Gist 2.", warnings: [] });
});

test("onEvent hears progress and usage, and a listener that throws costs nothing", async () => {
  const events: any[] = [];
  const summarizer = create({ onEvent: () => expect.unreachable() });
  const { report } = await summarizer.prepare(chat(15), { onEvent: (event) => events.push(event) });
  const { summarizedMessages: messages, usage } = report;
  expect(events).toEqual([
    { type: "start", messages, background: false },
    { type: "usage", inputTokens: usage.inputTokens, outputTokens: tokens("Gist 1."), failed: false },
    { type: "progress", read: messages, messages },
    { type: "summary", summary: "Gist 1.", background: false },
  ]);
});

test("compact summarizes under the budget, passes its focus on, and lasts", async () => {
  const model = scripted();
  const summarizer = create({ model });
  const { state } = await summarizer.prepare(chat(4), { compact: { focus: "the refund" } });
  expect(model.requests[0].messages[0].content).toContain("the refund");
  const { report } = await summarizer.prepare(chat(5), { state });
  expect(report).toMatchObject({ summary: "Gist 1.", summarized: false });
});

test("an empty system prompt comes back as the summary alone", async () => {
  const { system } = await create({ summaryRole: "system" }).prepare(chat(60), { system: "" });
  expect(system).toMatch(/^Summary of the conversation so far/);
});
