import { describe, expect, it } from "vitest";
import { DIALECTS } from "../../../test/support/dialects.js";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import { occursIn } from "../../core/values/find.js";
import { sportsShop } from "../samples/index.js";
import { inputAt } from "./input.js";
import { entryOf, replay, turnPoints } from "./replay.js";
import { totalsOf } from "./totals.js";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const chat = (pairs) =>
  Array.from({ length: pairs }, (_, at) => [
    user(`My order ORD-${1000 + at} has not come, and I would like to know where it is.`),
    assistant("Let me look into that for you, and I will tell you what I find."),
  ]).flat();

/** Plays a conversation, and keeps whole what `prepare` returned at each turn. */
async function play(recording, options = {}) {
  const real = createSummarizer({ model: "extractive", maxTokens: 400, maxSummaryTokens: 80, ...options });
  const sent = [];
  const prepare = async (...given) => sent[sent.push(await real.prepare(...given)) - 1];
  const turns = [];
  for await (const turn of replay({ ...real, prepare }, recording)) turns.push(turn);
  return { turns, sent, totals: totalsOf(recording.messages, turns) };
}

function toolChat(dialect) {
  return Array.from({ length: 12 }, (_, at) => {
    const call = { id: `call_${at}`, name: "find_order", input: { id: `ORD-${1000 + at}` } };
    const thought = { text: "I should look it up.", signature: `signature-${at}` };
    return [
      dialect.user(`Where is order ORD-${1000 + at}?`),
      ...dialect.assistant({ id: `a${at}`, text: "One moment.", thought, calls: [call] }),
      ...dialect.results([[call, `It left on time. ${"Scanned at a depot. ".repeat(at === 5 ? 200 : 2)}`]]),
      ...dialect.assistant({ id: `b${at}`, text: "It is on its way." }),
    ];
  }).flat();
}

describe("turns", () => {
  it("falls before each reply, and at the end only when a reply is awaited", () => {
    const system = { role: "system", content: "Be brief." };
    const messages = [system, assistant("Hello"), user("a"), user("b"), assistant("c"), assistant("d"), user("e")];
    expect(turnPoints(messages)).toEqual([4, 7]);
    expect(turnPoints(messages.slice(0, -1))).toEqual([4]);
    expect(turnPoints([system])).toEqual([]);
  });

  describe.each(["llm_input_messages", "messages"])("with outputMessagesKey %s", (outputMessagesKey) => {
    it.each(Object.keys(DIALECTS))("rebuilds exactly what the model received in %s", async (name) => {
      const messages = toolChat(DIALECTS[name]);
      const { turns, sent } = await play({ messages, system: "Be brief." }, { outputMessagesKey });
      const stored = JSON.parse(JSON.stringify(turns));
      expect(turns).toHaveLength(24);
      expect(turns.filter(({ summarized }) => summarized).length).toBeGreaterThan(1);
      for (const [at, { messages: received, system, report }] of sent.entries()) {
        const input = inputAt(messages, stored, at + 1);
        expect(JSON.stringify(input.messages)).toBe(JSON.stringify(received));
        expect([input.system, input.record?.summary]).toEqual([system, report.summary]);
      }
    });

    it.each(Object.keys(DIALECTS))("counts the whole history as an unbounded run does in %s", async (name) => {
      const messages = toolChat(DIALECTS[name]);
      const bounded = await play({ messages, system: "Be brief." }, { outputMessagesKey });
      const unbounded = await play({ messages, system: "Be brief." }, { maxTokens: 1_000_000 });
      expect(bounded.totals.tokensWithout).toBe(unbounded.totals.tokensWith);
      expect(unbounded.totals).toMatchObject({ tokensSaved: 0, lost: [], summaries: [] });
    });
  });

  it("grows in step with the conversation, even when all of it is sent each time", async () => {
    for (const maxTokens of [400, 1_000_000]) {
      const size = async (pairs) => {
        const { turns } = await play({ messages: chat(pairs) }, { maxTokens });
        // A warning names the values that were lost, so it grows at first, up to a limit.
        for (const { warnings } of turns) expect(JSON.stringify(warnings).length).toBeLessThan(800);
        return JSON.stringify(turns.map(({ warnings: _warnings, ...turn }) => turn)).length;
      };
      expect((await size(300)) / (await size(100))).toBeLessThan(3.5);
    }
  });

  it("lets a timer run, and stops when it aborts", async () => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error("enough")));
    const turns = replay(createSummarizer({ model: "extractive" }), { messages: chat(5000) }, controller);
    let played = 0;
    await expect(async () => {
      for await (const _ of turns) played++;
    }).rejects.toThrow("enough");
    expect(played).toBeLessThan(5000);
  });
});

describe("totals", () => {
  it("takes the summary calls off the saving, and compares each summary with the last", async () => {
    let calls = 0;
    const model = () => ({
      text: `The user awaits orders. Round ${++calls}.`,
      usage: { inputTokens: 5000, outputTokens: 7 },
    });
    const { totals } = await play({ messages: chat(30) }, { model });
    expect(totals.usage).toEqual({ calls, inputTokens: 5000 * calls, outputTokens: 7 * calls });
    expect(totals.tokensSaved).toBe(totals.tokensWithout - totals.tokensWith - 5007 * calls);
    expect(totals.tokensSaved).toBeLessThan(0);
    expect(totals.summaries[1]).toMatchObject({
      added: { sentences: ["Round 2."] },
      dropped: { sentences: ["Round 1."] },
    });
  });

  it.each([{}, { facts: false }, { recall: "auto" }, { summaryRole: "system" }, { outputMessagesKey: "messages" }])(
    "traces values as a search of every input does, with %j",
    async (options) => {
      const [messages, system] = [sportsShop("es").slice(1), "Be brief."];
      const { sent, totals, turns } = await play({ messages, system }, options);
      const textOf = (message) => entryOf(message, 0).parts.map(({ text }) => text);
      const inputs = sent.map((one) => [one.system, ...one.messages.flatMap(textOf)].join("\n"));
      expect(totals.kept.length * totals.lost.length).toBeGreaterThan(0);
      for (const { value, message, lostAt = inputs.length + 1 } of [...totals.kept, ...totals.lost]) {
        const last = inputs.findLastIndex((text) => occursIn(text, value));
        // One that was shortened away at once is lost on the first turn that had its message.
        expect([value, lostAt]).toEqual([value, last >= 0 ? last + 2 : turns.find(({ at }) => at > message)?.turn]);
      }
    },
  );

  it("counts neither the system prompt's values nor those of the last reply", async () => {
    const messages = [{ role: "system", content: "Call HELP-100." }, user("Order ORD-77123?"), assistant("REC-99120")];
    const { totals } = await play({ messages });
    expect([...totals.kept, ...totals.lost].map(({ value }) => value)).toEqual(["ORD-77123"]);
  });
});
