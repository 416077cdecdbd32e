import { defineConfig } from "vitest/config";
import { OwnProcessFirst, sharedWorkers } from "./test/support/shared-workers.js";

const ignored = ["**/node_modules/**", "**/dist/**"];
/** These need PostgreSQL, a browser, workerd, a downloaded model or the package registry. */
const services = "**/*.service.test.ts";

export default defineConfig({
  test: {
    // Many tests wait on a child process, so no core is kept free.
    maxWorkers: "100%",
    sequence: { sequencer: OwnProcessFirst },
    projects: [
      {
        test: {
          name: "unit",
          include: ["**/*.test.ts"],
          exclude: [...ignored, services],
          testTimeout: 60_000,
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
