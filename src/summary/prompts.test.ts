import { expect, test } from "vitest";
import { createSummarizer } from "../index.js";

async function lastLine(options) {
  let prompt = "";
  const model = ({ messages }) => {
    prompt = messages.at(-1).content;
    return "Resumen.";
  };
  const chat = ["Hola, quiero el cambio de las botas y una talla más.", "Claro.", "¿Y el vale?"].map((content, at) => ({
    role: at % 2 ? "assistant" : "user",
    content,
  }));
  await createSummarizer({ model, ...options }).prepare(chat, { compact: true });
  return prompt.split("\n").at(-1);
}

test("only a small model with the default prompt is reminded of the language, last", async () => {
  expect(await lastLine({ summaryContextWindow: 8192 })).toContain("en español");
  expect(await lastLine({})).toBe("Create a summary of the conversation above:");
  expect(await lastLine({ summaryContextWindow: 8192, initialSummarizationPrompt: "List it:" })).toBe("List it:");
});
