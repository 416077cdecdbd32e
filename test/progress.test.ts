// Summarizing goes on past refused messages, overflows and failures, and does not pay twice.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createSummarizer, memoryStore } from "../src/index.js";
import { assistant, calling, chat, codes, httpError, prose, result, scripted, size, user } from "./support/chat.js";

const FILTERED = { text: "", finishReason: "content-filter" };
const questionsIn = (prompts: string[]) =>
  prompts.flatMap((prompt) =>
    Array.from(prompt.matchAll(/\] User: Question (\d+)|^User: Question (\d+)/gm), ([, a, b]) => Number(a ?? b)),
  );
const upTo = (count: number) => Array.from({ length: count }, (_, at) => at);

/** Answers with `refuse` when it is shown the word FORBIDDEN. `taken` holds the other prompts. */
function filtering(refuse: () => unknown = () => FILTERED) {
  const taken: string[] = [];
  const model = scripted(({ messages }) =>
    messages[1].content.includes("FORBIDDEN") ? refuse() : `Gist ${taken.push(messages[1].content)}.`,
  );
  return { model, taken };
}

const withForbidden = (rounds: number, ...places: number[]) =>
  chat(rounds).map((message, at) => (places.includes(at / 2) ? user("Never ship it FORBIDDEN, please.") : message));

describe("a message that the model refuses", () => {
  test.each([
    ["a finish reason", () => FILTERED],
    ["an error", () => Promise.reject(httpError(400, "The prompt triggered the content management policy."))],
    ["words", () => "Dabei kann ich leider nicht helfen."],
  ])("with %s is found, reported and passed, and is not sent again", async (_, refuse) => {
    const { model, taken } = filtering(refuse);
    const summarizer = createSummarizer({ model });
    const first = await summarizer.prepare(withForbidden(30, 7));
    expect(first.report.summarySource).toBe("model");
    expect(codes(first)).toEqual(["message_refused"]);
    expect(first.report.usage.calls).toBeLessThanOrEqual(14);
    expect(questionsIn(taken).slice(0, 24)).toEqual(upTo(25).filter((round) => round !== 7));

    const later = await summarizer.prepare(withForbidden(45, 7), { state: JSON.parse(JSON.stringify(first.state)) });
    expect(later.report.usage.calls).toBe(1);
    expect(later.report.warnings).toEqual([{ code: "message_refused", message: expect.stringContaining("1 of") }]);
  });

  test.each([0, 1, 13, 24])("is passed wherever it stands (%i)", async (place) => {
    const { model, taken } = filtering();
    expect(codes(await createSummarizer({ model }).prepare(withForbidden(30, place)))).toEqual(["message_refused"]);
    expect(questionsIn(taken).slice(0, 24)).toEqual(upTo(25).filter((round) => round !== place));
  });

  test.each([
    ["an error that we do not know", () => Promise.reject(httpError(400, "Rule 7 applies."))],
    ["nothing", () => ""],
    ["call markup", () => "<tool_call>{}</tool_call>"],
  ])("with %s is found once it has failed three times", async (_, refuse) => {
    const thread = createSummarizer({ model: filtering(refuse).model }).thread("t");
    await thread.appendAll(withForbidden(30, 7));
    const turns = [await thread.prepare(), await thread.prepare(), await thread.prepare()];
    expect(turns.map(codes)).toEqual([["model_failed", "stand_in"], ["model_failed", "stand_in"], ["message_refused"]]);
  });

  test("is not blamed when the model goes down during the search", async () => {
    const model = scripted((_, call) => (call === 2 ? "Gist." : FILTERED));
    expect(codes(await createSummarizer({ model }).prepare(chat(30)))).toEqual(["model_failed", "stand_in"]);
  });

  test("does not stop a stricter model once it has become a quote", async () => {
    const messages = (rounds) => [user("Never ship it FORBIDDEN, please."), assistant("I see."), ...chat(rounds)];
    const { state, report } = await createSummarizer({ model: scripted() }).prepare(messages(30));
    expect(report.record).toContain("FORBIDDEN");
    const later = await createSummarizer({ model: filtering().model }).prepare(messages(45), { state });
    expect(later.report).toMatchObject({ summarized: true, summarySource: "model", warnings: [] });
  });

  test("is not blamed when the model refuses everything", async () => {
    const model = scripted(() => FILTERED);
    const prepared = await createSummarizer({ model, outputMessagesKey: "messages" }).prepare(chat(30));
    expect(codes(prepared)).toEqual(["model_failed", "stand_in"]);
    expect(prepared.history).toEqual(chat(30));
    expect(model.requests).toHaveLength(2);
  });

  test("is passed eight to a turn, and the next turn goes on", async () => {
    const summarizer = createSummarizer({ model: filtering().model });
    const messages = withForbidden(40, ...upTo(11));
    const first = await summarizer.prepare(messages);
    expect(codes(first)).toEqual(["model_failed", "stand_in", "message_refused"]);
    expect(first.report.warnings.at(-1)?.message).toContain("8 of");
    const { report } = await summarizer.prepare(messages, { state: first.state });
    expect(report.warnings).toEqual([{ code: "message_refused", message: expect.stringContaining("11 of") }]);
  });

  test("is passed with any number of others in one exchange", async () => {
    const ids = upTo(12).map(String);
    const messages = [calling(...ids), ...ids.map((id) => result(id, "FORBIDDEN")), assistant("Done."), ...chat(30)];
    const summarizer = createSummarizer({ model: filtering().model });
    const { state } = await summarizer.prepare([user("Search."), ...messages]);
    expect(codes(await summarizer.prepare([user("Search."), ...messages], { state }))).toEqual(["message_refused"]);
  });

  test("slowly does not keep the model from other conversations", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { model } = filtering(() => {
      vi.advanceTimersByTime(1000);
      throw httpError(400, "content_filter");
    });
    const summarizer = createSummarizer({ model });
    await summarizer.prepare(withForbidden(40, ...upTo(11)));
    expect(codes(await summarizer.prepare(chat(15)))).toEqual([]);
  });
});

