// Bundles the node and the core into one file, since n8n wants a community package to have no dependencies.
// It still cannot be a verified node. Against @n8n/eslint-plugin-community-nodes, it imports `node:` modules and `pg`
// (Data Tables are closed to community nodes), uses `process` and `setTimeout`, and reuses n8n's Postgres credential.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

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

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(bundled)].sort().map((path) => {
  const read = (file) => readFileSync(resolve(here, path, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(resolve(here, path));
  const file = files.find((one) => /^licen[cs]e/i.test(one));
  const readme = files.find((one) => /^readme\.md$/i.test(one));
  const text = file ? read(file) : (/^#+ licen[cs]e\s(.*)/ims.exec(read(readme))?.[1] ?? "");
  return `# ${name} ${version} (${license})\n\n${text.trim()}\n`;
});
writeFileSync(join(output, "THIRD-PARTY-NOTICES.txt"), notices.join("\n"));
