import { describe, expect, test } from "vitest";
import { assistant, calling, chat, codes, prose, result, scripted, text, user } from "../../../../test/support/chat.js";
import { createSummarizer, memoryStore } from "../../../index.js";

const echo = () => scripted(({ messages }) => `Seen: ${[...new Set(JSON.stringify(messages).match(/Ana|Luis/g))]}.`);
const lookedUp = (said, rounds) => [user("Hello"), calling("c0"), result("c0", said), ...chat(rounds).slice(1)];
const ANA = `The customer is Ana, with order PED-48213. ${prose(40)}`;

describe("with a state", () => {
  test("a summary outlasts the blanking of its results, but not their replacement", async () => {
    const model = echo();
    const summarizer = createSummarizer({ model });
    const { state } = await summarizer.prepare(lookedUp(ANA, 20));
    const blanked = await summarizer.prepare(lookedUp("[cleared]", 21), { state });
    expect([blanked.report.summary, model.requests.length]).toEqual(["Seen: Ana.", 1]);
    const replaced = await summarizer.prepare(lookedUp(ANA.replace("Ana", "Luis"), 21), { state });
    expect(text(replaced.messages)).not.toContain("Ana");
  });

  test.each([
    ["an edit five turns back", (messages) => messages.with(-11, user("No, wait."))],
    ["an edit of the first message", (messages) => messages.with(0, user("Hi"))],
    ["a sliding window", (messages) => messages.slice(4)],
  ])("a pin, a removal and a person's summary survive %s", async (_, change) => {
    const model = scripted(({ messages }) => (text(messages).includes("Corrected.") ? "Corrected. More." : "Gist."));
    const summarizer = createSummarizer({ model });
    const orders = (rounds) => chat(rounds).with(8, user("My order is PED-48213, and it must arrive by Friday."));
    const first = await summarizer.prepare(orders(20));
    let state = summarizer.correct(first.state, { summary: "Corrected.", remove: ["PED-48213"], pin: ["Owed 40 €"] });
    for (const rounds of [20, 21, 40]) {
      const next = await summarizer.prepare(change(orders(rounds)), { state });
      expect(
        text(next.messages)
          .match(/Corrected|Owed 40|PED-48213/g)
          .sort(),
      ).toEqual(["Corrected", "Owed 40"]);
      state = JSON.parse(JSON.stringify(next.state));
    }
  });
});

test("with only a store, a host that blanks results gets no summary of what they said, and is told the fix", async () => {
  const [summarizer, store] = [createSummarizer({ model: echo() }), memoryStore()];
  await summarizer.prepare(lookedUp(ANA, 20), { store });
  const blanked = await summarizer.prepare(lookedUp("[cleared]", 21), { store });
  expect(text(blanked.messages)).not.toMatch(/Ana|PED-48213/);
  expect(codes(blanked)).toEqual(["history_rewritten"]);
  expect(blanked.report.warnings[0].message).toContain("keep the state");
});

describe.each([false, true])("with a state and a store, and background %s", (background) => {
  const plain = (rounds) => lookedUp("Found.", rounds);
  const photo = (name) => (rounds) => [
    user([{ type: "image_url", image_url: { url: `https://example.com/${name}` } }]),
    assistant("I see."),
    ...chat(rounds),
  ];

  test.each([
    ["a person's summary", plain, plain, { summary: "Ana wants a refund." }],
    ["a pin", plain, plain, { pin: ["Ana is owed 40 €"] }],
    ["a result that is now blank", (rounds) => lookedUp(ANA, rounds), (rounds) => lookedUp("[cleared]", rounds), {}],
    ["a file that has since been replaced", photo("Ana"), photo("none"), {}],
  ])("%s does not reach another conversation with the same messages", async (_, earlier, later, correction) => {
    const [summarizer, store] = [createSummarizer({ model: echo(), background }), memoryStore()];
    let state = summarizer.correct((await summarizer.prepare(earlier(20), { store })).state, correction);
    for (let rounds = 21; rounds <= 45; rounds++) {
      const own = await summarizer.prepare(later(rounds), { store, state });
      ({ state } = own);
      await summarizer.idle();
      expect(text(own.messages)).toContain("Ana");
      if (rounds % 5 > 0) continue;
      expect(JSON.stringify(await summarizer.prepare(later(rounds), { store }))).not.toContain("Ana");
    }
  });
});
