import { setImmediate } from "node:timers/promises";
import { generateText, streamText, tool } from "ai";
import { expect, test } from "vitest";
import { z } from "zod";
import { toLanguageModel } from "./language-model.js";
import { toTurns } from "./turns.js";

const prompt = (text): any => [{ role: "user", content: [{ type: "text", text }] }];

/** Echoes the last turn a letter at a time. */
function scripted() {
  const written: string[] = [];
  const model = toLanguageModel("scripted", {
    contextWindow: 100,
    async generate({ prompt, abortSignal: signal }, onText) {
      const text = toTurns(prompt).at(-1)?.text ?? "";
      for (const letter of text) {
        await setImmediate();
        signal?.throwIfAborted();
        written.push(letter);
        onText(letter);
      }
      const usage = { inputTokens: { total: 7 }, outputTokens: { total: text.length } };
      return { finishReason: { unified: "stop", raw: "stop" }, usage };
    },
  });
  return { model, written };
}

test("streams through the AI SDK, with usage and a finish reason", async () => {
  const result = streamText({ model: scripted().model, prompt: "abc" });
  const deltas: string[] = [];
  for await (const delta of result.textStream) deltas.push(delta);
  expect(deltas).toEqual(["a", "b", "c"]);
  expect(await result.usage).toMatchObject({ inputTokens: 7, outputTokens: 3 });
  expect(await result.finishReason).toBe("stop");
});

test("warns about tools and answers in text", async () => {
  const tools = { look: tool({ inputSchema: z.object({}) }) };
  const result = await generateText({ model: scripted().model, prompt: "hi", tools });
  expect(result.text).toBe("hi");
  expect(result.warnings).toMatchObject([{ type: "unsupported", feature: "tools" }]);
});

test("runs calls one at a time, and releases an aborted one without its turn", async () => {
  const { model, written } = scripted();
  const controller = new AbortController();
  const [first, aborted, last] = ["aaa", "bbb", "ccc"].map((text, index) =>
    model.doGenerate({ prompt: prompt(text), abortSignal: index === 1 ? controller.signal : undefined }),
  );
  controller.abort();
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
  expect(written).toEqual([]);
  await Promise.all([first, last]);
  expect(written.join("")).toBe("aaaccc");
});

test("cancelling a stream stops the engine", async () => {
  const { model, written } = scripted();
  await (await model.doStream({ prompt: prompt("aaa") })).stream.cancel();
  await model.doGenerate({ prompt: prompt("b") });
  expect(written).toEqual(["b"]);
});

test("renders tool calls, results and files as text in alternating turns", () => {
  const call = { toolCallId: "1", toolName: "order" };
  const turns = toTurns([
    { role: "user", content: [{ type: "file", mediaType: "image/png", data: "AAAA" }] },
    {
      role: "assistant",
      content: [
        { type: "reasoning", text: "private" },
        { type: "tool-call", ...call, input: { id: 7 } },
      ],
    },
    { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "json", value: { sent: true } } }] },
    ...prompt("And?"),
  ]);
  expect(turns).toEqual([
    { role: "user", text: "[file: image/png]" },
    { role: "assistant", text: '[called order with {"id":7}]' },
    { role: "user", text: '[order returned {"sent":true}]\n\nAnd?' },
  ]);
});
