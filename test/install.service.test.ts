import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { sportsShop } from "../src/tools/samples/index.js";

const temporary = mkdtempSync(join(tmpdir(), "summarizer-install-"));
const clone = join(temporary, "clone");
const env = { ...process.env, NODE_PATH: "", SUMMARIZER_MODEL: "", SUMMARIZER_STORE: join(temporary, "threads.db") };
const run = (cwd: string, command: string, ...words: string[]) => promisify(execFile)(command, words, { cwd, env });
const npm = (cwd: string, ...words: string[]) =>
  run(cwd, "npm", ...words, "--prefer-offline", "--no-audit", "--no-fund");

// Only what is committed is tested.
beforeAll(() => run(temporary, "git", "clone", "--quiet", fileURLToPath(new URL("..", import.meta.url)), clone));
afterAll(() => rmSync(temporary, { recursive: true, force: true }));

async function tarball(): Promise<string> {
  await npm(clone, "ci", "--ignore-scripts");
  return join(clone, JSON.parse((await npm(clone, "pack", "--json")).stdout)[0].filename);
}

describe.each([
  ["npm pack", tarball],
  ["a git URL", async () => `git+${pathToFileURL(clone)}`],
])("installed in an empty folder from %s", (name, source) => {
  const project = join(temporary, name.replaceAll(" ", "-"));
  const bin = join(project, "node_modules/.bin/summarizer-node");
  const cli = (...words: string[]) => run(project, bin, ...words);

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    writeFileSync(join(project, "chat.json"), JSON.stringify(sportsShop("es").slice(1)));
    await npm(project, "install", await source());
  });

  it("runs the first program of the README", async () => {
    const readme = readFileSync(join(project, "node_modules/summarizer-node/README.md"), "utf8");
    writeFileSync(join(project, "first.mjs"), /^```[jt]s\n(.*?)^```/ms.exec(readme)?.[1] ?? "");
    expect((await run(project, process.execPath, "first.mjs")).stdout).toContain("Summary of the conversation so far");
  });

  it("compacts a file", async () => {
    const { stdout } = await cli("compact", "chat.json", "--model", "extractive");
    expect(stdout).toMatch(/Summary of the conversation so far.*PED-48213/s);
  });

  it("runs an agent on SQLite", async () => {
    const program = `import { createAgent } from "summarizer-node";
      import { sqliteStore } from "summarizer-node/sqlite";
      await createAgent({ model: () => "Hola", store: sqliteStore("agent.db") }).generate("Hi", { threadId: "t" });`;
    await run(project, process.execPath, "--input-type=module", "--eval", program);
    expect((await cli("threads", "show", "t", "--store", "agent.db")).stdout).toContain("Assistant: Hola");
  });

  it("brings no model runtime or framework, and says what local: needs", async () => {
    const installed = Object.keys(JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8")).packages);
    expect(installed).toContain("node_modules/gpt-tokenizer");
    expect(installed.filter((path) => /llama|onnx|huggingface|langchain|@openai\/agents/.test(path))).toEqual([]);
    await expect(
      cli("compact", "chat.json", "--model", "local:HuggingFaceTB/SmolLM2-135M-Instruct"),
    ).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining("npm install node-llama-cpp"),
    });
  });

  it("writes a replay report", async () => {
    await cli("replay", "chat.json", "--model", "extractive", "--html", "report.html");
    expect(readFileSync(join(project, "report.html"), "utf8")).toMatch(/<!doctype html.*<svg/is);
  });

  it("serves the page with its script and styles", async () => {
    const server = spawn(bin, ["serve", "--port", "0", "--model", "extractive"], { cwd: project, env });
    const closed = once(server, "close");
    onTestFinished(async () => void (server.kill() && (await closed)));
    let output = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (output += chunk));
    const address = /http:\/\/(?:127\.0\.0\.1|localhost):\d+/;
    await vi.waitUntil(() => address.test(output) || server.exitCode !== null, { timeout: 60_000 });
    expect(output).toMatch(address);

    const page = await fetch(address.exec(output)?.[0] ?? "");
    const assets = [...(await page.text()).matchAll(/(?:src|href)="([\w./-]+\.(js|css))"/g)];
    expect(assets.map(([, , kind]) => kind).sort()).toEqual(["css", "js"]);
    for (const [, path = "", kind] of assets) {
      const { status, headers } = await fetch(new URL(path, page.url));
      expect([status, headers.get("content-type")]).toEqual([
        200,
        expect.stringMatching(kind === "js" ? /javascript/ : /css/),
      ]);
    }
  });
});
