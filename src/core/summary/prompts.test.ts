import { expect, test } from "vitest";
import { createSummarizer } from "../../index.js";

const chat = ["Hola, quiero el cambio de las botas y una talla más.", "Claro.", "¿Y el vale?"].map((content, at) => ({
  role: at % 2 ? "assistant" : "user",
  content,
}));

/** The last line of each of two requests, to a model that writes plain summaries. */
async function lastLines(options) {
  const lines: string[] = [];
  const model = ({ messages }) => {
    lines.push(messages.at(-1).content.split("\n").at(-1));
    return "Resumen.";
  };
  const summarizer = createSummarizer({ model, ...options });
  for (const _ of ["first", "second"]) await summarizer.prepare(chat, { compact: true });
  return lines;
}

test("only a small model with the default prompt is reminded of the language, last", async () => {
  const [first, second] = await lastLines({ summaryContextWindow: 8192 });
  expect(first).toMatch(/<notes>, in Spanish/);
  // It has ignored the form, so it is no longer asked for that.
  expect(second).toContain("en español");
  expect(await lastLines({})).toEqual(Array(2).fill("Create a summary of the conversation above:"));
  expect(await lastLines({ summaryContextWindow: 8192, initialSummarizationPrompt: "List it:" })).toEqual([
    "List it:",
    "List it:",
  ]);
});
