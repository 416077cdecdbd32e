import { expect, it, vi } from "vitest";
import { sleep } from "../../core/base/async.js";
import { sportsShop } from "../../tools/samples/index.js";
import { createSummarizer } from "../create-summarizer.js";
import { lazyModel } from "./lazy.js";

const chat = sportsShop("es").slice(1);

it("is loaded once, and only when a summary is needed", async () => {
  const load = vi.fn(async () => ({ model: () => "Lucía reclamó." }));
  const summarizer = createSummarizer({ model: lazyModel(load) });
  await summarizer.prepare(chat.slice(0, 1));
  expect(load).not.toHaveBeenCalled();
  expect((await summarizer.prepare(chat)).report.summary).toBe("Lucía reclamó.");
  await summarizer.prepare(sportsShop("en").slice(1));
  expect(load).toHaveBeenCalledOnce();
});

it("gets the same requests as a model whose window was known from the start", async () => {
  const [eager, lazy] = [vi.fn(() => "Lucía reclamó."), vi.fn(() => "Lucía reclamó.")];
  await createSummarizer({ model: eager, summaryContextWindow: 2000 }).prepare(chat);
  await createSummarizer({ model: lazyModel(async () => ({ model: lazy, summaryContextWindow: 2000 })) }).prepare(chat);
  const requests = (model) => model.mock.calls.map(([{ messages }]) => messages);
  expect(requests(lazy).length).toBeGreaterThan(1);
  expect(requests(lazy)).toEqual(requests(eager));
});

it("may take longer to load than summaryTimeout", async () => {
  const model = lazyModel(() => sleep(30).then(() => ({ model: () => "Lucía reclamó." })));
  const { report } = await createSummarizer({ model, summaryTimeout: 5 }).prepare(chat);
  expect(report.summarySource).toBe("model");
});

it("fails the turn when it cannot be loaded", async () => {
  const model = lazyModel(() => Promise.reject(new Error("no such file")));
  await expect(createSummarizer({ model }).prepare(chat)).rejects.toThrow("no such file");
});
