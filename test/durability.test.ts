import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { build } from "esbuild";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { sqliteStore } from "../src/adapters/stores/sqlite.js";
import { createSummarizer } from "../src/index.js";
import { text } from "./support/chat.js";
import { listRounds, namesIn, ROUND_SETTINGS } from "./support/rounds.js";

// For a longer search: KILL_SEED=7 KILLS=100 npx vitest run test/durability.test.ts --testTimeout=0
const seed = Number(process.env.KILL_SEED ?? 1);
const kills = Number(process.env.KILLS ?? 4);
let folder: string;

// A bundle starts several times faster than the sources. It sits where it can find the installed packages.
beforeAll(async () => {
  const cache = join(import.meta.dirname, "../node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  folder = mkdtempSync(join(cache, "durability-"));
  const entryPoints = [join(import.meta.dirname, "support/writer-process.ts")];
  await build({
    entryPoints,
    outfile: join(folder, "writer.mjs"),
    bundle: true,
    format: "esm",
    packages: "external",
    platform: "node",
  });
});
afterAll(() => rmSync(folder, { recursive: true }));

describe.each(["llm_input_messages", "messages"] as const)("on SQLite, into %s", (outputMessagesKey) => {
  async function start(file: string, name: string, rounds: number) {
    const child = fork(join(folder, "writer.mjs"), [file, outputMessagesKey, name, `${rounds}`], {
      execArgv: [],
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const acknowledged: string[] = [];
    const lines = createInterface(child.stdout as any).on("line", (line) => acknowledged.push(line));
    const closed = once(child, "close");
    await Promise.race([once(child, "message"), closed]);
    return { child, lines, acknowledged, closed };
  }

  /** Every acknowledged round is there once, whole and in order: in the history, and in what the model is sent. */
  async function expectWhole(file: string, writers: { acknowledged: string[] }[]) {
    const store = sqliteStore(file);
    const summarizer = createSummarizer({ ...ROUND_SETTINGS, model: listRounds, outputMessagesKey });
    const thread = summarizer.thread("ticket", { store });
    const stored = namesIn(text(await thread.history()));
    const { messages, report } = await thread.prepare();
    const { length } = (await store.load("ticket")) ?? {};
    await store.close();
    expect(stored).toHaveLength(length ?? 0);
    expect(namesIn(text(messages))).toEqual(stored);
    expect(stored).toEqual([...new Set(stored)].flatMap((name) => [name, name]));
    for (const { acknowledged } of writers) {
      expect([...new Set(stored)].filter((name) => acknowledged.includes(name))).toEqual(acknowledged);
    }
    return report;
  }

  test("a killed process loses no acknowledged message, and moves no boundary without its summary", async () => {
    const file = join(folder, `killed-${outputMessagesKey}.db`);
    const moments = fc.sample(fc.tuple(fc.integer({ min: 3, max: 9 }), fc.nat(8)), {
      seed,
      numRuns: kills,
      unbiased: true,
    });
    const writers: Awaited<ReturnType<typeof start>>[] = [];
    for (const [rounds, milliseconds] of moments) {
      const writer = await start(file, `w${writers.length}`, 10_000);
      writers.push(writer);
      writer.lines.on("line", () => {
        if (writer.acknowledged.length === rounds) setTimeout(() => writer.child.kill("SIGKILL"), milliseconds);
      });
      writer.child.send("go");
      expect(await writer.closed).toEqual([null, "SIGKILL"]);
      const { summarizedMessages } = await expectWhole(file, writers);
      if (writers.length > 2) expect(summarizedMessages).toBeGreaterThan(0);
    }
  });

  test("two processes share one thread in one file", async () => {
    const file = join(folder, `shared-${outputMessagesKey}.db`);
    const writers = await Promise.all(["left", "right"].map((name) => start(file, name, 30)));
    for (const { child } of writers) child.send("go");
    for (const { closed } of writers) expect(await closed).toEqual([0, null]);
    expect((await expectWhole(file, writers)).summarizedMessages).toBeGreaterThan(100);
  });
});
