import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { describe, expect, it } from "vitest";

/** A folder imports from its own row and the rows above it. docs/design.md gives the layout. */
const LAYERS = [
  ["core/base"],
  ["core/messages"],
  ["core/state"],
  ["core/migrations"],
  ["core/values", "core/tables", "core/secrets"],
  ["core/facts", "core/recall", "core/shorten"],
  ["core/summary"],
  ["core/plan"],
  ["core/engine"],
  ["core/summarizer.ts", "core/defaults.ts"],
  ["adapters"],
  ["tools"],
  ["server"],
  ["cli"],
  ["index.ts"],
];

/** Matches `from "./a.js"`, `import "./a.js"` and `import("./a.js")`, so types count too. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.{1,2}\/[^"']*)["']/g;

type Import = { from: string; to: string };

function importsIn(file, source): Import[] {
  return [...source.matchAll(RELATIVE_IMPORT)].map(([, specifier]) => ({
    from: file,
    to: posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts"),
  }));
}

function rowOf(file) {
  return LAYERS.findIndex((row) => row.some((name) => file === name || file.startsWith(`${name}/`)));
}

function againstTheLayers(imports: Import[]) {
  return imports.filter(({ from, to }) => rowOf(to) > rowOf(from));
}

/**
 * The two sides of an import, as seen from the deepest folder that holds both: each is one of its
 * subfolders, or its own files taken together.
 */
function betweenFolders({ from, to }: Import): Import {
  const importer = from.split("/").slice(0, -1);
  const imported = to.split("/").slice(0, -1);
  let shared = 0;
  while (shared < importer.length && importer[shared] === imported[shared]) shared++;
  const side = (folders) => ["src", ...folders.slice(0, shared + 1)].join("/");
  return { from: side(importer), to: side(imported) };
}

function circles(imports: Import[]) {
  const found: string[] = [];
  const finished = new Set();
  function visit(name, trail) {
    if (trail.includes(name)) {
      found.push([...trail.slice(trail.indexOf(name)), name].join(" → "));
    } else if (!finished.has(name)) {
      const targets = new Set(imports.filter(({ from }) => from === name).map(({ to }) => to));
      for (const target of targets) visit(target, [...trail, name]);
      finished.add(name);
    }
  }
  for (const { from } of imports) visit(from, []);
  return found;
}

function folderCircles(imports: Import[]) {
  const inner = imports.filter(({ from }) => from !== "index.ts");
  return circles(inner.map(betweenFolders).filter(({ from, to }) => from !== to));
}

describe("the source", () => {
  const src = new URL("../src/", import.meta.url);
  const files = readdirSync(src, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.tsx?$/.test(file));
  const imports = files.flatMap((file) => importsIn(file, readFileSync(new URL(file, src), "utf8")));

  it("has every folder in a layer", () => {
    expect(files.filter((file) => rowOf(file) === -1)).toEqual([]);
  });

  it("imports only its own files, and no tests", () => {
    expect(imports.length).toBeGreaterThan(files.length);
    expect(imports.filter(({ to }) => !files.includes(to))).toEqual([]);
  });

  it("never imports from a later layer", () => {
    expect(againstTheLayers(imports)).toEqual([]);
  });

  it("has no folders that import each other in a circle", () => {
    expect(folderCircles(imports)).toEqual([]);
  });

  it("has no files that import each other in a circle", () => {
    expect(circles(imports)).toEqual([]);
  });
});

describe("the check itself", () => {
  it.each([
    'import type { A } from "../cli/a.js";',
    'export * from "../cli/a.js";',
    'import "../cli/a.js";',
    'await import(\n  "../cli/a.js"\n);',
  ])("sees %j", (source) => {
    expect(againstTheLayers(importsIn("tools/b.ts", source))).toEqual([{ from: "tools/b.ts", to: "cli/a.ts" }]);
  });

  it("sees a circle between a folder and its subfolder, through different files", () => {
    const imports = [
      { from: "cli/a.ts", to: "cli/commands/b.ts" },
      { from: "cli/commands/b.ts", to: "cli/c.ts" },
    ];
    expect(circles(imports)).toEqual([]);
    expect(folderCircles(imports)).toEqual(["src/cli → src/cli/commands → src/cli"]);
  });
});
