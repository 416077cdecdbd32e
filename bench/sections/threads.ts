import { type ChildProcess, fork } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { Bench } from "../bench.js";
import { median } from "../measures.js";
import { type Figures, type Target, table, whole } from "../page.js";
import type { Order, ThreadJob } from "../thread-worker.js";

const [SHORT, LONG] = [1000, 100_000];
const [WARM_UP, ROUNDS] = [3, 15];
const MOST_MEGABYTES = 450;

/** Compiled first, since loading the package through tsx takes 350 MB that no user pays. */
const WORKER = fileURLToPath(new URL("../thread-worker.built.mjs", import.meta.url));

function ask(worker: ChildProcess, order?: Order): Promise<number> {
  return new Promise((resolve, reject) => {
    worker.removeAllListeners("exit").once("message", resolve);
    worker.once("exit", () => reject(new Error("A thread's process stopped. Its error is above.")));
    if (order) worker.send(order);
  });
}

async function start(job: ThreadJob): Promise<ChildProcess> {
  const worker = fork(WORKER, [JSON.stringify(job)], { execArgv: ["--expose-gc"] });
  await ask(worker);
  return worker;
}

/** A file is filled by one process and used by a fresh one, whose memory then shows what turns alone need. */
async function open(job: ThreadJob): Promise<ChildProcess> {
  const worker = await start(job);
  await ask(worker, "fill");
  if (!job.file) return worker;
  worker.disconnect();
  return start(job);
}

/** Identical processes differ by 20 MB and more, so a file's figure is the median of three, each after the same turns. */
async function memoryOf(job: ThreadJob, first: ChildProcess): Promise<number> {
  const samples = [await ask(first, "memory")];
  first.disconnect();
  while (job.file && samples.length < 3) {
    const worker = await start(job);
    for (let round = 0; round < WARM_UP + ROUNDS; round++) await ask(worker, "turns");
    samples.push(await ask(worker, "memory"));
    worker.disconnect();
  }
  return median(samples);
}

export async function threads({ folder }: Bench): Promise<Figures> {
  const directory = mkdtempSync(join(tmpdir(), "summarizer-bench-"));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  const entryPoints = [WORKER.replace("built.mjs", "ts")];
  buildSync({ entryPoints, outfile: WORKER, bundle: true, packages: "external", platform: "node", format: "esm" });
  const rows: string[][] = [];
  const targets: Target[] = [];

  for (const [store, recall] of [
    ["in memory", false],
    ["in memory", "auto"],
    ["on SQLite", false],
    ["on SQLite", "auto"],
  ] as const) {
    const name = `${store}${recall ? ", with recall" : ""}`;
    console.error(`Threads ${name}`);
    const sides = await Promise.all(
      [SHORT, LONG].map(async (messages) => {
        const file = store === "on SQLite" ? join(directory, `${messages}-${recall}.db`) : undefined;
        const job = { folder, messages, end: LONG, recall, file };
        return { job, worker: await open(job), times: [] as number[] };
      }),
    );
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const { worker, times } of round % 2 ? sides : sides.toReversed()) times.push(await ask(worker, "turns"));
    }
    const [short = 0, long = 0] = sides.map(({ times }) => median(times.slice(WARM_UP)));
    const [, peak = 0] = await Promise.all(sides.map(({ worker }) => ask(worker, "peak")));
    const [small = 0, large = 0] = await Promise.all(sides.map(({ job, worker }) => memoryOf(job, worker)));

    const ratio = `${(long / short).toFixed(2)}×`;
    const memory = `${whole(small)} → ${whole(large)} MB`;
    rows.push([name, `${short.toFixed(2)} ms`, `${long.toFixed(2)} ms`, ratio, memory]);
    const lengths = `${whole(LONG)} messages against ${whole(SHORT)}, ${name}`;
    targets.push({ measure: `A turn at ${lengths}`, target: "at most 2×", result: ratio, met: long <= 2 * short });
    if (store === "on SQLite") {
      targets.push({
        measure: `Memory at ${lengths}`,
        target: "within 10%",
        result: memory,
        met: large <= 1.1 * small,
      });
    } else {
      targets.push({
        measure: `Peak memory of a thread of ${whole(LONG)} messages, ${name}`,
        target: `at most ${MOST_MEGABYTES} MB`,
        result: `${whole(peak)} MB`,
        met: peak <= MOST_MEGABYTES,
      });
    }
  }
  const head = ["Thread", `${whole(SHORT)} messages`, `${whole(LONG)} messages`, "Ratio", "Resident memory"];
  return { markdown: table(head, rows), targets };
}
