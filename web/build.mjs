// Bundles the page into dist/web, where the server finds it.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: { page: "main.tsx", style: "styles/index.css", index: "index.html", icon: "icon.svg" },
  outdir: "../dist/web",
  loader: { ".html": "copy", ".svg": "copy" },
  // The code that reads message formats names LangChain, which the page never loads.
  external: ["@langchain/*"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