describe("chunks", () => {
  /** A model that takes requests up to `window` tokens, and a way to count the calls for a new conversation. */
  function narrowing() {
    const gateway = { window: Number.POSITIVE_INFINITY, rejected: 0, conversations: 0 };
    const model = scripted(({ messages }) => {
      if (size(messages) <= gateway.window) return "Gist.";
      gateway.rejected++;
      throw httpError(413);
    });
    const summarizer = createSummarizer({ model });
    async function callsForNext(): Promise<number> {
      const opening = [user(`Ticket ${gateway.conversations++}.`), assistant("Hello.")];
      return (await summarizer.prepare([...opening, ...chat(60)])).report.usage.calls;
    }
    return { gateway, callsForNext };
  }

  test("grow back after a spell of 413s, as quickly after the fifth as after the first", async () => {
    const { gateway, callsForNext } = narrowing();
    for (const _spell of upTo(5)) {
      gateway.window = 900;
      expect(await callsForNext()).toBeGreaterThan(5);
      gateway.window = Number.POSITIVE_INFINITY;
      let conversations = 1;
      while ((await callsForNext()) > 1 && conversations < 20) conversations++;
      expect(conversations).toBeLessThan(8);
    }
  });

  test("stay whole after an outage that no size of chunk cured", async () => {
    const { gateway, callsForNext } = narrowing();
    gateway.window = 0;
    await callsForNext();
    gateway.window = Number.POSITIVE_INFINITY;
    expect(await callsForNext()).toBe(1);
  });

  test("seldom try to outgrow a limit that lasts", async () => {
    const { gateway, callsForNext } = narrowing();
    gateway.window = 900;
    let calls = 0;
    for (const _conversation of upTo(20)) calls += await callsForNext();
    expect(gateway.rejected).toBeLessThan(calls / 15);
  });

  test("get smaller when the model reports far fewer tokens than it was sent", async () => {
    const whole: string[] = [];
    const model = scripted(({ messages }) => {
      const text = size(messages) > 2048 ? "Only the end." : `Gist ${whole.push(messages[1].content)}.`;
      return { text, usage: { inputTokens: Math.min(2048, size(messages)), outputTokens: 3 } };
    });
    const { report } = await createSummarizer({ model }).prepare(chat(140));
    expect(report.warnings.map(({ code }) => code)).toEqual(["input_truncated"]);
    expect(questionsIn(whole).slice(0, 135)).toEqual(upTo(135));
  });

  test.each([
    ["a denser vocabulary", (sent) => Math.round(sent * 0.7)],
    ["a placeholder", () => 1],
  ])("stay whole when the low figure is %s", async (_, reported) => {
    const model = ({ messages }) => ({
      text: "Gist.",
      usage: { inputTokens: reported(size(messages)), outputTokens: 2 },
    });
    expect((await createSummarizer({ model }).prepare(chat(140))).report.usage.calls).toBe(1);
  });
});

