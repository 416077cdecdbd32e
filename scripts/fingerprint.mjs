import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
const inputs = [
  "src",
  "web",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "scripts/build.mjs",
  "scripts/notices.mjs",
];
const stamp = join(root, "node_modules/.cache/summarizer-node/build");

function describe(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || /(node_modules|\.test\.ts)$/.test(path)) return [];
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path).flatMap((name) => describe(join(path, name)));
}

/** Changes whenever an input of the build is added, edited or removed. */
export function fingerprint() {
  const files = inputs.flatMap((input) => describe(join(root, input)));
  return createHash("sha256").update(files.sort().join("\n")).digest("hex");
}

export function recordBuild(value) {
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, value);
}

export function isBuilt() {
  return existsSync(join(root, "dist")) && existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint();
}
