import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { sportsShop } from "../src/tools/samples/index.js";
import { typeCheck } from "./support/type-check.js";

const temporary = mkdtempSync(join(tmpdir(), "summarizer-install-"));
const clone = join(temporary, "clone");
const env = { ...process.env, NODE_PATH: "", SUMMARIZER_MODEL: "", SUMMARIZER_STORE: join(temporary, "threads.db") };
const run = (cwd: string, command: string, ...words: string[]) => promisify(execFile)(command, words, { cwd, env });
const npm = (cwd: string, ...words: string[]) =>
  run(cwd, "npm", ...words, "--prefer-offline", "--no-audit", "--no-fund");

// Only what is committed is tested.
beforeAll(() => run(temporary, "git", "clone", "--quiet", fileURLToPath(new URL("..", import.meta.url)), clone));
afterAll(() => rmSync(temporary, { recursive: true, force: true }));

const evaluate = async (cwd: string, program: string) =>
  (await run(cwd, process.execPath, "--input-type=module", "--eval", program)).stdout;

/** A program that uses the root. It prints a summary, and then the agent's reply or why there is none. */
const APP = `import { createAgent, createSummarizer } from "summarizer-node";
  const chat = ${JSON.stringify(sportsShop("es").slice(1))};
  async function main() {
    console.log(JSON.stringify((await createSummarizer({ model: "extractive" }).prepare(chat)).messages));
    console.log((await createAgent({ model: () => "Reply of the agent" }).generate("Hi", { threadId: "t" })).text);
  }
  main().catch((error) => console.log(error.message));`;

const withEsbuild = (options: object) => (project: string, outfile: string) => {
  const common = { absWorkingDir: project, entryPoints: ["app.mjs"], outfile, bundle: true, format: "esm" as const };
  expect(buildSync({ ...common, ...options }).warnings).toEqual([]);
};
const BUNDLERS = {
  "esbuild for Node": withEsbuild({ platform: "node", format: "cjs" }),
  "esbuild for an edge runtime": withEsbuild({ conditions: ["workerd", "worker"] }),
  "esbuild for a browser": withEsbuild({ platform: "browser", minify: true }),
  async "Vite for a browser"(root: string, outfile: string) {
    const { build } = await import("vite");
    const rolldownOptions = { input: join(root, "app.mjs"), output: { entryFileNames: "app.js" } };
    const outDir = join(outfile, "..");
    await build({ root, logLevel: "error", build: { outDir, rolldownOptions, modulePreload: false } });
    writeFileSync(join(outDir, "package.json"), '{ "type": "module" }');
    // Vite's loader of chunks reports a failure to the window.
    writeFileSync(outfile, `globalThis.window = new EventTarget(); ${readFileSync(outfile, "utf8")}`);
  },
};

/** The bundle runs away from the project, so it has only what it took along. */
async function runBundled(project: string, bundler: string): Promise<string> {
  const folder = mkdtempSync(join(temporary, "bundle-"));
  writeFileSync(join(project, "app.mjs"), APP);
  await BUNDLERS[bundler](project, join(folder, "app.js"));
  return (await run(folder, process.execPath, "app.js")).stdout;
}

