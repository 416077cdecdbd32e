// The peers' figures from their last run, so that the product's can be taken again without them.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Share } from "./share.js";

const FILE = new URL("peers.json", import.meta.url);

function readAll(): Record<string, object> {
  return existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : {};
}

function revive(_: string, value: unknown): unknown {
  const isShare = typeof value === "object" && value !== null && "hits" in value;
  return isShare ? Object.assign(new Share(), value) : value;
}

export function keptFigures<Figures>(key: string): Figures | undefined {
  const kept = readAll()[key];
  return kept && JSON.parse(JSON.stringify(kept), revive);
}

/** A replay to a line, in a fixed order. */
export function keepFigures(key: string, figures: object): void {
  const all = Object.entries({ ...readAll(), [key]: figures });
  const lines = all.map(([name, one]) => `  ${JSON.stringify(name)}: ${JSON.stringify(one)}`);
  writeFileSync(FILE, `{\n${lines.sort().join(",\n")}\n}\n`);
}
