import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { env } from "node:process";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { convert } from "./convert.js";
import { download, listFiles } from "./hub.js";
import { readModelMetadata } from "./metadata.js";
import type { LocalModelOptions } from "./options.js";
import { isWeights } from "./safetensors.js";

/** Best first. All are instruction-tuned and Apache-2.0; only the first was trained for Spanish. */
export const defaultModels = [
  "Qwen/Qwen2.5-0.5B-Instruct-GGUF",
  "HuggingFaceTB/SmolLM2-360M-Instruct",
  "HuggingFaceTB/SmolLM2-135M-Instruct",
] as const;

/** `owner/name`, or `owner/name/file.gguf`. */
const hubId = /^(\w[\w.-]*\/\w[\w.-]*(?<!\.gguf))(?:\/(\w[\w.-]*\.gguf))?$/;
const day = 24 * 60 * 60 * 1000;

interface Located {
  id: string;
  file: string;
}

/** Finds the GGUF file of a model, downloading and converting it when needed. */
export async function locate(source: string | undefined, options: LocalModelOptions): Promise<Located> {
  if (source === undefined) return locateDefault(options);
  try {
    if (!existsSync(source)) return { id: source, file: await fromHub(source, options) };
    const path = resolve(source);
    return { id: basename(path), file: (await stat(path)).isDirectory() ? await fromFolder(path, options) : path };
  } catch (cause) {
    options.signal?.throwIfAborted();
    throw new SummarizerError("model_unavailable", `Cannot use ${source}: ${messageOf(cause)}`, { cause });
  }
}

async function locateDefault(options: LocalModelOptions): Promise<Located> {
  const [best] = defaultModels;
  const cached = defaultModels.find((id) => existsSync(cacheFile(id, options)));
  if (cached) {
    const message = `Using ${cached} from the cache. The usual default is ${best}: name it once as the model to try its download again.`;
    if (cached !== best) options.onProgress?.({ stage: "fallback", model: cached, message });
    return { id: cached, file: cacheFile(cached, options) };
  }
  const failures: string[] = [];
  for (const id of defaultModels) {
    const failure = failures.at(-1);
    if (failure) options.onProgress?.({ stage: "fallback", model: id, message: `${failure} Trying ${id} instead.` });
    try {
      return await locate(id, options);
    } catch (error) {
      options.signal?.throwIfAborted();
      failures.push(messageOf(error));
    }
  }
  throw new SummarizerError("model_unavailable", `No default model could be downloaded.\n${failures.join("\n")}`);
}

async function fromHub(id: string, options: LocalModelOptions): Promise<string> {
  const [, repository, name] = id.match(hubId) ?? [];
  if (!repository) throw new Error("it is not a file, a folder or a Hugging Face id (owner/name).");
  return cachedOr(cacheFile(id, options), async (output) => {
    const files = await listFiles(repository, options.signal);
    const folder = dirname(output);
    const get = (wanted: (path: string) => boolean, quiet = false) =>
      download(
        files.filter(({ path }) => wanted(path)),
        { ...options, repository, folder, onProgress: quiet ? undefined : options.onProgress },
      );
    const names = files.map(({ path }) => path);
    if (name && !names.includes(name)) throw new Error("the repository has no such file.");
    const gguf = name ?? chooseGguf(names);
    if (gguf) {
      await get((path) => path === gguf);
      return rename(join(folder, gguf), output);
    }
    await get((path) => /^((config|tokenizer|tokenizer_config)\.json|chat_template\.jinja)$/.test(path), true);
    // Refuses an unsupported model before its weights are downloaded.
    await readModelMetadata(folder);
    await get(isWeights);
    await convert(folder, { ...options, output, model: id });
  });
}

async function fromFolder(folder: string, options: LocalModelOptions): Promise<string> {
  const names = (await readdir(folder)).sort();
  const gguf = chooseGguf(names);
  if (gguf) return join(folder, gguf);
  const hash = createHash("sha256").update(folder);
  for (const name of names.filter((name) => /\.(json|jinja|safetensors)$/.test(name))) {
    const { size, mtimeMs } = await stat(join(folder, name));
    hash.update(`${name} ${size} ${mtimeMs}`);
  }
  const model = basename(folder);
  const file = cacheFile(`${model}-${hash.digest("hex").slice(0, 16)}`, options);
  return cachedOr(file, (output) => convert(folder, { ...options, output, model }));
}

/** Returns nothing when there are only safetensors weights, which need converting. */
function chooseGguf(names: string[]): string | undefined {
  const whole = names.filter((name) => name.endsWith(".gguf") && !/^mmproj|-of-\d+\.gguf$/.test(name));
  const named = (pattern: RegExp) => whole.find((name) => pattern.test(name));
  const chosen = whole.length === 1 ? whole[0] : (named(/q8_0/i) ?? named(/q4_k_m/i));
  if (chosen || names.some(isWeights)) return chosen;
  if (whole.length > 0) throw new Error(`add one of these to its name, after a slash: ${whole.join(", ")}.`);
  throw new Error("it holds neither a single-file GGUF model nor safetensors weights.");
}

function cacheFile(id: string, { cacheDirectory }: LocalModelOptions): string {
  const home = env.HF_HOME || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  const name = id.replaceAll("/", "--").replace(/\.gguf$/, "");
  return resolve(cacheDirectory ?? join(home, "summarizer-node"), `${name}.gguf`);
}

/** Makes the file in a scratch folder and then renames it, so a file in the cache is always whole. */
async function cachedOr(file: string, make: (output: string) => Promise<void>): Promise<string> {
  if (existsSync(file)) return file;
  const cache = dirname(file);
  await mkdir(cache, { recursive: true });
  // A killed process cannot remove its own scratch folder.
  for (const name of (await readdir(cache)).filter((name) => /^\.partial-\w{6}$/.test(name))) {
    const stats = await stat(join(cache, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > day) await rm(join(cache, name), { recursive: true, force: true });
  }
  const scratch = await mkdtemp(join(cache, ".partial-"));
  try {
    await make(join(scratch, ".output"));
    await rename(join(scratch, ".output"), file);
    return file;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
