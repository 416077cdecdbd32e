#!/usr/bin/env node
import { reportFailure } from "./common/status.js";
import { createProgram } from "./program.js";

// The AI SDK would print its warnings among the results.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  process.exit(error.code === "EPIPE" ? undefined : reportFailure(error));
});
process.stderr.on("error", () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