describe("a chunk that was paid for is not sent again", () => {
  const options = { summaryContextWindow: 2000 };
  const expectEachOnce = (prompts: string[]) => expect(questionsIn(prompts).slice(0, 55)).toEqual(upTo(55));

  test("after an abort", async () => {
    const controller = new AbortController();
    const model = scripted((_, call) => (call === 3 ? controller.abort() : `Gist ${call}.`));
    const summarizer = createSummarizer({ model, ...options });
    await expect(summarizer.prepare(chat(60), { signal: controller.signal })).rejects.toThrow(/abort/i);
    expect(codes(await summarizer.prepare(chat(60)))).toEqual([]);
    expectEachOnce(model.prompts.filter((_, at) => at !== 2));
  });

  test.each(["throw", "fallback"] as const)("after a failure, with onModelError %s", async (onModelError) => {
    const model = scripted((_, call) => (call === 3 ? Promise.reject(httpError(401)) : `Gist ${call}.`));
    const thread = createSummarizer({ model, onModelError, ...options }).thread("ticket");
    await thread.appendAll(chat(60));
    await thread.prepare().catch(({ code }) => expect(code).toBe("model_failed"));
    expect(codes(await thread.prepare())).toEqual([]);
    expectEachOnce(model.prompts.filter((_, at) => at !== 2));
  });

  test("inside one long message", async () => {
    const model = scripted((_, call) => (call === 3 ? Promise.reject(httpError(401)) : `Gist ${call}.`));
    const summarizer = createSummarizer({ model, ...options });
    const messages = [user(`Opening words. ${prose(5000)}`), assistant("Noted."), ...chat(15)];
    const { state } = await summarizer.prepare(messages);
    expect((await summarizer.prepare(messages, { state })).report.summarySource).toBe("model");
    expect(model.prompts.filter((prompt) => prompt.includes("Opening words."))).toHaveLength(1);
  });

  test("while the store cannot be written, and its warning is still given", async () => {
    const working = memoryStore();
    const slots = Object.assign(memoryStore().slots, { commit: () => Promise.reject(new Error("disk full")) });
    const store = { ...working, slots };
    const model = scripted(() =>
      upTo(200)
        .map((at) => `Point ${at} came up.`)
        .join(" "),
    );
    const summarizer = createSummarizer({ model });
    for (const _turn of upTo(3)) await expect(summarizer.prepare(chat(15), { store })).rejects.toThrow("disk full");
    expect(codes(await summarizer.prepare(chat(15), { store: working }))).toEqual(["summary_cut"]);
    expect(model.requests).toHaveLength(2);
  });

  test("unless its messages were edited", async () => {
    const model = scripted((_, call) => (call === 3 ? Promise.reject(httpError(401)) : `Gist ${call}.`));
    const summarizer = createSummarizer({ model, onModelError: "throw", ...options });
    await expect(summarizer.prepare(chat(60))).rejects.toMatchObject({ code: "model_failed" });
    await summarizer.prepare(chat(60).map((message, at) => (at === 2 ? user("Cancel it.") : message)));
    expect(model.prompts[3]).toContain("Cancel it.");
  });
});
