import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

/** The licences of the packages in an esbuild bundle, which ask that their notices go with them. */
export function notices(metafile, workingDirectory) {
  const files = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(files.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const each = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(resolve(workingDirectory, folder, file), "utf8");
    const named = (pattern) => readdirSync(resolve(workingDirectory, folder)).filter((file) => pattern.test(file));
    const { name, version, license } = JSON.parse(read("package.json"));
    const own = named(/^(licen[cs]e|notice)/i).map(read);
    const inReadme = named(/^readme\.md$/i).map((file) => /^#+ licen[cs]e\s(.*)/ims.exec(read(file))?.[1] ?? "");
    return `# ${name} ${version} (${license})\n\n${(own.length > 0 ? own : inReadme).join("\n").trim()}\n`;
  });
  return each.join("\n");
}
