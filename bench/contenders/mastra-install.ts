import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { ModelMessage } from "ai";

/** The part of Mastra that the benchmark uses. Its own types are not in the project's install. */
export interface Mastra {
  Agent: new (options: object) => { generate(messages: ModelMessage[], options: object): Promise<unknown> };
  Memory: new (options: object) => { settled(): Promise<void> };
  InMemoryStore: new () => object;
  createTool(options: object): object;
}

const here = (path: string): URL => new URL(`mastra/${path}`, import.meta.url);

export const MASTRA_VERSIONS: Record<string, string> = JSON.parse(
  readFileSync(here("package.json"), "utf8"),
).dependencies;

function install(): void {
  const stamp = here("node_modules/installed.json");
  const wanted = readFileSync(here("package-lock.json"), "utf8");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.error("Installing Mastra into bench/contenders/mastra.");
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel error", { cwd: here(""), stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, wanted);
}

let loaded: Promise<Mastra> | undefined;

export function loadMastra(): Promise<Mastra> {
  if (!loaded) {
    install();
    process.env.MASTRA_TELEMETRY_DISABLED = "1";
    loaded = import(here("index.js").href);
  }
  return loaded;
}
