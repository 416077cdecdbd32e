import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { MASTRA_VERSIONS } from "./contenders/mastra-install.js";
import { pythonVersion } from "./contenders/python.js";
import type { Share } from "./share.js";
import { writeBlock } from "./write-block.js";

export interface Target {
  measure: string;
  target: string;
  result: string;
  met: boolean;
}

export interface Figures {
  markdown: string;
  targets: Target[];
  chart?: string;
}

const at = (path: string): URL => new URL(path, import.meta.url);
const [PAGE, CHART, TARGETS] = [at("../docs/benchmarks.md"), at("../docs/images/benchmarks.svg"), at("targets.json")];

export const whole = (value: number): string => Math.round(value).toLocaleString("en");

/** Only a true zero is written as 0, and only all as 100%. */
export function percent({ hits, total, percent }: Share): string {
  if (total === 0) return "–";
  if (hits === 0 || hits === total) return hits ? "100%" : "0";
  return `${Math.min(99.9, Math.max(0.1, percent)).toFixed(1)}%`;
}

export const outOf = ({ hits, total }: Share): string => `${whole(hits)} of ${whole(total)}`;
export const withCount = (share: Share): string => `${percent(share)} (${outOf(share)})`;
export const times = (ratio: number | undefined): string => (ratio === undefined ? "–" : `${ratio.toFixed(2)}×`);

export function atLeast(measure: string, share: Share, goal: number): Target {
  return {
    measure,
    target: goal === 100 ? "100%" : `at least ${goal}%`,
    result: percent(share),
    met: share.percent >= goal,
  };
}

export function atMostTimes(measure: string, ratio: number, goal: number): Target {
  return { measure, target: `at most ${goal}×`, result: times(ratio), met: ratio <= goal };
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function targetTable(targets: Target[]): string {
  const rows = targets.map(({ measure, target, result, met }) => [measure, target, result, met ? "met" : "**missed**"]);
  return table(["Measure", "Target", "Result", "Verdict"], rows);
}

function machine(): string {
  const version = (name: string): string =>
    `${name} ${JSON.parse(readFileSync(at(`../node_modules/${name}/package.json`), "utf8")).version}`;
  const pinned = readFileSync(at("contenders/requirements.txt"), "utf8").match(/^(langmem|tiktoken)==.*/gm) ?? [];
  const software = [
    `Node ${process.versions.node}`,
    version("langchain"),
    `@mastra/memory ${MASTRA_VERSIONS["@mastra/memory"]}`,
    version("gpt-tokenizer"),
    pythonVersion(),
  ];
  return (
    `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${whole(totalmem() / 2 ** 30)} GB, ` +
    `${process.platform}. ${[...software, ...pinned.map((line) => line.replace("==", " "))].filter(Boolean).join(", ")}.`
  );
}

/** Writes one section's figures between its markers, and leaves the other sections' as they are. */
export function publish(section: string, { markdown, targets, chart }: Figures, order: string[]): void {
  const known: Record<string, Target[]> = existsSync(TARGETS) ? JSON.parse(readFileSync(TARGETS, "utf8")) : {};
  known[section] = targets;
  writeBlock(PAGE, section, `${markdown}\n\n<sub>${machine()}</sub>`);
  writeBlock(PAGE, "targets", targetTable(order.flatMap((name) => known[name] ?? [])));
  writeFileSync(TARGETS, `${JSON.stringify(known, null, 2)}\n`);
  if (chart) writeFileSync(CHART, chart);
}
