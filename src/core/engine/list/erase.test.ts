import { expect, it } from "vitest";
import { chat, gated, scripted } from "../../../../test/support/chat.js";
import { createSummarizer, memoryStore } from "../../../index.js";

it("erases one scope from the store and the caches, and leaves the others", async () => {
  const store = memoryStore();
  const summarizer = createSummarizer({ model: scripted() });
  const summaryFor = async (scope) => (await summarizer.prepare(chat(20), { store, scope })).report.summary;
  expect([await summaryFor("ana"), await summaryFor("luis")]).toEqual(["Gist 1.", "Gist 2."]);
  expect(await createSummarizer({ model: "extractive" }).erase("ana", { store })).toBe(1);
  expect([await summaryFor("ana"), await summaryFor("luis")]).toEqual(["Gist 3.", "Gist 2."]);
});

it.each([false, true])("keeps nothing of a summary in flight, with background %s", async (background) => {
  const store = memoryStore();
  const { model, started, release } = gated();
  const summarizer = createSummarizer({ model, background });
  const messages = chat(background ? 11 : 20);
  const pending = summarizer.prepare(messages, { store, scope: "ana" });
  await started;
  await summarizer.erase("ana", { store });
  release();
  await pending;
  await summarizer.idle();
  expect(await summarizer.erase("ana", { store })).toBe(0);
  expect((await summarizer.prepare(chat(20), { store, scope: "ana" })).report.summary).toBe("Gist 2.");
});

it("keeps the two newest checkpoints of a conversation", async () => {
  const store = memoryStore();
  const model = scripted();
  const summarizer = createSummarizer({ model });
  for (let rounds = 1; rounds <= 80; rounds++) await summarizer.prepare(chat(rounds), { store });
  expect(model.requests.length).toBeGreaterThan(5);
  expect(await summarizer.erase("", { store })).toBe(2);
});

it("refuses a store that has no slots, by name", async () => {
  const { slots: _slots, ...store } = memoryStore();
  const summarizer = createSummarizer({ model: scripted() });
  await expect(summarizer.prepare(chat(20), { store })).rejects.toMatchObject({ setting: "store" });
  await expect(summarizer.erase("", { store })).rejects.toMatchObject({ setting: "store" });
});
