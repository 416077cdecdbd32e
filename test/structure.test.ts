import { describe, expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, calling, chat, codes, prose, result, scripted, size, system, text, user } from "./support/chat.js";
import { BYTES, DIALECTS } from "./support/dialects.js";
import { brokenRules } from "./support/provider-rules.js";

const broken = (messages) => brokenRules("openai-chat", { messages });
const prepare = (messages, options = {}) => createSummarizer({ model: scripted(), ...options }).prepare(messages);

/** Prepares before each reply, carrying the state. */
async function replay(conversation, options = {}) {
  const summarizer = createSummarizer({ model: scripted(), ...options });
  const results: any[] = [];
  for (const [at, message] of [...conversation, assistant("")].entries()) {
    if (message.role !== "assistant") continue;
    results.push(await summarizer.prepare(conversation.slice(0, at), { state: results.at(-1)?.state }));
  }
  return results;
}

describe("structure", () => {
  test.each([
    ["distinct", ["a", "b", "c"]],
    ["repeated", ["a", "a", "a"]],
    ["absent", [undefined, undefined, undefined]],
  ])("calls and results with %s ids move as one, wherever the cut falls", async (_, ids) => {
    const exchange = () => [calling(...ids), ...ids.map((id) => result(id, prose(40)))];
    const conversation = [...chat(2), ...exchange(), ...exchange(), assistant("Done."), user("More."), ...exchange()];
    for (let maxTokens = 200; maxTokens < 560; maxTokens += 15) {
      const { messages, report } = await prepare(conversation, { maxTokens, maxSummaryTokens: 30 });
      expect(report.summarized).toBe(true);
      expect(broken(messages)).toEqual([]);
    }
  });

  test("a call that never got its result is summarized as unanswered", async () => {
    const model = scripted();
    const { messages } = await prepare([user("Find it."), calling("lost"), ...chat(15)], { model });
    expect(model.prompts[0]).toContain("look_up: {} (unanswered)");
    expect(broken(messages)).toEqual([]);
  });

  test("a long tool loop is cut inside, and its request stays word for word", async () => {
    const request = "Cancel both of my orders,  but keep the   blue shoes.";
    const loop = Array.from({ length: 30 }, (_, at) => [calling(`c${at}`), result(`c${at}`, prose(120))]).flat();
    const results = (await replay([...chat(1), assistant("Yes?"), user(request), ...loop])).slice(1);
    expect(results.filter(({ report }) => report.summarized).length).toBeGreaterThan(2);
    for (const { messages } of results) {
      expect(messages.findLast(({ role }) => role === "user").content.endsWith(request)).toBe(true);
      expect(size(messages)).toBeLessThanOrEqual(1024);
    }
    expect(results.at(-1).messages.at(-1)).toBe(loop.at(-1));
  });

  test("a huge result keeps its start, end and values, the same way every time, and is read whole later", async () => {
    const huge = `START ${prose(2000)} Tracking code ZX-884213. The middle word is marmalade. ${prose(2000)} END`;
    const conversation = [user("Find it."), calling("a"), result("a", huge)];
    const [first, second] = [await prepare(conversation), await prepare(conversation)];
    expect(first.messages.at(-1).content).toMatch(/^START .*shortened.*ZX-884213.* END$/s);
    expect(second.messages).toEqual(first.messages);
    expect(codes(first)).toEqual(["message_shortened"]);
    expect(first.history.at(-1).content).toBe(huge);

    const model = scripted();
    await createSummarizer({ model }).prepare([...conversation, assistant("Found."), ...chat(12)], {
      state: first.state,
    });
    expect(model.prompts.join("")).toContain(huge);
  });

  test("many medium results are all shortened, and none is dropped", async () => {
    const ids = [..."abcdefgh"];
    const { messages } = await prepare([user("Go."), calling(...ids), ...ids.map((id) => result(id, prose(300)))]);
    expect(messages.slice(2).map((message) => message.tool_call_id)).toEqual(ids);
    expect(size(messages)).toBeLessThanOrEqual(1024);
  });

  test("a request larger than the budget is shortened, with a warning on every call", async () => {
    const results = await replay([user(`START ${prose(3000)} END`), calling("a"), result("a", "Found.")]);
    for (const { messages, report } of results) {
      expect(messages[0].content).toMatch(/START .*shortened.* END$/s);
      expect(report.warnings).toEqual([
        { code: "message_shortened", message: expect.stringContaining("live request") },
      ]);
    }
  });

  test("Gemini's thought signatures come back in their parts, even when the exchange is shortened", async () => {
    const providerOptions = { google: { thoughtSignature: "signed" } };
    const call = { type: "tool-call", toolCallId: "a", toolName: "note", input: { text: prose(400) }, providerOptions };
    const answer = DIALECTS["ai-sdk"].results([[{ id: "a", name: "note", input: {} }, prose(3000)]]);
    const prepared = await prepare([user("Note it."), { role: "assistant", content: [call] }, ...answer]);
    expect(prepared.messages[1].content[0]).toBe(call);
    expect(codes(prepared)).toEqual(["message_shortened"]);
  });

  test("no cut falls inside an emoji", async () => {
    for (let maxTokens = 200; maxTokens < 230; maxTokens++) {
      const model = scripted(() => `Gist ${"🎉𝒳".repeat(60)}`);
      const conversation = [user("🎉".repeat(150)), assistant("Yes?"), user("a𝒳🎉".repeat(150))];
      const { messages } = await prepare(conversation, { model, maxTokens, maxSummaryTokens: 40 });
      expect(text(messages) + model.prompts).not.toMatch(/\p{Surrogate}/u);
    }
  });
});

