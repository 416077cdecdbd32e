import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { compileFunction } from "node:vm";
import { expect, it, onTestFinished } from "vitest";

const root = join(import.meta.dirname, "..");
const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

it("builds one file that needs only what n8n has, and that the shipped workflow fits", () => {
  const output = mkdtempSync(join(tmpdir(), "summarizer-bundle-"));
  onTestFinished(() => rmSync(output, { recursive: true }));
  execFileSync(process.execPath, [join(root, "build.mjs"), output]);
  const manifest = readJson("package.json");
  const code = readFileSync(join(output, basename(manifest.n8n.nodes[0])), "utf8");

  const [module, borrowed] = [{ exports: {} as any }, new Set()];
  const lend = (name) => (isBuiltin(name) ? createRequire(import.meta.url)(name) : borrowed.add(name));
  compileFunction(code, ["module", "require"])(module, lend);
  expect(borrowed).toEqual(new Set(["n8n-workflow", "@langchain/core/messages"]));
  expect(manifest.dependencies).toBeUndefined();
  expect(code.match(/node_modules\/(ai|@ai-sdk|libsql|zod)\//)?.[0]).toBeUndefined();
  const notices = readFileSync(join(output, "THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["franc", "unhomoglyph", "pg"]) expect(notices).toMatch(new RegExp(`^# ${name} .*\n\n.+`, "m"));

  const { icon, name, properties } = new module.exports.Summarizer().description;
  expect(existsSync(join(output, icon.replace("file:", "")))).toBe(true);
  const used = readJson("workflows/sports-shop.json").nodes.find(({ type }) => type === `${manifest.name}.${name}`);
  expect(properties.map((property) => property.name)).toEqual(expect.arrayContaining(Object.keys(used.parameters)));
});
