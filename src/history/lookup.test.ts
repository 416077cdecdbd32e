import { expect, test, vi } from "vitest";
import { createSummarizer } from "../summarizer.js";
import { memoryStore } from "../threads/memory.js";

const chat = (length: number) =>
  Array.from({ length }, (_, at) => ({
    role: at % 2 ? "assistant" : "user",
    content: `Order ORD-${7000 + at} is still on its way, and should be there by the end of the week.`,
  }));
const summarizer = () => createSummarizer({ model: () => "They asked about orders.", maxTokens: 4000 });

test("a turn that needs no summary asks the store once, and does not read a long checkpoint again", async () => {
  const [store, one] = [memoryStore(), summarizer()];
  for (const length of [201, 203]) await one.prepare(chat(length), { store });
  const find = vi.spyOn(store, "findCheckpoints");
  const { report } = await one.prepare(chat(239), { store });
  expect([report.summarized, report.summary]).toEqual([false, "They asked about orders."]);
  expect(find).toHaveBeenCalledOnce();
  expect([...(await find.mock.results[0].value).values()].join().length).toBeLessThan(100);
});

test("a checkpoint that another process rewrites is read again", async () => {
  const store = memoryStore();
  const [here, there] = [summarizer(), summarizer()];
  for (const _ of [1, 2]) await here.prepare(chat(201), { store });
  const rewritten = await there.prepare(chat(201), { store: { ...store }, pin: ["Ana prefers e-mail."] });
  const { report, messages } = await here.prepare(chat(201), { store, pin: ["Ana prefers e-mail."] });
  expect([report.usage.calls, messages]).toEqual([0, rewritten.messages]);

  const edit = (json: string) => json.replaceAll("They asked", "Ana asked");
  const editing = { ...store, saveCheckpoint: (key, json) => store.saveCheckpoint(key, edit(json)) };
  await here.prepare(chat(201), { store, pin: ["Ana prefers e-mail."] });
  await there.prepare(chat(201), { store: editing });
  expect((await here.prepare(chat(201), { store })).report.summary).toBe("Ana asked about orders.");
});
