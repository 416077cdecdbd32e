import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { runCli, runCliProcess, scriptedProvider, temporaryFolder } from "../../../test/support/cli-process.js";
import { sportsShop } from "../../tools/samples/index.js";

const chat = sportsShop("es").slice(1);
const input = JSON.stringify(chat);

const DATE = /\[\w{3} [\d-]+, \d+ days? later\]\\n\\n/g;

it("needs no model under the budget, and says what to configure over it", async () => {
  const under = await runCli(["compact", "--json", "--max-tokens", "8000"], { input });
  expect(under.code).toBe(0);
  const [{ messages, ...rest }] = JSON.parse(JSON.stringify(under.lines()).replace(DATE, ""));
  expect([messages, rest]).toMatchObject([chat, { history: chat, report: { summarized: false } }]);
  expect(under.lines()[0].history).toMatchObject(chat);
  const over = await runCli(["compact"], { input });
  expect(over).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("SUMMARIZER_MODEL") });
});

it("summarizes a file once, and resumes from --state without a model", async () => {
  const { model, requests } = await scriptedProvider(() => "Lucía reclamó unas zapatillas.");
  const folder = temporaryFolder();
  writeFileSync(join(folder, "chat.json"), input);
  const words = ["compact", join(folder, "chat.json"), "--json", "--state", join(folder, "state.json")];
  const first = await runCliProcess([...words, "--focus", "the voucher"], { env: { SUMMARIZER_MODEL: model } });
  const [{ report, messages }] = first.lines();
  expect(report).toMatchObject({ summary: "Lucía reclamó unas zapatillas.", summarySource: "model" });
  expect(report.tokensAfter).toBeLessThanOrEqual(1024);
  expect(first.stderr).toContain("Summarizing");
  expect(JSON.stringify(requests)).toContain("the voucher");
  expect((await runCliProcess(words)).lines()).toMatchObject([{ messages, report: { summarized: false } }]);
});

it("prints messages with the times that they came with, and none that the reader added", async () => {
  const long = "Las botas me van pequeñas. ".repeat(600);
  const messages = [
    { role: "user", content: "Hola", createdAt: "2026-03-25T10:00:00Z" },
    { role: "assistant", content: "Buenas", createdAt: "25/03/2026" },
    { role: "user", content: "Adiós", created_at: "2026-03-25" },
  ];
  const words = ["compact", "--json", "--model", "extractive"];
  const [own] = (await runCli(words, { input: JSON.stringify(messages) })).lines();
  expect(own.messages).toEqual(messages);
  const [cut] = (await runCli(words, { input: `fecha;rol;texto\n25/03/2026;cliente;${long}` })).lines();
  expect(cut.messages.at(-1).content.length).toBeLessThan(long.length / 2);
  expect(JSON.stringify(cut.messages)).not.toContain("createdAt");
  expect(cut.history.at(-1).createdAt).toBe("2026-03-25");
});

it("says why a file's dates were not read, and reads them with --date-order", async () => {
  const input = "fecha;rol;texto\n03/04/2026;cliente;Hola";
  const unsure = await runCli(["compact", "--json"], { input });
  expect([unsure.code, unsure.stderr]).toEqual([0, expect.stringContaining("--date-order dmy or mdy")]);
  expect(unsure.lines()[0].history).toEqual([{ role: "user", content: "Hola" }]);
  const told = await runCli(["compact", "--json", "--date-order", "dmy"], { input });
  expect(told.lines()[0].history[0].createdAt).toBe("2026-04-03");
});

it("leaves a file alone that is not a state", async () => {
  const file = join(temporaryFolder(), "chat.json");
  writeFileSync(file, input);
  const { code, stderr } = await runCli(["compact", file, "--state", file, "--model", "extractive"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("--state")]);
  expect(readFileSync(file, "utf8")).toBe(input);
});

it("prints a stand-in and exits with 1 when the model fails", async () => {
  const { model } = await scriptedProvider(() => 401);
  const { code, stdout, stderr } = await runCliProcess(["compact", "--model", model], { input });
  expect(stdout).toContain("PED-48213");
  expect([code, stderr]).toEqual([1, expect.stringContaining("picked sentences in place of its summary")]);
});

it("gives one line for each conversation, or the one that is picked", async () => {
  const input = "ticket;speaker;text\nA;Ana;Hola\nA;Bot;Buenas\nB;Ana;Adiós";
  const words = ["compact", "--json", "--role", "Ana=user", "--conversation-column", "ticket"];
  expect((await runCli(words, { input })).lines().map(({ id }) => id)).toEqual(["A", "B"]);
  const picked = await runCli([...words, "--conversation", "B"], { input });
  expect(picked.lines()).toMatchObject([{ messages: [{ role: "user", content: "Adiós" }] }]);
  expect((await runCli([...words, "--conversation", "C"], { input })).code).toBe(2);
});

it("strips control sequences from text, and escapes them in JSON", async () => {
  const messages = [{ role: "user", content: "\x1b[2Jhola\x9b" }];
  const input = JSON.stringify(messages);
  expect((await runCli(["compact"], { input })).stdout).toBe("User: hola\n");
  const json = await runCli(["compact", "--json"], { input });
  expect(json.stdout).not.toContain("\x9b");
  expect(json.lines()).toMatchObject([{ messages }]);
});

it("names a file that is missing", async () => {
  const { code, stderr } = await runCli(["compact", "missing.json"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('"missing.json": there is no such file')]);
});

it.each([["compact"], ["replay"], ["text"]])("%s says which encoding it read", async (command) => {
  const file = join(temporaryFolder(), "chat.txt");
  writeFileSync(file, "Cliente: ¿Llega mañana?\nAgente: Sí.\n", "latin1");
  const { code, stderr } = await runCli([command, file, "--model", "extractive"]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('chat.txt" as windows-1252.')]);
});
