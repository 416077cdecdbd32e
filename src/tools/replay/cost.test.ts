import { calcPrice } from "@pydantic/genai-prices";
import { describe, expect, it, vi } from "vitest";
import { DIALECTS } from "../../../test/support/dialects.js";
import { compare } from "./compare.js";
import { addBills, billOf, costOf, priceOf, TYPICAL } from "./cost.js";
import { lossLines, verdictLines } from "./findings.js";
import { dollars, percent, times } from "./format.js";
import { findPrice, findPriceAt } from "./prices.js";
import { budgetTable } from "./tables.js";

const MINUTE = 60_000;

describe("the measure", () => {
  it("charges a cached prefix only from 1,024 tokens, and again once it has expired", () => {
    const calls = [
      { tokens: 1000, repeated: 0, time: 0 },
      { tokens: 2000, repeated: 1000, time: MINUTE },
      { tokens: 3000, repeated: 2000, time: 6 * MINUTE },
      { tokens: 4000, repeated: 3000, time: 12 * MINUTE },
    ];
    const start = 1000 + 2500 + (200 + 1250);
    expect(costOf(calls, TYPICAL)).toEqual({ cold: 10_000, warm: start + 300 + 1250, timed: start + 5000 });
  });

  it("has no figure by times unless every conversation has one", () => {
    const [timed, untimed] = [
      { warm: 1, cold: 4, timed: 2 },
      { warm: 1, cold: 4 },
    ];
    expect(addBills([billOf(timed, timed, 2)]).ratio).toEqual({ warm: 3, cold: 1.5, timed: 2 });
    expect(addBills([billOf(timed, timed, 2), billOf(untimed, untimed, 0)]).ratio).toEqual({ warm: 2, cold: 1.25 });
  });

  it("never rounds toward a saving", () => {
    expect([percent(999, 1000), percent(-1, 1000), percent(29, 100), percent(0, 0)]).toEqual([
      "99%",
      "-1%",
      "29%",
      "0%",
    ]);
    expect([0.996, 1.001, 1 + 1e-12, 0.07].map((ratio) => times(ratio))).toEqual(["1.00×", "1.01×", "1.00×", "0.07×"]);
    expect([0.000412, 12.3, 0].map((amount) => dollars(amount))).toEqual(["$0.000412", "$12.30", "$0.00"]);
  });
});

describe("prices", () => {
  it.each(["gpt-4.1-mini", "claude-sonnet-4-5", "gemini-2.5-pro", "gpt-4"])(
    "are the list's own for %s",
    async (name) => {
      const { tariff } = await findPrice(name);
      for (const input of [5000, 200_000, 200_001]) {
        const usage = { input_tokens: input, cache_read_tokens: 3000, cache_write_tokens: 1000, output_tokens: 200 };
        const price = priceOf({ input, read: 3000, written: 1000, output: 200 }, tariff);
        expect(price).toBeCloseTo(calcPrice(usage, name).total_price, 9);
      }
    },
  );

  it.each([
    [" GPT-4o ", "openai:gpt-4o"],
    ["openai/gpt-4o", "openai:gpt-4o"],
    ["azure:gpt-4o", "azure:gpt-4o"],
    ["openrouter:openai/gpt-4o", "openrouter:openai/gpt-4o"],
    ["gpt-4.1-mimi", undefined],
    ["ollama:llama3", undefined],
    ["ollama:gpt-oss-20b", undefined],
    ["whisper-1", undefined],
    ["", undefined],
  ])("take %j for %s", async (name, found) => {
    expect((await findPrice(name))?.name).toBe(found);
  });
});

describe("a named model", () => {
  it.each([
    ["claude-haiku-4-5", 4096, 5],
    ["openrouter:anthropic/claude-haiku-4.5", 4096, 5],
    ["aws:global.anthropic.claude-haiku-4-5-20251001-v1:0", 4096, 5],
    ["claude-opus-4-6", 4096, 5],
    ["claude-opus-4-7", 2048, 5],
    ["claude-3-5-haiku-latest", 2048, 5],
    ["claude-opus-4-1", 1024, 5],
    ["claude-sonnet-4-5", 1024, 5],
    ["claude-sonnet-5", 1024, 5],
    ["claude-opus-5", 512, 5],
    ["gemini-2.5-flash", 2048, 5],
    ["gemini-3.5-flash", 4096, 5],
    ["gpt-5.6", 1024, 30],
    ["gpt-4.1", 1024, 30],
    ["azure:gpt-4.1", 1024, 5],
    ["gpt-4.1-mini", 1024, 5],
  ])("%s caches from %i tokens, for %i minutes", async (name, least, minutes) => {
    const { cache } = await findPrice(name);
    expect(cache).toEqual({ least, minutes });
    const twice = (tokens: number, apart: number) =>
      costOf(
        [
          { tokens, repeated: 0, time: 0 },
          { tokens, repeated: tokens, time: apart * MINUTE },
        ],
        TYPICAL,
        cache,
      ).timed / tokens;
    expect(twice(least - 1, 1)).toBe(2);
    expect(twice(least, minutes)).toBeCloseTo(1.35);
    expect(twice(least, minutes + 1)).toBe(2.5);
  });

  it("has a price at its provider's address, and none at your own", async () => {
    expect((await findPriceAt("https://api.openai.com/v1", "gpt-4o"))?.name).toBe("openai:gpt-4o");
    expect(await findPriceAt("http://127.0.0.1:8000/v1", "gpt-4o")).toBeUndefined();
  });
});

