// workerd ends a request's timers and I/O with the request, and leaves its promises pending for ever.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { buildSync } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import type { Answer, Order } from "./support/worker.js";

const workerd: { default: string; compatibilityDate: string } = createRequire(import.meta.url)("workerd");
const CONFIG = `
using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [(name = "worker", esModule = embed "worker.js")],
      compatibilityDate = "${workerd.compatibilityDate}",
    )),
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);`;

let port: number;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "summarizer-workerd-"));
  buildSync({
    entryPoints: [join(import.meta.dirname, "support/worker.ts")],
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
  });
  writeFileSync(join(folder, "config.capnp"), CONFIG);
  const server = spawn(workerd.default, ["serve", "config.capnp", "--control-fd=3"], {
    cwd: folder,
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const [listening] = await once(server.stdio[3] as Readable, "data");
  port = JSON.parse(String(listening)).port;
  return () => {
    server.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  };
});

async function ask(order: Order): Promise<Answer> {
  const request = { method: "POST", body: JSON.stringify(order), signal: AbortSignal.timeout(20_000) };
  const response = await fetch(`http://127.0.0.1:${port}`, request);
  expect(response.status, await response.clone().text()).toBe(200);
  return (await response.json()) as Answer;
}

/** With so many rounds a turn starts a draft, and with so many it needs a summary. */
const NEARLY_FULL = 9;
const OVER = 13;

test.each(["list", "thread"] as const)("a %s writes its own summary when the draft has died", async (kind) => {
  const name = `dead draft of a ${kind}`;
  expect(await ask({ name, kind, rounds: NEARLY_FULL })).toMatchObject({ summarized: false, answered: 0 });
  expect(await ask({ name, kind, rounds: OVER })).toMatchObject({ summarized: true, answered: 1 });

  await ask({ name, kind, rounds: OVER + 8, ending: "waitUntil" });
  expect(await ask({ name, kind: "idle" })).toMatchObject({ answered: 2 });
});

test("idle() gives up a dead draft, and the next turn starts another", async () => {
  const name = "idle";
  await ask({ name, kind: "list", rounds: NEARLY_FULL });
  expect(await ask({ name, kind: "idle" })).toMatchObject({ answered: 0 });
  await ask({ name, kind: "list", rounds: NEARLY_FULL, ending: "waitUntil" });
  expect(await ask({ name, kind: "idle" })).toMatchObject({ answered: 1 });
});

test("a slow draft that waitUntil keeps alive is paid for once", async () => {
  const name = "slow draft";
  await ask({ name, kind: "list", rounds: NEARLY_FULL, ending: "waitUntil", delay: 6000 });
  expect(await ask({ name, kind: "list", rounds: OVER })).toMatchObject({ summarized: true, calls: 1 });
});

test.each(["list", "thread", "agent"] as const)("a request that ends mid-turn does not block its %s", async (kind) => {
  const name = `cancelled ${kind}`;
  expect(await ask({ name, kind, rounds: OVER, ending: "mid-turn" })).toMatchObject({ calls: 1, answered: 0 });
  expect(await ask({ name, kind, rounds: OVER })).toMatchObject({ answered: 1 });
});

test("two live requests take turns on a thread, and share a slow summary", async () => {
  const order: Order = { name: "shared", kind: "thread", rounds: OVER, delay: 5000 };
  expect(await Promise.all([ask(order), ask(order)])).toMatchObject([{ calls: 1 }, { calls: 1 }]);
});

test.each([undefined, "waitUntil"] as const)("erasing stops the draft of another request (%s)", async (ending) => {
  const name = `erased ${ending}`;
  await ask({ name, kind: "list", rounds: NEARLY_FULL, ending, delay: 2000 });
  await ask({ name, kind: "erase" });
  expect(await ask({ name, kind: "idle" })).toMatchObject({ calls: 1, answered: 0 });
});
