import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");

/** The compiler's complaints about a project, or "" when it has none. */
export function typeCheck(project: string): string {
  const compiler = join(createRequire(import.meta.url).resolve("typescript/package.json"), "../bin/tsc");
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [compiler, "--project", project, "--pretty", "false"],
    {
      cwd: root,
      encoding: "utf8",
    },
  );
  return status === 0 ? "" : stdout + stderr || `The compiler ended with status ${status}.`;
}
