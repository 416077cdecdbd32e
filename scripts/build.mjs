// Compiles src/ into dist/ in place, so that a running program keeps its files. `npm run typecheck` checks the types.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fingerprint, recordBuild, root } from "./fingerprint.mjs";

function node(...parameters) {
  // Standard output stays clean for `npm pack --json`, which runs this script.
  const { status } = spawnSync(process.execPath, parameters, { cwd: root, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const inputs = fingerprint();
const dist = join(root, "dist");

// --noCheck, because the types of the optional model runtime may not be installed.
node(join(createRequire(import.meta.url).resolve("typescript/package.json"), "../bin/tsc"), "--noCheck");

for (const file of readdirSync(dist, { recursive: true })) {
  const stem = file.match(/^(.*)\.d\.ts$/)?.[1];
  if (!stem || existsSync(join(root, "src", `${stem}.ts`))) continue;
  for (const extension of [".js", ".d.ts"]) rmSync(join(dist, stem + extension), { force: true });
}

mkdirSync(join(dist, "integrations"), { recursive: true });
for (const name of ["langchain", "ai-sdk", "openai-agents"]) {
  for (const extension of [".js", ".d.ts"])
    writeFileSync(join(dist, "integrations", name + extension), `export * from "../adapters/frameworks/${name}.js";\n`);
}

if (existsSync(join(dist, "cli/main.js"))) chmodSync(join(dist, "cli/main.js"), 0o755);
if (existsSync(join(root, "web/build.mjs"))) node("web/build.mjs");
recordBuild(inputs);
