import { existsSync, statfsSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { Order, sharedWorkers } from "./test/support/shared-workers.js";

const ignored = ["**/node_modules/**", "**/dist/**"];
/** These need PostgreSQL, a browser, workerd, a downloaded model or the package registry. */
const services = "**/*.service.test.ts";

/** SQLite waits for the disk at every commit, so temporary files go to memory where it has room for them. */
const memory = existsSync("/dev/shm") ? statfsSync("/dev/shm") : undefined;
const env = memory && memory.bavail * memory.bsize > 2 ** 30 ? { TMPDIR: "/dev/shm" } : {};

export default defineConfig({
  test: {
    // Many tests wait on a child process, so no core is kept free.
    maxWorkers: "100%",
    sequence: { sequencer: Order },
    projects: [
      {
        test: {
          name: "unit",
          include: ["**/*.test.ts"],
          exclude: [...ignored, services],
          testTimeout: 60_000,
          env,
          isolate: false,
          pool: sharedWorkers,
          setupFiles: ["test/support/leave-no-trace.ts"],
        },
      },
      {
        test: {
          name: "services",
          include: [services],
          exclude: ignored,
          fileParallelism: false,
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