/** A provider on this machine that answers every call in the same words. Gives the environment that leads to it. */
async function provider(): Promise<Record<string, string>> {
  const message = { role: "assistant", content: "Hola" };
  const server = createServer(async (request, response) => {
    const { stream } = JSON.parse((await request.toArray()).join("") || "{}");
    const answer = JSON.stringify({
      choices: [{ index: 0, message, delta: message, finish_reason: "stop" }],
      type: "message",
      content: [{ type: "text", text: "Hola" }],
      usage: { input_tokens: 1, output_tokens: 1 },
      candidates: [{ content: { parts: [{ text: "Hola" }] }, finishReason: "STOP" }],
    });
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    response.end(stream ? `data: ${answer}\n\ndata: [DONE]\n\n` : answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const keys = { OPENAI_API_KEY: "key", ANTHROPIC_API_KEY: "key", GOOGLE_GENERATIVE_AI_API_KEY: "key" };
  return { ...keys, OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url, GOOGLE_GEMINI_BASE_URL: url, OLLAMA_HOST: url };
}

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

  it("takes at most 35 MB on disk", async () => {
    const kilobytes = Number.parseInt((await run(project, "du", "-sk", "node_modules")).stdout, 10);
    console.log(`Installed from ${name}: ${kilobytes} kB`);
    expect(kilobytes * 1024).toBeLessThanOrEqual(35_000_000);
  });

  it("lists the licences of what it bundles", () => {
    const notices = readFileSync(join(project, "node_modules/summarizer-node/dist/THIRD-PARTY-NOTICES.txt"), "utf8");
    for (const bundled of ["gpt-tokenizer", "hono", "ai", "@ai-sdk/openai"]) expect(notices).toContain(`# ${bundled} `);
  });

  it("has one SummarizerError for all entries", async () => {
    const program = `import { SummarizerError } from "summarizer-node";
      import { sqliteStore } from "summarizer-node/sqlite";
      import { postgresStore } from "summarizer-node/postgres";
      import { localModel } from "summarizer-node/local";
      for (const open of [sqliteStore, postgresStore, () => localModel("./none.gguf")])
        try { await open(""); } catch (error) { console.log(error instanceof SummarizerError); }`;
    expect(await evaluate(project, program)).toBe("true\ntrue\ntrue\n");
  });

  it("has types that check with nothing else installed", () => {
    const program = `import { createAgent, createSummarizer } from "summarizer-node";
      import { postgresStore } from "summarizer-node/postgres";
      import { sqliteStore } from "summarizer-node/sqlite";
      createAgent({ model: () => "Hi", store: postgresStore("postgres://host/database") });
      createSummarizer({ model: "extractive" }).thread("t", { store: sqliteStore("threads.db") });
      // @ts-expect-error
      createSummarizer({ model: "extractive", maxTokens: "many" });`;
    writeFileSync(join(project, "typed.mts"), program);
    const compilerOptions = { module: "nodenext", strict: true, noEmit: true, skipLibCheck: false };
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["typed.mts"] }));
    expect(typeCheck(project)).toBe("");
  });

  it.each(Object.keys(BUNDLERS))("bundles with %s, and says what createAgent needs", async (bundler) => {
    expect(await runBundled(project, bundler)).toMatch(/Summary of the conversation so far.*npm install ai/s);
  });

  it.each(["openai", "anthropic", "google", "ollama"])("summarizes with a model of %s", async (kind) => {
    const options = { cwd: project, env: { ...env, ...(await provider()) } };
    const { stdout } = await promisify(execFile)(bin, ["compact", "chat.json", "--model", `${kind}:m`], options);
    expect(stdout).toMatch(/Summary of the conversation so far.*Hola/s);
  });

  it("chats without the package ai", async () => {
    const options = { cwd: project, env: { ...env, ...(await provider()) } };
    const chat = promisify(execFile)(bin, ["chat", "--model", "ollama:m"], options);
    chat.child.stdin?.end("Hi\n");
    expect((await chat).stdout).toContain("Hola");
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

  it("brings no model runtime or framework, and says what local: needs", async () => {
    const installed = Object.keys(JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8")).packages);
    expect(installed).toContain("node_modules/libsql");
    expect(
      installed.filter((path) => /llama|onnx|huggingface|langchain|@openai\/agents|\/(ai|zod)$/.test(path)),
    ).toEqual([]);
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

  it("knows prices", async () => {
    const { stdout } = await cli("replay", "chat.json", "--model", "extractive", "--price", "gpt-4.1-mini");
    expect(stdout).toMatch(/\$\d/);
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

  // Last, since it adds to the project.
  describe.each(name === "npm pack" ? ["6", "7"] : ["6"])("beside ai %s", (version) => {
    beforeAll(() => npm(project, "install", `ai@${version}`));

    it("runs an agent on SQLite", async () => {
      const program = `import { createAgent } from "summarizer-node";
      import { sqliteStore } from "summarizer-node/sqlite";
      await createAgent({ model: () => "Hola", store: sqliteStore("agent.db") }).generate("Hi", { threadId: "t" });`;
      await run(project, process.execPath, "--input-type=module", "--eval", program);
      expect((await cli("threads", "show", "t", "--store", "agent.db")).stdout).toContain("Assistant: Hola");
    });

    it.each(Object.keys(BUNDLERS))("bundles the agent with %s", async (bundler) => {
      expect(await runBundled(project, bundler)).toContain("Reply of the agent");
    });
  });
});