describe("counting", () => {
  test.each([
    ["Chinese", "鑫淼的包裹已经到达乌鲁木齐转运中心。".repeat(8)],
    ["JSON", JSON.stringify(Array.from({ length: 20 }, (_, id) => ({ id, ok: [true, null] })))],
    ["base64", BYTES.slice(0, 300)],
    ["special tokens", "<|endoftext|>".repeat(20)],
  ])("%s is counted by a real tokenizer", async (_, content) => {
    const conversation = chat(10).map((message) => ({ ...message, content }));
    const { messages, report } = await prepare(conversation);
    expect(report.tokensBefore).toBe(size(conversation));
    expect(size(messages)).toBeLessThanOrEqual(1024);
  });

  test("an image costs mediaTokens, whatever its bytes", async () => {
    const conversation = [DIALECTS["openai-chat"].user("Look.", "image")];
    expect((await prepare(conversation)).report.tokensAfter).toBe(size(conversation) + 1 + 765);
    expect((await prepare(conversation, { mediaTokens: 85 })).report.tokensAfter).toBe(size(conversation) + 1 + 85);
  });

  test("a large system prompt does not cause a summary on every turn", async () => {
    const results = await replay([system(prose(1300)), ...chat(40)], { maxTokens: 2000 });
    const summaries = results.filter(({ report }) => report.summarized).length;
    expect(summaries).toBeGreaterThan(0);
    expect(summaries).toBeLessThanOrEqual(results.length / 4);
  });

  test("a system prompt that leaves no room is refused on the first call, with a number that works", async () => {
    const conversation = [system(prose(1300)), user("Hello.")];
    const error = await prepare(conversation, { maxTokens: 1024 }).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "SummarizerError", code: "budget_too_small", setting: "maxTokens" });
    const maxTokens = Number(/Set maxTokens to (\d+)/.exec(error.message)?.[1]);
    expect((await prepare(conversation, { maxTokens })).messages).toEqual(conversation);
  });
});

describe("limits", () => {
  test.each([
    ["null", null, /must be an object/],
    ["no role", { content: "Hello" }, /no role/],
    ["an unknown role", { role: "robot", content: "Hello" }, /"robot"/],
    ["a number as content", user(5), /content/],
  ])("a message that is malformed (%s) is refused with its index and the reason", async (_, message, reason) => {
    const error = await prepare([system("Be kind."), ...chat(6), message]).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "invalid_message", message: expect.stringMatching(/^Message 12 /) });
    expect(error.message).toMatch(reason);
  });

  test("a message may nest 100 levels deep, and may not contain itself", async () => {
    const nested = (levels) => (levels > 1 ? { inner: nested(levels - 1) } : {});
    const cyclic: any = user("Hello.");
    cyclic.self = cyclic;
    expect((await prepare([{ ...user("Hello."), ...nested(100) }])).messages).toHaveLength(1);
    for (const message of [{ ...user("Hello."), ...nested(101) }, cyclic]) {
      await expect(prepare([message])).rejects.toThrow(/nested over 100 levels/);
    }
  });

  test("a message of over 8,000,000 characters is refused before it is counted or stored", async () => {
    const countTokens = () => expect.unreachable();
    const summarizer = createSummarizer({ model: scripted(), countTokens });
    const [thread, message] = [summarizer.thread("ticket"), user("a".repeat(8_000_001))];
    await expect(summarizer.prepare([message])).rejects.toMatchObject({ code: "message_too_large" });
    await expect(thread.append(user("Hello."), message)).rejects.toMatchObject({ code: "message_too_large" });
    expect(await thread.history()).toEqual([]);
  });

  test("the summary model reads 200,000 tokens of one message, and the report says so", async () => {
    const model = scripted();
    const countTokens = (value) => value.length;
    const conversation = [user(`START ${prose(80_000)} END`), assistant(prose(250)), user("Well?")];
    const prepared = await prepare(conversation, { model, countTokens, summaryContextWindow: 300_000 });
    expect(codes(prepared)).toContain("transcript_shortened");
    expect(model.prompts[0]).toMatch(/START .*shortened.* END/s);
    expect(model.prompts[0]?.length).toBeCloseTo(200_000, -4);
  });

  test("an exchange with more calls than the window can hold is summarized, and the report says so", async () => {
    const [model, ids] = [scripted(), Array.from({ length: 300 }, (_, at) => `c${at}`)];
    const conversation = [user("Check them all."), calling(...ids), ...ids.map((id) => result(id, "fine"))];
    const prepared = await prepare(conversation, { model });
    expect(codes(prepared)).toEqual(["exchange_summarized"]);
    expect(prepared.messages).toEqual([user(expect.stringMatching(/Check them all\.$/))]);
    expect(model.prompts.join("").match(/fine/g)).toHaveLength(300);
  });

  test("cut-off JSON in a result is summarized like any other text", async () => {
    const cut = `{"order":"ZX-884213","note":"${prose(100)}`;
    const { report } = await prepare([user("Find it."), calling("a"), result("a", cut), assistant("Hm."), ...chat(14)]);
    expect(report.facts.join()).toContain("ZX-884213");
  });
});
