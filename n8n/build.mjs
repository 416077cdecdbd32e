// Bundles the node and the core into one file, since n8n wants a community package to have no dependencies.

// It still cannot be a verified node. Against @n8n/eslint-plugin-community-nodes, it imports `node:` modules and `pg`
// (Data Tables are closed to community nodes), uses `process` and `setTimeout`, and reuses n8n's Postgres credential.
import { copyFileSync, writeFileSync } from "node:fs";

import { join, resolve } from "node:path";
import { build } from "esbuild";
import { notices } from "../scripts/notices.mjs";

const here = import.meta.dirname;
const output = resolve(process.argv[2] ?? join(here, "dist"));

const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["src/node.ts"],
  // n8n takes the name of the class from the name of the file.
  outfile: join(output, "Summarizer.node.cjs"),
  bundle: true,
  platform: "node",
  target: "node22",
  charset: "utf8",
  metafile: true,
  external: ["n8n-workflow", "@langchain/core", "pg-native"],
  // n8n lends its own packages through NODE_PATH, which `require` reads and `import()` does not.
  supported: { "dynamic-import": false },
});
copyFileSync(join(here, "src/summarizer.svg"), join(output, "summarizer.svg"));
writeFileSync(join(output, "THIRD-PARTY-NOTICES.txt"), notices(metafile, here));
