import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["n8n/test/*.e2e.ts"],
    reporters: "verbose",
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
