// Never regenerate the fixtures: users hold data just like them.
import { expect, test } from "vitest";
import { createSummarizer } from "../src/index.js";
import { assistant, chat, scripted } from "./support/chat.js";
import { jsonFixture } from "./support/fixtures.js";
import { form } from "./support/notes.js";

test.each([
  ["llm_input_messages", "list"],
  ["messages", "replaced"],
  ["messages", "corrected"],
])("version 3, %s: a state opens with its record, and its notes and corrections go on", async (mode: any, name) => {
  const { history, state, record } = jsonFixture(3, name);
  const model = scripted(() => form("", "", "Nuria sigue con sus botas."));
  const summarizer = createSummarizer({ model, maxTokens: 600, maxSummaryTokens: 60, outputMessagesKey: mode });
  expect((await summarizer.prepare(history, { state })).report).toMatchObject({ record, usage: { calls: 0 } });

  const { report } = await summarizer.prepare([...history, assistant("Dime."), ...chat(8)], { state });
  expect(model.prompts[0]).toContain("! No llamarla por la mañana");
  expect(report.record).toMatch(/sigue con.*envío gratis.*2026-03-02.*ZX-884213.*vale de 10 €.*No llamarla/s);
  expect(report.record).not.toContain("612 345 678");
});
