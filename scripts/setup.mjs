// Installs and builds whatever is missing or stale. With --local, also installs the in-process model's runtime.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { isBuilt, root } from "./fingerprint.mjs";

function run(title, command, parameters, options) {
  console.error(`${title}...`);
  const { status, error } = spawnSync(command, parameters, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (status === 0) return;
  console.error(`${title} failed${error ? `: ${error.message}` : ""}.`);
  process.exit(status ?? 1);
}

/** npm writes what it installed to node_modules/.package-lock.json, as the last step of an install. */
function isInstalled(directory) {
  const record = "node_modules/.package-lock.json";
  if (!existsSync(join(directory, record))) return false;
  const packages = (file) => JSON.parse(readFileSync(join(directory, file), "utf8")).packages;
  const installed = packages(record);
  return Object.entries(packages("package-lock.json")).every(([path, wanted]) =>
    installed[path] ? installed[path].version === wanted.version : path === "" || wanted.optional,
  );
}

function install(title, directory, flags) {
  if (isInstalled(directory)) return;
  // Through a shell, because npm is a .cmd file on Windows.
  run(title, `npm ci --no-audit --no-fund --loglevel=error ${flags}`, [], { cwd: directory, shell: true });
}

install("Installing dependencies", root, "--include=dev");

if (process.argv.includes("--local")) {
  const runtime = join(root, "scripts/local-runtime");
  // Its install script would compile llama.cpp where no prebuilt binary fits.
  install("Installing the local model runtime", runtime, "--include=optional --ignore-scripts");
  const link = join(root, "node_modules/node-llama-cpp");
  if (!existsSync(link)) {
    rmSync(link, { force: true });
    symlinkSync(relative(join(link, ".."), join(runtime, "node_modules/node-llama-cpp")), link, "junction");
  }
}

if (!isBuilt()) run("Building", process.execPath, ["scripts/build.mjs"]);
