// Installs Node 24 and n8n if need be, then runs the *.e2e.ts files on that Node. Arguments go to vitest.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

const VERSION = "2.41.1";
const root = resolve(import.meta.dirname, "../..");
const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
const host = resolve(process.env.SUMMARIZER_N8N_HOST || join(cache, "summarizer-node", "n8n"));

const ask = (command, ...options) => spawnSync(command, options, { cwd: host, encoding: "utf8" }).stdout?.trim();

function fail(message) {
  console.error(message);
  process.exit(1);
}

function run(command, options, { cwd = host, ...variables } = {}) {
  const { status } = spawnSync(command, options, { cwd, stdio: "inherit", env: { ...process.env, ...variables } });
  if (status !== 0) fail(`This failed in ${cwd}: ${command} ${options.join(" ")}`);
}

function findNode() {
  const own = join(host, "node24/bin/node");
  const found = ["node", own].find((node) => ask(node, "--version")?.startsWith("v24."));
  if (found) return ask(found, "-p", "process.execPath");
  if (!ask("micromamba", "--version")) {
    fail(`n8n ${VERSION} needs Node 24. Put it first on PATH, or install micromamba, which this script gets it with.`);
  }
  run("micromamba", ["create", "-y", "-p", join(host, "node24"), "-c", "conda-forge", "nodejs=24"]);
  return own;
}

if (!existsSync(join(root, "node_modules/vitest"))) run(process.execPath, ["scripts/setup.mjs"], { cwd: root });
mkdirSync(host, { recursive: true });
const node = findNode();
process.env.PATH = dirname(node) + delimiter + process.env.PATH;

if (ask(node, "-p", 'require("sqlite3") && require("n8n/package.json").version') !== VERSION) {
  console.log(`Installing n8n ${VERSION} in ${host}. It takes 3 GB and several minutes, once.`);
  if (!existsSync(join(host, "package.json"))) writeFileSync(join(host, "package.json"), '{ "private": true }\n');
  run("npm", ["install", "--save-exact", `n8n@${VERSION}`, "--ignore-scripts", "--no-audit", "--no-fund"]);
  // n8n's own database needs this native module. Built against Node's own headers, it downloads nothing.
  const prefix = dirname(dirname(node));
  run("npm", ["rebuild", "sqlite3"], {
    CPLUS_INCLUDE_PATH: join(prefix, "include"),
    npm_config_nodedir: prefix,
    npm_config_build_from_source: "true",
  });
}

const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "n8n/test/vitest.config.ts"];
run(node, [...vitest, ...process.argv.slice(2)], { cwd: root, SUMMARIZER_N8N_HOST: host });
