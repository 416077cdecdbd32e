import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { root, typeCheck } from "../test/support/type-check.js";

const examples = readdirSync(import.meta.dirname).filter((file) => /(?<!\.test)\.ts$/.test(file));

it("type-checks the examples against the built package", () => {
  expect(typeCheck("examples")).toBe("");
});

/** The first runs through tsx, as the manual says. The others are compiled ahead, which halves a framework's start. */
async function run(file: string): Promise<string> {
  const [path, options] = [`${root}/examples/${file}`, { cwd: root, encoding: "utf8" } as const];
  if (file === examples[0]) return execFileSync(process.execPath, ["--import", "tsx", path], options);
  const settings = { bundle: true, write: false, format: "esm", packages: "external" } as const;
  const [program] = (await build({ entryPoints: [path], ...settings })).outputFiles;
  return execFileSync(process.execPath, ["--input-type=module"], { ...options, input: program?.text });
}

it.each(examples)("runs %s within its budget, and keeps the order number", async (file) => {
  const output = await run(file);
  const calls = [...output.matchAll(/(\d+) tokens, sent as (\d+)/g)];
  expect(Number(calls.at(-1)?.[1])).toBeGreaterThan(400);
  expect(Math.max(...calls.map((call) => Number(call[2])))).toBeLessThanOrEqual(400);
  expect(output).toContain("Your order number is ZX-48213.");
});

it.each([
  ["ai-sdk", []],
  ["langchain", ["@langchain/core", "@langchain/langgraph"]],
  ["openai-agents", ["@openai/agents"]],
])("loads only the framework packages that /%s needs", async (name, needed) => {
  const entryPoints = [`${root}/dist/integrations/${name}.js`];
  const options = { bundle: true, write: false, metafile: true, format: "esm", packages: "external" } as const;
  const { metafile } = await build({ entryPoints, ...options });
  const paths = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const frameworks = paths.flatMap(
    (path) => path.match(/^(ai|langchain|@(ai-sdk|langchain|openai)\/[\w-]+)\b/)?.[0] ?? [],
  );
  expect([...new Set(frameworks)].sort()).toEqual(needed);
});
