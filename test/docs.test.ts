import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { root, typeCheck } from "./support/type-check.js";

const FENCE = /^( *)```(\w*).*\n([\s\S]*?)^\1```$/gm;
const read = (path) => readFileSync(join(root, path), "utf8");
const lineAt = (text, index) => text.slice(0, index).split("\n").length;

const manual = readdirSync(join(root, "docs")).flatMap((file) => (file.endsWith(".md") ? [`docs/${file}`] : []));
const pages = ["README.md", "CHANGELOG.md", "n8n/README.md", ...manual].map((path) => ({ path, text: read(path) }));

const blocks = pages.flatMap(({ path, text }) =>
  [...text.matchAll(FENCE)].map(({ 2: language, 3: code, index }) => ({
    path,
    line: lineAt(text, index),
    language,
    code,
  })),
);

it("type-checks every code block against the built package", () => {
  // Inside the project, where "summarizer-node" and the frameworks resolve.
  const folder = join(root, `.doc-blocks-${process.pid}`);
  mkdirSync(folder);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, ".gitignore"), "*");
  const compilerOptions = { noEmit: true, declaration: false, rootDir: ".", checkJs: true, moduleDetection: "force" };
  const project = { extends: "../tsconfig.json", compilerOptions, include: ["*"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(project));

  for (const { path, line, language, code } of blocks.filter(({ language }) => /^[jt]s$/.test(language))) {
    // Blank lines in front make the compiler's line numbers those of the page.
    const write = (suffix, text) =>
      writeFileSync(join(folder, `${path.replace("/", "-")}-${line}${suffix}.${language}`), "\n".repeat(line) + text);
    write("", code);
    if (code.includes("summarizer-node/ai-sdk")) write("-ai-7", code.replaceAll('from "ai"', 'from "ai-7"'));
  }
  expect(typeCheck(folder)).toBe("");
});

function anchorsOf(path) {
  const headings =
    read(path)
      .replace(FENCE, "")
      .match(/^#+ .*/gm) ?? [];
  const words = (heading) => heading.replace(/^#+ |[^\p{L}\p{N} _-]/gu, "");
  return headings.map((heading) => words(heading).toLowerCase().replaceAll(" ", "-"));
}

/** Whether the package that holds a page also holds this file, once it is installed. */
function isInstalledWith(page, file) {
  const folder = page.startsWith("n8n/") ? "n8n" : ".";
  const { files } = JSON.parse(read(`${folder}/package.json`));
  return [...files, "README.md"].includes(relative(folder, file).split(sep)[0]);
}

it("links only to files and headings that the installed package has", () => {
  const links = pages.flatMap(({ path, text }) => {
    const prose = text.replace(FENCE, "").replace(/`[^`\n]*`/g, "");
    const found = [...prose.matchAll(/(?:\]\(|\b(?:src|srcset|href)="|^\[[^\]]+\]: )([^\s)"]+)/gm)];
    return found.flatMap(([, link]) => (/^\w+:/.test(link) ? [] : [{ path, link }]));
  });
  const broken = links.filter(({ path, link }) => {
    const [file, anchor] = decodeURI(link).split("#");
    const target = file ? join(dirname(path), file) : path;
    if (!existsSync(join(root, target)) || !isInstalledWith(path, target)) return true;
    return anchor && target.endsWith(".md") && !anchorsOf(target).includes(anchor);
  });
  expect(links.length).toBeGreaterThan(0);
  expect(broken).toEqual([]);
});

it("keeps the manual within 20,000 words", () => {
  expect(manual.flatMap((path) => read(path).match(/\S+/g)).length).toBeLessThanOrEqual(20_000);
});

const helps = new Map();

/** The subcommands and flags that a command's help lists. */
function helpOf(command) {
  const key = command.join(" ");
  if (!helps.has(key)) {
    const text = execFileSync(process.execPath, [join(root, "dist/cli/main.js"), ...command, "--help"]).toString();
    const commands = text.match(/^Commands:\n(.+\n)+/m)?.[0].match(/(?<=^ {2})[\w-]+/gm) ?? [];
    helps.set(key, { commands, flags: text.match(/(?<=^ {2}(-[\w-]+, )?)-[\w-]+/gm) ?? [] });
  }
  return helps.get(key);
}

/** The words of a command line that its help does not know. */
function unknownIn(words) {
  const command = [];
  for (const word of words) {
    const { commands } = helpOf(command);
    if (commands.length === 0 || word.startsWith("-")) break;
    if (!commands.includes(word)) return [word];
    command.push(word);
  }
  const flags = words.flatMap((word) => word.match(/^--?[a-z][\w-]*/i) ?? []);
  return flags.filter((flag) => !helpOf(command).flags.includes(flag));
}

it("shows only commands and flags that exist", { timeout: 120_000 }, () => {
  const COMMAND =
    /(?:^|[|&;(]|\bnpx) *(?:\$ +)?(?:\w+=\S* +)*(?:summarizer-node|node dist\/cli\/main\.js) +([^|&;#\n]+)/gm;
  const lines = blocks
    .filter(({ language }) => language === "sh")
    .flatMap(({ path, code }) => {
      const plain = code.replaceAll("\\\n", " ").replace(/"[^"\n]*"|'[^'\n]*'/g, "TEXT");
      return [...plain.matchAll(COMMAND)].map(([, line]) => ({
        path,
        line,
        unknown: unknownIn(line.trim().split(/ +/)),
      }));
    });
  expect(lines.length).toBeGreaterThan(0);
  expect(lines.filter(({ unknown }) => unknown.length > 0)).toEqual([]);
  expect([unknownIn(["compress"]), unknownIn(["threads", "list", "--stor"])]).toEqual([["compress"], ["--stor"]]);
});
