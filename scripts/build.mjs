// Bundles src/ into dist/. `npm run typecheck` checks the types.
// All entries are one build with shared chunks, so that a class or a cache exists once.
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, posix, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { build, transform } from "esbuild";
import { fingerprint, recordBuild, root } from "./fingerprint.mjs";
import { notices } from "./notices.mjs";

/** Each public file of dist/, and its source. */
const LIBRARY = {
  index: "index",
  "stores/sqlite": "adapters/stores/sqlite",
  "stores/postgres": "adapters/stores/postgres",
  "models/local/index": "tools/local-model/index",
  "integrations/ai-sdk": "adapters/frameworks/ai-sdk",
  "integrations/langchain": "adapters/frameworks/langchain",
  "integrations/openai-agents": "adapters/frameworks/openai-agents",
};
/** The second is for bench/product.ts. */
const PROGRAMS = { "cli/main": "cli/main", "cli/models": "cli/common/models" };

const inputs = fingerprint();
const dist = join(root, "dist");
const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const written = new Set();

function node(...parameters) {
  // Standard output stays clean for `npm pack --json`, which runs this script.
  const { status } = spawnSync(process.execPath, parameters, { cwd: root, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function write(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  written.add(path);
}

/** What package.json installs or asks for stays outside the bundle, and every other package goes in. */
const externals = {
  name: "externals",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[@a-z]/ }, ({ path, importer, kind }) => {
      const [name] = /^(@[^/]+\/)?[^/]+/.exec(path);
      // The adapters work with the application's copies. The CLI and the server must run without, so they have theirs.
      if (["ai", "zod"].includes(name) && !importer.startsWith(join(root, "src/adapters"))) return;
      if (!isBuiltin(path) && !dependencies[name] && !peerDependencies[name]) return;
      return kind === "require-call" ? { path, namespace: "required" } : { path, external: true };
    });
    // An ES module has no `require`, and one made with node:module would keep the shared chunks out of a browser.
    onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `import required from "${path}"; module.exports = required;`,
    }));
  },
};

/** The tokenizer's 200,000 words are smaller, and load faster, as JSON than as code. */
const wordsAsJson = {
  name: "words-as-json",
  setup({ onLoad }) {
    onLoad({ filter: /gpt-tokenizer.+bpeRanks/ }, async ({ path }) => {
      const json = JSON.stringify((await import(pathToFileURL(path))).default);
      return { contents: `export default JSON.parse(${JSON.stringify(json)});` };
    });
  },
};

async function writeCode() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: Object.entries({ ...LIBRARY, ...PROGRAMS }).map(([out, source]) => ({
      out,
      in: `./src/${source}.ts`,
    })),
    outdir: dist,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    charset: "utf8",
    mainFields: ["module", "main"],
    // Its build for browsers, which does not ask for node:stream.
    alias: { papaparse: "papaparse/papaparse.min.js" },
    plugins: [externals, wordsAsJson],
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const sources = Object.keys(metafile.outputs[relative(root, path).replaceAll(sep, "/")].inputs);
    // Our own code stays readable.
    const isOurs = sources.length === 0 || sources.some((source) => source.startsWith("src/"));
    write(path, isOurs ? text : (await transform(text, { minifyWhitespace: true, lineLimit: 200 })).code);
  }
  write(join(dist, "THIRD-PARTY-NOTICES.txt"), notices(metafile, root));
  chmodSync(join(dist, "cli/main.js"), 0o755);
}

/** Only the declarations that a public file leads to. */
function writeTypes() {
  const all = mkdtempSync(join(tmpdir(), "summarizer-types-"));
  const compiler = join(createRequire(import.meta.url).resolve("typescript/package.json"), "../bin/tsc");
  // --noCheck, because the types of the optional model runtime may not be installed.
  node(compiler, "--noCheck", "--emitDeclarationOnly", "--outDir", all);
  const reached = new Set(Object.values(LIBRARY));
  for (const file of reached) {
    const text = readFileSync(join(all, `${file}.d.ts`), "utf8");
    for (const [, path] of text.matchAll(/(?:from |import\(?\s?)"(\..*?)\.js"/g))
      reached.add(posix.join(file, "..", path));
    // A project without the types of these packages still compiles, and sees `any`.
    write(join(dist, `types/${file}.d.ts`), text.replace(/^.*(from |import\()"(ai|pg|zod)"/gm, "// @ts-ignore\n$&"));
  }
  for (const [out, source] of Object.entries(LIBRARY)) {
    const path = posix.relative(posix.dirname(out), `types/${source}.js`);
    write(join(dist, `${out}.d.ts`), `export * from "./${path}";\n`);
  }
  rmSync(all, { recursive: true });
}

await writeCode();
writeTypes();
// Removed last, so that a program which starts during a build finds its files.
for (const file of readdirSync(dist, { recursive: true })) {
  const path = join(dist, file);
  const isKept = file.startsWith("web") || [...written].some((kept) => kept.startsWith(path));
  if (!isKept) rmSync(path, { recursive: true, force: true });
}
node("web/build.mjs");
recordBuild(inputs);
