// Runs the manual's programs as they are printed, against the built package. Only the provider is a stand-in.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, it, onTestFinished } from "vitest";
import { root } from "./support/type-check.js";

function blocksOf(page: string, language: string): string[] {
  const blocks = readFileSync(join(root, page), "utf8").matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2] ?? "");
}

/** A user's project. It is inside ours, where "summarizer-node" resolves. */
function createProject() {
  const folder = mkdtempSync(join(root, ".recipes-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, ".gitignore"), "*");

  function compile(name: string, program: string): void {
    const contents = program.replace('"@ai-sdk/openai"', '"../test/support/stand-in-openai.ts"');
    const stdin = { contents, loader: "ts", resolveDir: folder } as const;
    buildSync({
      stdin,
      outfile: join(folder, name),
      bundle: true,
      packages: "external",
      format: "esm",
      platform: "node",
    });
  }
  function run(program = ""): string {
    compile("main.mjs", program);
    return execFileSync(process.execPath, ["main.mjs"], { cwd: folder, encoding: "utf8" });
  }
  return { folder, compile, run };
}

/** Chats with the worker until it is over its budget, and counts the requests that left work for `waitUntil`. */
const HOST = `
  import { setTimeout } from "node:timers/promises";
  const { default: worker } = await import(new URL("worker.mjs", import.meta.url).href);
  const saved = new Map();
  const CHATS = { get: async (key) => saved.get(key) ?? null, put: async (key, value) => void saved.set(key, value) };
  let reply, work, outlasted = 0;
  for (let turn = 0; turn < 20; turn++) {
    const text = turn === 0 ? "My order is PED-48213." : "Is there any news about my boots? ".repeat(40);
    const request = new Request("http://localhost/", { method: "POST", body: JSON.stringify({ id: "a", text }) });
    reply = await worker.fetch(request, { CHATS }, { waitUntil: (promise) => { work = promise; } });
    if (await Promise.race([work, setTimeout(0, true)])) outlasted++;
    await work;
  }
  console.log(JSON.stringify({ reply: await reply.text(), outlasted, saved: saved.get("a") }));
`;

it.each(["docs/recipes.md", "docs/guia.md"])("runs the recipes of %s in order", { timeout: 120_000 }, (page) => {
  const { folder, compile, run } = createProject();
  const [support, returning, handover, erasure, coding, serverless = "", ...untested] = blocksOf(page, "ts");
  expect(untested).toEqual([]);

  expect(run(support)).toBe("Order: PED-48213. Tool calls: 1.\n");

  const secondTicket = run(returning);
  expect(secondTicket).toContain("Complaint about PED-51007");
  expect(secondTicket).not.toContain("PED-48213");

  expect(run(handover)).toMatch(/^A customer writes to the shop\..*Complaint about PED-51007.*\[\]\n$/s);

  expect(run(erasure)).toMatch(/: 2\n$/);
  expect(run(erasure)).toMatch(/: 0\n$/);

  mkdirSync(join(folder, "src"));
  const source = Array.from({ length: 400 }, (_, line) => `export const value${line} = ${line} * 2;`).join("\n");
  for (let file = 0; file < 12; file++) writeFileSync(join(folder, `src/file${file}.ts`), source);
  expect(run(coding)).toMatch(/Tool calls: 12\. \w+: [1-9]/);

  compile("worker.mjs", serverless);
  const { reply, outlasted, saved } = JSON.parse(run(HOST));
  expect(reply).toContain("PED-48213");
  expect(outlasted).toBeGreaterThan(0);
  expect(saved).toContain("Complaint about PED-48213");
});

it("prints what design.md shows for its worked turn", () => {
  expect(createProject().run(blocksOf("docs/design.md", "js")[0])).toBe(blocksOf("docs/design.md", "text")[0]);
});

it("runs the README's program", () => {
  expect(createProject().run(blocksOf("README.md", "js")[0])).toMatch(/PED-48213.*\d+ tokens became \d+/s);
});
