// Bundles the page into dist/web, where the server finds it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Unicode's table of look-alike letters takes 117 kB, and is for writing a record. The page only reads one. */
const withoutLookAlikes = {
  name: "without-look-alikes",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^unhomoglyph\// }, ({ path }) => ({ path, namespace: "empty" }));
    onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "null", loader: "json" }));
  },
};

const { metafile } = await build({
  metafile: true,
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: { page: "main.tsx", style: "styles/index.css", index: "index.html", icon: "icon.svg" },
  outdir: "../dist/web",
  loader: { ".html": "copy", ".svg": "copy" },
  // The code that reads message formats names LangChain, which the page never loads.
  external: ["@langchain/*"],
  plugins: [withoutLookAlikes],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});

// The licences of the bundled packages ask that their notices go with them.
const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
const folders = new Set(bundled.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...folders].map((folder) => {
  const name = folder.split("node_modules/").at(-1);
  const file = readdirSync(new URL(folder, import.meta.url)).find((one) => /^license$/i.test(one));
  return `${name}\n\n${readFileSync(new URL(`${folder}/${file}`, import.meta.url), "utf8")}`;
});
writeFileSync(new URL("../dist/web/licences.txt", import.meta.url), notices.join("\n\n"));
