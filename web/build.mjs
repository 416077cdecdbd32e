// Bundles the page into dist/web, where the server finds it.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { notices } from "../scripts/notices.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));

const { metafile } = await build({
  metafile: true,
  absWorkingDir: here,
  entryPoints: { page: "main.tsx", style: "styles/index.css", index: "index.html", icon: "icon.svg" },
  outdir: "../dist/web",
  loader: { ".html": "copy", ".svg": "copy" },
  // The code that reads message formats names LangChain, which the page never loads.
  external: ["@langchain/*"],
  bundle: true,
  minify: true,
  charset: "utf8",
  // The notices are in licences.txt.
  legalComments: "none",
  // Calls of `h` are shorter than those of the automatic runtime, which name their children.
  tsconfigRaw: { compilerOptions: { jsx: "react", jsxFactory: "h", jsxFragmentFactory: "Fragment" } },
  inject: ["preact"],
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});

writeFileSync(new URL("../dist/web/licences.txt", import.meta.url), notices(metafile, here));
