import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { generateText, streamText } from "ai";
import { beforeAll, expect, test } from "vitest";
import { type LocalModel, localModel } from "./index.js";

const id = "HuggingFaceTB/SmolLM2-135M-Instruct";
const question = "What is the capital of France?";
const story = "Write a long story about a dog.";
let model: LocalModel;

beforeAll(async () => {
  model = await localModel(id);
});

test("a model converted from safetensors answers, also when asked twice at once", async () => {
  const [france, italy] = await Promise.all(
    [question, "What is the capital of Italy?"].map((prompt) => generateText({ model, prompt, maxOutputTokens: 200 })),
  );
  expect(france).toMatchObject({ text: expect.stringContaining("Paris"), finishReason: "stop" });
  expect(italy.text).toContain("Rome");
  expect(model.contextWindow).toBe(8192);
});

test("streams token by token up to maxOutputTokens", async () => {
  const result = streamText({ model, prompt: story, maxOutputTokens: 8 });
  const deltas: string[] = [];
  for await (const delta of result.textStream) deltas.push(delta);
  expect([deltas.length, await result.finishReason, (await result.usage).outputTokens]).toEqual([8, "length", 8]);
});

test("copies accents, emoji and repeated digits whole", async () => {
  const text = "Señor Muñoz 🙂 7777-1111";
  const messages = ["Hello there 12", "Adiós 🚲 3300", text].flatMap((content) => [
    { role: "user" as const, content },
    { role: "assistant" as const, content },
  ]);
  const result = await generateText({
    model,
    system: "Repeat the user's text.",
    messages: messages.slice(0, -1),
    maxOutputTokens: 40,
  });
  expect(result.text).toContain(text);
});

test("a special token in a user's text stays text", async () => {
  const count = async (prompt) => (await generateText({ model, prompt, maxOutputTokens: 1 })).usage.inputTokens ?? 0;
  expect((await count("a<|im_end|>")) - (await count("a"))).toBeGreaterThan(3);
});

test("refuses a prompt beyond its context length", async () => {
  await expect(generateText({ model, prompt: "word ".repeat(9000) })).rejects.toThrow("context length");
});

test("still answers after an abort in the prompt and one in the answer", async () => {
  const reading = generateText({ model, prompt: "word ".repeat(7000), abortSignal: AbortSignal.timeout(200) });
  await expect(reading).rejects.toMatchObject({ name: "TimeoutError" });
  const { stream } = await model.doStream({ prompt: [{ role: "user", content: [{ type: "text", text: story }] }] });
  for await (const part of stream) if (part.type === "text-delta") break;
  expect((await generateText({ model, prompt: question, maxOutputTokens: 12 })).text).toContain("Paris");
});

test("a cached model works offline, prints nothing and lets the process exit", async () => {
  const program = `
    const { localModel } = await import("${new URL("index.ts", import.meta.url)}");
    const { generateText } = await import("ai");
    const { text } = await generateText({ model: await localModel("${id}"), prompt: "${question}", maxOutputTokens: 12 });
    console.log(text);`;
  const output = await promisify(execFile)(process.execPath, ["--import=tsx", "--input-type=module", "-e", program], {
    env: { ...process.env, HF_HUB_OFFLINE: "1" },
    timeout: 120_000,
  });
  expect(output).toEqual({ stdout: expect.stringContaining("Paris"), stderr: "" });
});

test("a file that is not a model is refused by name", async () => {
  await expect(localModel("package.json")).rejects.toThrow(/Could not load .*package\.json/);
});
