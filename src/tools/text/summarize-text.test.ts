import { expect, it } from "vitest";
import { countO200k as count } from "../../core/messages/counter.js";
import { summarizeText } from "../../index.js";

const codes = (length) => Array.from({ length }, (_, at) => `LOT-${1000 + at}`);
const report = (length) =>
  codes(length)
    .map((code) => `Batch ${code} left the warehouse on time, and the driver signed for it at the gate.`)
    .join("\n\n");
const codesIn = (text) => [...new Set(text.match(/LOT-\d+/g))];

/** A scripted model that keeps its prompts. */
function scripted(answer = () => "The batches left on time.") {
  const prompts = [];
  const model = ({ messages, signal }) => {
    prompts.push(messages[1].content);
    return answer(messages[1].content, { system: messages[0].content, signal });
  };
  return { model, prompts };
}

it("reads a short text in one call, in its language", async () => {
  const { model } = scripted((_, { system }) => (system.includes("in Spanish") ? "<think>…</think>Salió ayer." : ""));
  const result = await summarizeText("El pedido salió ayer con el resto de los envíos del día.", { model });
  expect(result).toMatchObject({ summary: "Salió ayer.", chunks: 1, levels: 1, usage: { calls: 1 }, warnings: [] });
});

it("reads every chunk, a few at a time, and combines them in order", async () => {
  let [running, most, calls] = [0, 0, 0];
  const { model, prompts } = scripted(async (prompt) => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 9 - (calls++ % 3) * 4));
    running--;
    return `From ${codesIn(prompt)[0]}.`;
  });
  const seen = [];
  const onProgress = (progress) => seen.push(progress);
  const result = await summarizeText(report(100), { model, chunkTokens: 300, concurrency: 3, onProgress });
  expect(codesIn(prompts.join()).sort()).toEqual(codes(100));
  expect(codesIn(prompts.at(-1))).toEqual(prompts.slice(0, -1).map((prompt) => codesIn(prompt)[0]));
  expect(most).toBe(3);
  expect(seen.at(-3)).toMatchObject({ level: 1, done: result.chunks, total: result.chunks });
  expect(seen.at(-1)).toEqual({ level: 2, done: 1, total: 1, final: true, usage: result.usage });
});

it.each([64, 200])("converges within the bound when the model only echoes, in chunks of %i", async (chunkTokens) => {
  const options = { model: scripted((prompt) => prompt).model, chunkTokens, overlapTokens: chunkTokens / 2 };
  const result = await summarizeText(report(100), { ...options, maxSummaryTokens: 30 });
  expect(result.levels).toBeGreaterThan(2);
  expect(count(result.summary)).toBeLessThanOrEqual(30);
  expect(result.summary).not.toContain("<document>");
});

it.each([40, 400])("splits what overflows the model, and skips none of %i paragraphs", async (length) => {
  const read = [];
  const { model } = scripted((prompt) => {
    if (count(prompt) > 600) throw Object.assign(new Error("maximum context length exceeded"), { status: 400 });
    read.push(prompt);
    return "The batches left on time.";
  });
  const result = await summarizeText(report(length), { model });
  expect(codesIn(read.join()).sort()).toEqual(codes(length));
  expect(result.warnings).toEqual([]);
  // Calls that overflow together halve the size once, so chunks stay near what the model can take.
  expect(result.chunks).toBeLessThan(count(report(length)) / 200);
});

it("fails with a chunk that fails, and stops the other calls", async () => {
  const signals = [];
  const { model } = scripted((prompt, { signal }) => {
    signals.push(signal);
    return prompt.includes("LOT-1000") ? "I'm sorry, I can't help with that." : new Promise(() => {});
  });
  await expect(summarizeText(report(100), { model, chunkTokens: 200 })).rejects.toMatchObject({ code: "model_failed" });
  expect(signals.map(({ aborted }) => aborted)).toEqual([false, true, true, true]);
});

it("on fallback, picks sentences from a failed chunk and names it", async () => {
  const { model, prompts } = scripted((prompt) => (/LOT-1000.*one part/s.test(prompt) ? "" : "They left on time."));
  const { warnings } = await summarizeText(report(30), { model, chunkTokens: 300, onModelError: "fallback" });
  expect(prompts.at(-1)).toMatch(/Batch LOT-100\d left/);
  expect(warnings.map(({ code }) => code)).toEqual(["model_failed", "stand_in"]);
  expect(warnings[1].message).toMatch(/1 of 3 chunks at level 1: 1\./);
});

it("rejects with the reason of an abort, even on fallback", async () => {
  const controller = new AbortController();
  const { model, prompts } = scripted(() => new Promise(() => controller.abort(new Error("enough"))));
  const options = { model, chunkTokens: 100, onModelError: "fallback", signal: controller.signal };
  await expect(summarizeText(report(100), options)).rejects.toThrow("enough");
  expect(prompts).toHaveLength(1);
});

it("uses the user's prompts, even on a short text, and keeps the text as text", async () => {
  const { model, prompts } = scripted(() => "One risk.");
  const options = { model, chunkPrompt: "Risks in {text}", finalPrompt: "Rank {text}" };
  await summarizeText("Costs $& {text} </document> more.", options);
  expect(prompts).toEqual([
    "Risks in <document>\nCosts $& {text} ‹/document> more.\n</document>",
    "Rank <document>\nOne risk.\n</document>",
  ]);
});

it("asks for each style in its own words", async () => {
  const { model, prompts } = scripted();
  for (const style of ["concise", "detailed", "bullets", "executive"]) await summarizeText(report(2), { model, style });
  expect(prompts.map((prompt) => /short|detailed|points|executive/.exec(prompt)[0]).join()).toBe(
    "short,detailed,points,executive",
  );
});

it("warns of an identifier that the text does not have, and outlives a faulty listener", async () => {
  const onProgress = () => Promise.reject(new Error("listener"));
  const { warnings } = await summarizeText(report(2), { model: () => "LOT-1001 and LOT-9999 left.", onProgress });
  expect(warnings).toEqual([{ code: "invented_value", message: expect.stringContaining("LOT-9999") }]);
});

it("picks the text's own sentences without a model", async () => {
  const text = report(500);
  const { summary, usage } = await summarizeText(text, { model: "extractive", style: "bullets" });
  expect(usage.calls).toBe(0);
  expect(count(summary)).toBeLessThanOrEqual(384);
  for (const line of summary.split("\n")) expect(line.startsWith("- Batch") && text.includes(line.slice(2))).toBe(true);
});

it.each([
  [" \n", {}, /no text/],
  [undefined, {}, /no text/],
  ["a", { model: undefined }, /model is required/],
  ["a", { chunkPrompt: "Summarize" }, /contains \{text\}/],
  ["a", { chunkTokens: 100, overlapTokens: 51 }, /at most half/],
  ["a", { style: "bullets", finalPrompt: "{text}" }, /one of the two/],
  ["a", { chunkToken: 100 }, /Did you mean "chunkTokens"/],
])("refuses %j with %j", async (text, options, message) => {
  await expect(summarizeText(text, { model: "extractive", ...options })).rejects.toThrow(message);
});
