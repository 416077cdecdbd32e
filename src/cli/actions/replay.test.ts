import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { scriptedProvider } from "../../../test/support/cli-process.js";
import { createProgram } from "../program.js";

const folder = mkdtempSync(join(tmpdir(), "replay-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a command on a file, in this process. */
async function run(name, [file, content], ...flags) {
  writeFileSync(join(folder, file), content);
  const program = createProgram();
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    await program.parseAsync([name, join(folder, file), "--model", "extractive", ...flags], { from: "user" });
    const [out, errors] = spies.map(({ mock }) => mock.calls.map(([text]) => text).join(""));
    return { out, errors };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

const messages = Array.from({ length: 12 }, (_, at) => [
  { role: "user", content: `¿Dónde está el pedido PED-${4800 + at}? Pagué ${at + 20},50 €; dijeron "mañana".` },
  { role: "assistant", content: "Salió ayer del almacén, y llegará a su dirección el lunes por la mañana." },
]).flat();
const clean = ["clean.json", JSON.stringify(messages)];
const small = ["--max-summary-tokens", "60", "--max-tokens"];

describe("file forms", () => {
  const lines = (user, assistant, write) =>
    messages.map(({ role, content }) => write(role === "user" ? user : assistant, content));
  const table = (separator, header, ...roles) => [
    header.join(separator),
    ...lines(...roles, (role, text) => `${role}${separator}"${text.replaceAll('"', '""')}"`),
  ];
  const json = (write, ...roles) => lines(...roles, (role, text) => JSON.stringify(write(role, text)));
  const spanish = table(";", ["Rol", "Mensaje"], "Cliente", "Agente");
  const transcript = lines("Usuario", "Bot", (role, text) => `${role}: ${text}`).join("\n");
  const windows1252 = (text) => Buffer.from(text.replaceAll("€", "\x80"), "latin1");
  const utf16 = (text) => Buffer.from(text, "utf16le");

  it.each([
    ["object.json", JSON.stringify({ messages }, null, 2)],
    ["bom.json", `\ufeff${clean[1]}`],
    ["utf16.json", utf16(`\ufeff${clean[1]}`)],
    ["names.json", `[${json((Rol, Mensaje) => ({ Rol, Mensaje }), "Cliente", "AGENTE")}]`],
    ["langchain.json", `[${json((type, content) => ({ type, data: { content } }), "human", "ai")}]`],
    ["messages.jsonl", json((role, content) => ({ role, content }), "user", "assistant").join("\r\n\r\n")],
    ["conversation.jsonl", `${JSON.stringify({ messages })}\n`],
    ["plain.csv", table(",", ["role", "content"], "user", "assistant").join("\n")],
    ["upper.csv", table("|", ["SPEAKER", "TEXT"], "HUMAN", "AI").join("\n")],
    ["excel.csv", windows1252(["sep=;", ...spanish].join("\r\n"))],
    ["title.csv", `\ufeff${["Chats de marzo;", ";", ...spanish].join("\r\n;\r\n")}`],
    ["unicode.tsv", utf16(`\ufeff${table("\t", ["Remitente", "Texto"], "usuario", "bot").join("\r\n")}`)],
    ["plain.txt", transcript],
    ["big-endian.txt", utf16(`\ufeff${transcript}`).swap16()],
    ["title.txt", windows1252(`Chat de soporte\n\n${transcript}`.replaceAll("\n", "\r\n"))],
    ["bold.md", lines("User", "Assistant", (role, text) => `**${role}:** ${text}`).join("\n\n")],
    ["times.txt", lines("Cliente", "Agente", (role, text) => `1/3/25, 10:32 - ${role}: ${text}`).join("\n")],
  ])("gives for %s what compact and replay give for the clean file", async (...file) => {
    for (const name of ["compact", "replay"]) {
      const { out } = await run(name, file, "--json", ...small, "300");
      expect(out).toContain('"summarized":true');
      expect(JSON.parse(out)).toEqual(JSON.parse((await run(name, clean, "--json", ...small, "300")).out));
    }
  });
});

describe("replay", () => {
  const system = { role: "system", content: "Answer kindly, and never guess a date. ".repeat(40) };
  const strict = ["strict.json", JSON.stringify([system, ...messages])];

  it("reports a budget that is too small, and plays the others", async () => {
    const { out, errors } = await run("replay", strict, ...small, "50,300,700,9000");
    expect(out).toMatch(/^Turns +- +- +12 +12$/m);
    expect(out).toContain("At 9,000 tokens: nothing had to be summarized.");
    expect(errors).toMatch(/At 300 tokens: Not played.*Set --max-tokens to \d+/);
  });

  it("puts the system prompt on top of the default budget, and inside the same number when it is given", async () => {
    const policy = { role: "system", content: "Verifica al cliente con su correo.\n".repeat(200) };
    const file = ["policy.json", JSON.stringify([policy, ...messages, ...messages])];
    const { conversations } = JSON.parse((await run("replay", file, "--json")).out);
    const [{ maxTokens, turns }] = conversations[0].runs;
    const budget = turns[0].sections.system + 1024;
    expect([maxTokens, turns.at(-1).budget]).toEqual([1024, budget]);

    const shown = budget.toLocaleString("en");
    expect((await run("replay", file)).out).toMatch(new RegExp(`^With the system prompt on top +${shown}$`, "m"));
    expect((await run("replay", file, "--max-tokens", "4000")).out).not.toContain("on top");
    expect((await run("compact", file)).errors).toContain(`of a budget of ${shown}.`);
    for (const command of ["replay", "compact"]) {
      await expect(run(command, file, "--max-tokens", "1024")).rejects.toMatchObject({ code: "budget_too_small" });
    }
  });

  it("fails when no budget can be played, or there is no turn", async () => {
    await expect(run("replay", strict, ...small, "200,300")).rejects.toMatchObject({ code: "budget_too_small" });
    await expect(run("replay", ["system.json", JSON.stringify([system])])).rejects.toThrow("no turn to play");
  });

  it.each(["4,000", "1024,", "1k", "0"])("refuses --max-tokens %s", async (budgets) => {
    await expect(run("replay", clean, "--max-tokens", budgets)).rejects.toThrow("whole numbers");
  });

  it("adds up the conversations that could be played", async () => {
    const all = [messages, messages.slice(0, 10), [system, ...messages]];
    const file = ["many.jsonl", all.map((one, id) => JSON.stringify({ id: `t${id}`, messages: one })).join("\n")];
    const { budgets, conversations } = JSON.parse((await run("replay", file, "--json", ...small, "300")).out);
    const [first, second, third] = conversations.map(({ runs }) => runs[0]);
    const tokensWith = first.totals.tokensWith + second.totals.tokensWith;
    expect(budgets).toMatchObject([{ conversations: 2, turns: 17, tokensWith }]);
    expect(third.error.code).toBe("budget_too_small");
    expect((await run("replay", file, ...small, "300")).out).toMatch(/^t1 +300 +5 /m);
  });

  it("gives dollars for a model's name, and refuses an unknown one before it plays", async () => {
    const { out } = await run("replay", clean, ...small, "300,9000", "--price", "gpt-4o");
    const { budgets, prices } = JSON.parse((await run("replay", clean, "--json", "--price", "gpt-4o")).out);
    expect(prices).toMatchObject({ agent: { name: "openai:gpt-4o" }, summary: { name: "openai:gpt-4o" } });
    expect(budgets[0].cost.whole.cold).toBeCloseTo(budgets[0].tokensWithout * prices.agent.tariff[0].input, 9);
    expect(out).toMatch(/^\s+whole history +\$0\.\d+ +\$0\.\d+$/m);
    expect(out).toContain("With no cache, summarizing does not pay: the cheapest budget that summarizes, 300, costs");
    expect(out).toContain("includes an estimate");
    await expect(run("replay", clean, "--summary-price", "gpt-4oo")).rejects.toThrow(
      'no price per token for "gpt-4oo"',
    );
  });

  it("does not credit a model that failed with the summaries", async () => {
    const { model } = await scriptedProvider(() => 401);
    const path = join(folder, "failed.html");
    const { out } = await run("replay", clean, ...small, "300", "--model", model, "--html", path);
    expect(process.exitCode).toBe(1);
    process.exitCode = 0;
    for (const text of [out, readFileSync(path, "utf8")]) {
      expect(text).toMatch(/Model: scripted.*, which failed: picked sentences stood in for (\d+) of \1 summar/);
    }
  });

  it("keeps a conversation's text as text in the report and on the terminal", async () => {
    const marked = messages.map(({ role, content }) => ({ role, content: `<u>"\x1b[2J ${content}` }));
    const one = JSON.stringify({ id: "<u>", messages: marked });
    const path = join(folder, "report.html");
    for (const content of [one, `${one}\n${one}`]) {
      const { out } = await run("replay", ["chat.jsonl", content], ...small, "300", "--html", path);
      const page = readFileSync(path, "utf8");
      expect(out).not.toContain("\x1b");
      expect(page).toMatch(/<svg.*user: &#34;&#60;u&#62;\\&#34;/s);
      expect(page).not.toMatch(/<u>|<script|\b(src|href)=|url\(/);
    }
  });

  it.each(["clean.json", "missing/report.html", "."])("refuses to write the report to %s", async (path) => {
    await expect(run("replay", clean, "--html", join(folder, path))).rejects.toThrow("Give --html another path");
    expect(readFileSync(join(folder, clean[0]), "utf8")).toBe(clean[1]);
  });
});

describe("text", () => {
  const text = messages.map(({ content }) => content).join("\n\n");

  it("prints only the summary, the same for UTF-16 with CRLF", async () => {
    const flags = ["--chunk-tokens", "200", "--style", "bullets"];
    const saved = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const { out } = await run("text", ["saved.txt", saved], ...flags);
    const { summary, levels } = JSON.parse((await run("text", ["clean.txt", text], "--json", ...flags)).out);
    expect([out, levels > 1]).toEqual([`${summary}\n`, true]);
  });

  it("names the flags at fault, and refuses a file that is not text", async () => {
    const overlap = run("text", ["a.txt", text], "--overlap-tokens", "3000");
    await expect(overlap).rejects.toThrow("--overlap-tokens (3000) must be at most half of --chunk-tokens (4000)");
    await expect(run("text", ["a.pdf", "%PDF-1.7"])).rejects.toThrow("a PDF");
    await expect(run("text", ["empty.txt", "\n"])).rejects.toThrow("no text");
  });
});
