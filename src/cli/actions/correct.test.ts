import { join } from "node:path";
import { expect, it } from "vitest";
import { runCli, scriptedProvider, temporaryFolder } from "../../../test/support/cli-process.js";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import { sqliteStore } from "../../adapters/stores/sqlite.js";
import { sportsShop } from "../../tools/samples/index.js";

const messages = sportsShop("en");

it("shows a thread's record as the agent reads it, and corrects it by a copied line", async () => {
  const file = join(temporaryFolder(), "threads.db");
  const store = sqliteStore(file);
  const thread = createSummarizer({ model: () => "Shoes.", maxTokens: 4000 }).thread("a", { store });
  await thread.appendAll(messages);
  const { report } = await thread.prepare();
  await store.close();
  const threads = (...words) => runCli(["threads", ...words, "--store", file]);

  const shown = (await threads("show", "a")).stdout.split(/Summary of \d+ messages:\n/)[1].trim();
  expect(shown).toContain("Mon 2025-03-03\n- ");
  expect(report.record).toContain(shown);
  const line = shown.split("\n").find((one) => one.includes("SUMMIT-7K2M"));
  const { stdout } = await threads("correct", "a", "--remove", line, "--summary", "New.", "--pin", "One\nTwo");
  expect(stdout).toContain("New.\n\n- pinned: One\nTwo\n");
  expect(stdout).not.toMatch("SUMMIT-7K2M");
  expect((await threads("correct", "a", "--pin", "Three")).stdout).toContain("- pinned: One\nTwo\n- pinned: Three\n");

  for (const [words, code, said] of [
    [["a"], 2, "Say what to change"],
    [["b", "--pin", "x"], 1, 'no thread "b"'],
    [["a", "--remove", "never said"], 1, 'holds no "never said"'],
    [["a", "--pin", "x", "--time-zone", "Madrid"], 2, "--time-zone"],
  ]) {
    expect(await threads("correct", ...words)).toMatchObject({ code, stderr: expect.stringContaining(said) });
  }
}, 60_000);

it("shows a pin of a thread that has had no turn, and sends it in the first", async () => {
  const file = join(temporaryFolder(), "threads.db");
  const store = sqliteStore(file);
  await createSummarizer({ model: "extractive" }).thread("default", { store }).pin("No vouchers");
  await store.close();
  const { model, requests } = await scriptedProvider(() => "Noted.");
  const { stdout } = await runCli(["chat", "--store", file, "--model", model], {
    input: "/summary\nHello\n/summary\n",
  });
  const shown = "No summary yet.\n\n- pinned: No vouchers\n";
  expect(stdout).toBe(`${shown}Noted.\n${shown}`);
  expect(JSON.stringify(requests)).toContain("- pinned: No vouchers");
  const refused = await runCli(["threads", "correct", "default", "--store", file, "--pin", "鞋".repeat(2000)]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("unpin one, or raise --max-tokens") });
}, 60_000);

it("corrects a state file, and takes days in --time-zone", async () => {
  const input = JSON.stringify(messages);
  const words = ["compact", "--json", "-m", "extractive", "--max-tokens", "4000", "--time-zone", "Pacific/Kiritimati"];
  expect(await runCli([...words, "--summary", "New."], { input })).toMatchObject({ code: 2, stdout: "" });
  words.push("--state", join(temporaryFolder(), "state.json"));
  const [first] = (await runCli(words, { input })).lines();
  expect(first.report.record).toContain("Tue 2025-03-04\n");
  expect(first.history).toEqual(messages);
  await runCli([...words, "--summary", "New."], { input });
  expect((await runCli(words, { input })).lines()[0].report.summary).toBe("New.");
}, 60_000);

it("sends the provider no time field when a chat goes on from dated messages", async () => {
  const file = join(temporaryFolder(), "threads.db");
  const store = sqliteStore(file);
  const dated = messages.filter(({ role, content }) => content && (role === "user" || role === "assistant"));
  await createSummarizer({ model: "extractive" })
    .thread("default", { store })
    .appendAll(dated.map((message) => ({ ...message, timestamp: message.createdAt })));
  await store.close();
  const { model, requests } = await scriptedProvider(() => "Noted.");
  expect((await runCli(["chat", "--store", file, "--model", model], { input: "Hello\n" })).code).toBe(0);
  expect(JSON.stringify(requests.find(({ stream }) => stream))).toContain("Mon 2025-03-03");
  expect(JSON.stringify(requests)).not.toMatch(/createdAt|timestamp/);
}, 60_000);
