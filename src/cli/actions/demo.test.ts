import { expect, it } from "vitest";
import { runCli, runCliProcess, scriptedProvider } from "../../../test/support/cli-process.js";
import { newNotes } from "./demo-text.js";

it.each([
  [
    "es",
    [
      "PED-48213",
      "vale de 20 €",
      "CUMBRE-7K2M",
      "Te reservo el primer par",
      "devolverte hoy los 119,90 €",
      "no quiero el reembolso",
    ],
  ],
  [
    "en",
    [
      "ORD-48213",
      "£20 voucher",
      "SUMMIT-7K2M",
      "I'll reserve the first pair",
      "refund the £119.90",
      "I don't want a refund",
    ],
  ],
])("gets the offers to the agent in %s, though the model wrote none", async (lang, values) => {
  const { model, requests } = await scriptedProvider(() => "They talked about shoes.");
  const { code, lines } = await runCli(["demo", "--json", "--lang", lang, "--model", model]);
  const [{ summaries, messages, checks, report }] = lines();
  expect(code).toBe(0);
  expect(summaries.length).toBeGreaterThanOrEqual(2);
  expect(report.tokensAfter).toBeLessThanOrEqual(4400);
  expect(checks).toMatchObject(values.map((value) => ({ value, summarized: true, foundIn: ["facts"] })));
  for (const value of values) expect(JSON.stringify(messages)).toContain(value);
  expect(JSON.stringify(requests)).not.toContain(messages[0].content.slice(0, 40));
});

it("shows the promise, and the refused offer with its refusal, each under its day and in a short output", async () => {
  const { model } = await scriptedProvider(() => "They talked about shoes.");
  const { stdout } = await runCli(["demo", "--lang", "en", "--model", model]);
  expect(stdout).toMatch(/^Mon 2025-03-03\n(- .*\n)*- assistant: .*I'll reserve the first pair/m);
  expect(stdout).toMatch(/^Wed 2025-03-05\n- assistant: .*refund the £119.90.* → user: No, thank you/m);
  expect(stdout.split("\n").length).toBeLessThan(60);
});

it("prints every message and the whole record with --full", async () => {
  const { stdout } = await runCli(["demo", "--full", "--lang", "en", "--model", "extractive"]);
  expect(stdout).toContain("Assistant: Both halves are right.");
  expect(stdout).toMatch(/What the agent receives.*# Tone.*Said earlier.*\[End of record/s);
});

it.each([
  ["smollm2:360m", [], "ORD-48213", "so the chat is in English"],
  ["SmolLM2-135M-Instruct", ["--lang", "es"], "PED-48213", "its Spanish is unreliable"],
  ["qwen2.5", [], "PED-48213", undefined],
])("plays a language that %s can write, unless told otherwise: %j", async (name, flags, order, notice) => {
  const { model } = await scriptedProvider(() => "They talked about shoes.");
  const { stdout, stderr } = await runCli(["demo", ...flags, "--model", model.replace("scripted", name)]);
  expect(stdout).toContain(`✓ The order, "${order}"`);
  expect(stderr).toEqual(notice ? expect.stringContaining(notice) : expect.not.stringContaining("English"));
});

it("says that they are missing when they are", async () => {
  const { model } = await scriptedProvider(() => "They talked about shoes.");
  const { code, stdout } = await runCli(["demo", "--no-facts", "--model", model]);
  expect(stdout).toContain("by scripted at 127.0.0.1");
  expect([code, stdout]).toEqual([1, expect.stringContaining('✗ The order, "PED-48213", is missing')]);
});

it("goes on with extractive, and says so, only when it is the default model that cannot be had", async () => {
  const { code, stdout, stderr } = await runCliProcess(["demo"]);
  expect(stderr).toContain("The demo goes on without a model");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/by extractive.*Summary 2/s)]);
  expect(await runCliProcess(["demo", "--model", "local"])).toMatchObject({ code: 1, stdout: "" });
});

it("prints the notes as they are written, and finds the answer in notes that reword it", async () => {
  const notes = [
    "2025-03-03",
    "! Order ORD-48213: first pair reserved on restock",
    "! Given a voucher of £20, code SUMMIT-7K2M",
    "2025-03-05",
    "- Declined a refund of £119.90",
    "- Claim CLM-7731, email lucy.farrow@example.com, phone 07700 900123; jacket ORD-48977 at £89.00, invoice F-2025-01893",
  ];
  const { model } = await scriptedProvider(() => `<summary>Shoes.</summary>\n<notes>\n${notes.join("\n")}\n</notes>`);
  const { code, stdout } = await runCli(["demo", "--lang", "en", "--model", model]);
  expect(stdout).toMatch(
    /Shoes\.\n\nNew notes:\nMon 2025-03-03\n- Order ORD-48213.*\n- Given.*\nWed 2025-03-05\n- Declined/,
  );
  expect(stdout).toMatch(/^Notes:\nMon 2025-03-03\n- Order ORD-48213/m);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/✓ The refusal, .* is in a note: Declined a refund/)]);
});

it("prints no note twice, and no day that has no new note", () => {
  const earlier = "\n\nNotes:\nMon 2025-03-03\n- a\nWed 2025-03-05\n- b";
  expect(newNotes(`${earlier}\n- c`, earlier)).toBe("\n\nNew notes:\nWed 2025-03-05\n- c");
  expect(newNotes(earlier, earlier)).toBe("");
});
