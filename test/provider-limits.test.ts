import { describe, expect, it } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, chat, codes, httpError, prose, scripted, size, system, text, user } from "./support/chat.js";

async function converse(summarizer, rounds, each = (_prepared) => {}, from = 1, history = chat) {
  let prepared: any;
  for (let round = from; round <= rounds; round++) {
    prepared = await summarizer.prepare(history(round), { state: prepared?.state });
    each(prepared);
  }
  return prepared;
}

describe("a server that drops the oldest messages", () => {
  function read(messages, window, scale) {
    const kept = [...messages];
    while (size(kept) * scale > window) kept.shift();
    return Math.round(size(kept) * scale);
  }

  it.each([
    [4096, 1, 1],
    [4096, 1, 80],
    [5000, 0.85, 1],
    [4096, 1.25, 1],
  ])("at %i tokens, %f for each of ours, from round %i, gets requests that fit", async (window, scale, from) => {
    const summarizer = createSummarizer({ model: scripted(), maxTokens: 20_000 });
    let lost = 0;
    const observe = ({ messages, report }) => {
      if (size(messages) * scale > window) lost++;
      summarizer.calibrate(report, read(messages, window, scale));
    };
    const last = await converse(summarizer, 160, observe, from);
    expect(lost).toBeLessThanOrEqual(5);
    expect(last.report.budget * scale).toBeGreaterThan(window * 0.75);
    expect(codes(last)).toContain("input_truncated");
  });

  it.each([
    ["a denser vocabulary", (tokens) => tokens * 0.7, chat],
    ["a placeholder", () => 1000, chat],
    [
      "reasoning that it does not read",
      (_, messages) => 2000 + 8 * messages.length,
      (rounds) =>
        chat(rounds).map((_one, at) => (at % 2 ? assistant(`<think>${prose(99)}</think> Yes.`) : user("And?"))),
    ],
  ])("is not suspected for %s", async (_, count, history) => {
    const summarizer = createSummarizer({ model: scripted(), maxTokens: 8000 });
    const observe = ({ report, messages }) => summarizer.calibrate(report, count(report.tokensAfter, messages));
    expect(codes(await converse(summarizer, 60, observe, 30, history))).toEqual([]);
  });

  it("is not suspected while the tools keep changing", async () => {
    const summarizer = createSummarizer({ model: scripted(), maxTokens: 8000 });
    for (let round = 30; round < 40; round++) {
      const prepared = await summarizer.prepare(chat(round), { tools: Array(round).fill("tool") });
      summarizer.calibrate(prepared.report, 2400);
      expect(codes(prepared)).toEqual([]);
    }
  });

  it("is asked for a summary again after a small loss, with a warning", async () => {
    const model = scripted(({ messages }) => ({
      text: "Gist.",
      usage: { inputTokens: Math.min(4096, size(messages)) },
    }));
    const prepared = await createSummarizer({ model }).prepare(chat(65));
    const whole = model.requests.filter(({ messages }) => size(messages) < 4096);
    expect([JSON.stringify(whole).includes("Question 0."), codes(prepared)]).toEqual([true, ["input_truncated"]]);
  });
});

describe("a model that reasons at length", () => {
  const cutOff = () => ({ text: "", finishReason: "length" });
  const refusal = () => {
    throw httpError(400, "Could not finish the message because max_tokens or model output limit was reached.");
  };

  it.each([
    [3000, 1, refusal],
    [7000, 2, cutOff],
    [20_000, 4, refusal],
  ])("gets %i tokens after %i wasted calls, and from then on", async (needs, wasted, fail) => {
    const model = scripted(({ maxOutputTokens }) => (maxOutputTokens > needs ? "Gist." : fail()));
    const last = await converse(createSummarizer({ model }), 40);
    expect(model.requests.filter(({ maxOutputTokens }) => maxOutputTokens <= needs)).toHaveLength(wasted);
    expect([last.report.summary, codes(last)]).toEqual(["Gist.", []]);
  });

  it("is not offered again a cap that it has refused", async () => {
    const model = scripted(({ maxOutputTokens }) => {
      if (maxOutputTokens > 8192) throw httpError(400, "the valid range of max_tokens is [1, 8192]");
      return cutOff();
    });
    expect(codes(await converse(createSummarizer({ model }), 30))).toContain("model_failed");
    expect(model.requests.filter(({ maxOutputTokens }) => maxOutputTokens > 8192)).toHaveLength(1);
  });
});

it("takes out a web citation whose search was summarized", async () => {
  const citations = [{ type: "web_search_result_location", url: "u", cited_text: "ten", encrypted_index: "I" }];
  const search = [
    { type: "server_tool_use", id: "s", name: "web_search", input: {} },
    { type: "web_search_tool_result", tool_use_id: "s", content: [{ type: "web_search_result", url: "u" }] },
  ];
  const cited = (words) => ({ type: "text", text: words, citations });
  const messages = [
    user("Price?"),
    assistant([...search, cited(prose(1200))]),
    user("And?"),
    assistant([cited("Ten.")]),
    user("Ok"),
  ];
  const sent = JSON.stringify((await createSummarizer({ model: scripted() }).prepare(messages)).messages);
  expect([sent.includes("Ten."), sent.includes("web_search_result_location")]).toEqual([true, false]);
});

it.each([
  ["DeepSeek", "0b9f6c1e-52f4-4c0e-9d57-3f1a2b7c8d90", true],
  ["MiniMax", "ab12".repeat(16), true],
  ["Kimi", "Ek1m".repeat(1085), true],
  ["Claude", "EqQB".repeat(60), false],
])("keeps or removes the thinking of %s after a summary", async (_, signature, stays) => {
  const call = assistant([
    { type: "thinking", thinking: "Look it up.", signature },
    { type: "tool_use", id: "a", name: "look", input: {} },
  ]);
  const messages = [...chat(20), call, user([{ type: "tool_result", tool_use_id: "a", content: "Found." }])];
  const sent = (await createSummarizer({ model: scripted() }).prepare(messages)).messages;
  expect(JSON.stringify(sent).includes(signature)).toBe(stays);
});

describe("configuration updates", () => {
  const item = (fields) => ({ type: "configuration_update", ...fields });
  const message = (openai) => ({ ...system(""), providerOptions: { openai } });
  const format = { type: "json_schema", name: "answer" };

  it.each([
    [
      [item({ id: "a", reasoning: { effort: "high" }, text: { format } }), item({ reasoning: { effort: "low" } })],
      item({ reasoning: { effort: "low" }, text: { format } }),
    ],
    [
      [message({ reasoningEffortUpdate: "high", textFormatUpdate: format }), message({ reasoningEffortUpdate: "low" })],
      message({ reasoningEffortUpdate: "low", textFormatUpdate: format }),
    ],
  ])("hold through every cut, as one: %#", async ([first, second], merged) => {
    const history = (rounds) => chat(rounds).toSpliced(6, 0, second).toSpliced(2, 0, first);
    const { messages } = await converse(createSummarizer({ model: scripted() }), 40, undefined, 5, history);
    expect(messages.filter((one) => one.type || one.providerOptions)).toEqual([merged]);
  });

  it("take no summary", async () => {
    const update = message({ reasoningEffortUpdate: "low" });
    const summarizer = createSummarizer({ model: scripted(), summaryRole: "system" });
    const { messages } = await summarizer.prepare([update, ...chat(30)]);
    expect([messages[0], text([messages[1]]).includes("Gist")]).toEqual([update, true]);
  });
});
