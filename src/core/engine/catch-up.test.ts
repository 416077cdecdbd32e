import { expect, it } from "vitest";
import { assistant, scripted, size, user } from "../../../test/support/chat.js";
import { createSummarizer, memoryStore } from "../../index.js";

it("reads all of a very long import, and never loads it at once", async () => {
  const [model, store] = [scripted(), memoryStore()];
  const { read } = store;
  let most = 0;
  store.read = async (id, ranges) => {
    const rows = await read(id, ranges);
    most = Math.max(most, rows.length);
    return rows;
  };
  const thread = createSummarizer({ model, facts: false }).thread("t", { store });
  await thread.appendAll(Array.from({ length: 16_001 }, (_, at) => (at % 2 ? assistant : user)(`m${at}.`)));
  const { messages, report } = await thread.prepare();
  const seen = new Set(JSON.stringify([model.prompts, messages]).match(/m\d+\./g));
  expect([seen.size, report.summarized, report.warnings]).toEqual([16_001, true, []]);
  expect(most).toBeLessThanOrEqual(4000);
  expect(size(messages)).toBeLessThanOrEqual(1024);
});
