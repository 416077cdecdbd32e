import { build } from "esbuild";
import { expect, it } from "vitest";

it("loads no node: module, framework, driver or model runtime with the root, and the AI SDK only on a run", async () => {
  const options = { entryPoints: ["src/index.ts"], bundle: true, write: false, platform: "browser" as const };
  // This fails if anything that the root can reach, lazily or not, imports a node: module.
  const { inputs } = (await build({ ...options, format: "esm", metafile: true, external: ["@langchain/*"] })).metafile;
  const eager = new Set(["src/index.ts"]);
  for (const file of eager) {
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind !== "dynamic-import") eager.add(path);
  }
  const foreign = [...eager].filter((file) => !file.startsWith("src/"));
  const packages = new Set(foreign.map((file) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? file));
  expect([...packages].sort()).toEqual([
    "@noble/hashes",
    "@opentelemetry/api",
    "collapse-white-space",
    "franc",
    "gpt-tokenizer",
    "n-gram",
    "papaparse",
    "stemmer",
    "trigram-utils",
    "unhomoglyph",
  ]);
  expect(Object.keys(inputs)).toContainEqual(expect.stringContaining("node_modules/ai/dist/index.mjs"));
});
