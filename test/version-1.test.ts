// The fixtures were written by the first release. Never regenerate them: users hold data just like them.
import { expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { chat, scripted, text } from "./support/chat.js";
import { readDump } from "./support/database-formats.js";
import { jsonFixture, storeFixture, storeFrom } from "./support/fixtures.js";
import { proxied } from "./support/mock-upstream.js";

const { conversation, state } = jsonFixture(1, "list");
const replaced = jsonFixture(1, "replaced");
const create = (outputMessagesKey) =>
  createSummarizer({ model: () => "Written again.", maxTokens: 400, maxSummaryTokens: 60, outputMessagesKey });

function expectResumed({ messages, report }) {
  expect(report).toMatchObject({ summary: "El pedido está en reparto.", summarized: false, usage: { calls: 0 } });
  expect(text(messages)).toMatch(/^Eres el asistente.*ZX-884213.*¿Y cómo lo pido\?$/s);
  expect(text(messages).split("El pedido está en reparto.")).toHaveLength(2);
}

test("a state of version 1 opens without summarizing again", async () => {
  expectResumed(await create("llm_input_messages").prepare(conversation, { state }));
});

test.each(["the library", "the proxy"])(
  "the newest stored checkpoint of version 1 is found by %s, for a conversation that has a file",
  async (by) => {
    const { settings, conversation, checkpoints } = jsonFixture(1, "stored-with-file");
    const rows = Object.entries(checkpoints).map(([key, json]) => `('${key}', 1, '${json.replaceAll("'", "''")}')`);
    const store = storeFrom(`${readDump("sqlite", 1)} INSERT INTO summarizer_checkpoints VALUES ${rows};`);
    const model = scripted(() => "Written again.");
    const { server, upstream } = await proxied(undefined, { store, model, settings });
    for (const _ of ["first", "again"]) {
      if (by === "the proxy") await server.send("/v1/chat/completions", { messages: conversation, user: "ana" });
      const { messages } =
        upstream.chats().at(-1)?.body ??
        (await createSummarizer({ ...settings, model }).prepare(conversation, { store }));
      expect([text(messages).includes("La clienta envió una foto de sus botas."), model.requests]).toEqual([true, []]);
    }
    // They now have an owner, and go with it.
    if (by === "the proxy") await server.send("/v1/chats?user=ana", undefined, {}, { method: "DELETE" });
    else await createSummarizer({ model }).erase("", { store });
    const left = async (scope) => (await store.slots.list({ scope }, { limit: 9 })).map(({ id }) => id);
    expect([await left(""), await left("unowned")]).toEqual([[], ["chat_plain"]]);
    await createSummarizer({ ...settings, model }).prepare(conversation, { store });
    expect(model.requests).not.toEqual([]);
  },
);

test("a replaced history of version 1 opens without summarizing again, with or without its state", async () => {
  expectResumed(await create("messages").prepare(replaced.history, { state: replaced.state }));
  expectResumed(await create("messages").prepare(replaced.history));
});

test.each([
  ["llm_input_messages", conversation],
  ["messages", replaced.history],
])("a SQLite thread of version 1 (%s) opens without summarizing again", async (mode, history) => {
  const thread = create(mode).thread(mode, { store: storeFixture(1) });
  expect(await thread.history()).toEqual(history);
  expectResumed(await thread.prepare());
});

const more = [{ role: "assistant", content: "Dime." }, ...chat(5)];

test("at its next summary, what version 1 kept stands among the notes, marked as fragments", async () => {
  const { report, state: next } = await create("llm_input_messages").prepare([...conversation, ...more], { state });
  expect(next.version).toBe(3);
  expect(report.record).toMatch(/Notes:\nFragments .*- user: Hola, mi pedido ES-48213 no ha llegado.*ZX-884213/s);
  expect(report.record).not.toContain("Exact values");
});

test.each([replaced.state, undefined])(
  "a replaced history of version 1 keeps its facts through the next summary: %#",
  async (old) => {
    const { report } = await create("messages").prepare([...replaced.history, ...more], { state: old });
    expect(report.summarized).toBe(true);
    for (const value of ["ES-48213", "ZX-884213"]) expect(report.record).toContain(value);
  },
);

test("the pins of version 1 stay", async () => {
  const { report } = await create("llm_input_messages").prepare(conversation, { state: { ...state, pins: ["VIP"] } });
  expect([report.facts[0], report.usage.calls]).toEqual(["pinned: VIP", 0]);
  expect(report.record).toMatch(/ES-48213.*ZX-884213/s);
});

test("a replaced history of version 1 that came with no state can be corrected", async () => {
  const summarizer = create("messages");
  const opened = await summarizer.prepare(replaced.history);
  const corrected = summarizer.correct(opened.state, { summary: "Ya se ha entregado." });
  expect((await summarizer.prepare(opened.history, { state: corrected })).report.summary).toBe("Ya se ha entregado.");
});
