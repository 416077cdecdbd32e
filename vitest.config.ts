import { defineConfig } from "vitest/config";

const ignored = ["**/node_modules/**", "**/dist/**"];
/** These need PostgreSQL, a browser, workerd, a downloaded model or the package registry. */
const services = "**/*.service.test.ts";

export default defineConfig({
  test: {
    // Many tests wait on a child process, so no core is kept free.
    maxWorkers: "100%",
    projects: [
      { test: { name: "unit", include: ["**/*.test.ts"], exclude: [...ignored, services], testTimeout: 60_000 } },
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