describe("a replay", () => {
  const words = "I would like to know where the parcel is, and when the courier will come. ".repeat(4);
  const chat = (length, timeOf = (_) => undefined) =>
    Array.from({ length }, (_, at) => ({
      role: at % 2 ? "assistant" : "user",
      content: `${at}. ${words}`,
      createdAt: timeOf(at),
    }));
  const apart = (minutes) => (at) => new Date(Date.UTC(2026, 2, 2) + at * minutes * MINUTE).toISOString();
  function writer() {
    let calls = 0;
    return () => `Round ${++calls}. ${"The customer waits for a parcel that has not come. ".repeat(18)}`;
  }
  const play = (messages, budgets, options = {}) =>
    compare([{ messages }], { budgets, options: { model: writer(), ...options } });

  it.each(Object.keys(DIALECTS))("costs the same as the whole history while all of it is sent, in %s", async (name) => {
    const { user, assistant } = DIALECTS[name];
    const messages = Array.from({ length: 30 }, (_, at) => [
      user(words),
      ...assistant({ id: `a${at}`, text: words }),
    ]).flat();
    const comparison = await compare([{ messages, system: "Be brief." }], {
      budgets: [100_000],
      options: { model: writer() },
    });
    expect(comparison.budgets[0].cost.ratio).toEqual({ warm: 1, cold: 1 });
    expect(verdictLines(comparison)).toEqual([expect.stringContaining("Nothing was summarized")]);
  });

  it.each([{}, { summaryRole: "system" }, { outputMessagesKey: "messages" }])(
    "repeats the last input until a summary changes it, with %j",
    async (options) => {
      const { turns } = (await play(chat(120), [2000], options)).conversations[0].runs[0];
      expect(turns.filter(({ summarized }) => summarized).length).toBeGreaterThan(1);
      const expected = turns.map(({ summarized }, at) => (summarized ? 0 : (turns[at - 1]?.tokensAfter ?? 0)));
      expect(turns.map(({ repeated }) => repeated)).toEqual(expected);
    },
  );

  it("says that fewer tokens cost more on a short chat with a warm cache, and names the cheapest budget", async () => {
    const { budgets, cheapest } = await play(chat(70), [1500, 3000, 100_000]);
    const { tokensSaved, tokensSummarizing, cost } = budgets[0];
    expect([tokensSaved > 0, cost.summaryCalls > tokensSummarizing, cost.estimated]).toEqual([true, true, false]);
    expect(cheapest).toMatchObject([
      { cache: "warm", maxTokens: 3000, pays: false },
      { cache: "cold", maxTokens: 1500, pays: true },
    ]);
  });

  it("counts cleared results as a loss, though nothing was summarized and no value is missing", async () => {
    const step = (id: string) => [
      { role: "assistant", tool_calls: [{ id, type: "function", function: { name: "read", arguments: "{}" } }] },
      { role: "tool", tool_call_id: id, content: "The parser reads one flag at a time. ".repeat(60) },
    ];
    const messages = [{ role: "user", content: "Port the parser." }, ...[..."abcdefghij"].flatMap(step)];
    const comparison = await play(messages, [4000, 100_000], { preset: "agent" });
    const { made } = comparison.conversations[0].runs[0].turns.findLast((turn) => turn.made.length > 0);
    const cleared = made.filter(({ content }) => content?.startsWith("[Cleared")).length;
    expect(lossLines(comparison)).toEqual([
      `At 4,000, the last input has tool results or arguments cleared in ${cleared} messages.`,
    ]);
    expect(budgetTable(comparison)).toContainEqual(["Messages cleared", String(cleared), "0"]);
  });

  it("counts a shortened message as a loss, since the saving comes from it", async () => {
    const comparison = await play([{ role: "user", content: words.repeat(60) }], [1024, 100_000]);
    expect(lossLines(comparison)).toEqual(["At 1,024, 1 turn had only part of a message that was too large."]);
  });

  it.each([
    [100_000, /^Otherwise nothing was summarized/],
    [4000, /4,000/],
  ])("says that a budget which played fewer conversations is not compared with %i", async (larger, verdict) => {
    const conversations = [{ messages: chat(80) }, { system: words.repeat(40), messages: chat(4) }];
    const comparison = await compare(conversations, { budgets: [2000, larger], options: { model: writer() } });
    const [first, second] = verdictLines(comparison);
    expect(first).toBe("2,000 is not compared, since it could play fewer of the conversations.");
    expect(second).toMatch(verdict);
  });

  it("charges for a background summary that no turn came to use", async () => {
    const model = vi.fn(writer());
    const { conversations, cheapest } = await play(chat(26), [2000], { model, background: true });
    const { totals } = conversations[0].runs[0];
    expect(cheapest.map(({ pays }) => pays)).toEqual([false, false]);
    expect([model.mock.calls.length, totals.summaries.length, totals.usage.calls]).toEqual([1, 0, 1]);
  });

  it("finds the cache warm or expired by the messages' times, and takes a bare day for no time", async () => {
    const wholeOf = async (timeOf) => (await play(chat(60, timeOf), [2000])).budgets[0].cost.whole;
    const [quick, slow] = [await wholeOf(apart(1)), await wholeOf(apart(60))];
    expect(quick.timed).toBe(quick.warm);
    expect(slow.timed).toBeGreaterThan(slow.cold);
    expect(await wholeOf((at) => apart(60)(at).replace(".000Z", ",5+01"))).toEqual(slow);
    expect((await wholeOf(() => "2026-03-02")).timed).toBeUndefined();
  });

  it("estimates about what a model would have charged for picked sentences", async () => {
    const costWith = async (options) => (await play(chat(200), [2000], options)).budgets[0];
    const [real, picked] = [await costWith({}), await costWith({ model: "extractive" })];
    const each = ({ cost, summaries }) => cost.summaryCalls / summaries;
    expect(picked.cost.estimated).toBe(true);
    expect(Math.abs(each(picked) / each(real) - 1)).toBeLessThan(0.2);
  });
});
