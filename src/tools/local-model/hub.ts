import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { env } from "node:process";
import { messageOf } from "../../core/base/errors.js";
import type { LocalModelOptions } from "./options.js";

interface HubFile {
  path: string;
  size: number;
  /** Large files have their SHA-256 here. */
  lfs?: { oid: string };
}

const listingTimeout = 30_000;

async function request(path: string, signal: AbortSignal | undefined): Promise<Response> {
  if (/^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ""))
    throw new Error("it is not cached and HF_HUB_OFFLINE is set.");
  const endpoint = new URL(env.HF_ENDPOINT || "https://huggingface.co");
  const base = endpoint.origin + endpoint.pathname.replace(/\/+$/, "");
  // fetch drops this header when a redirect leaves the origin.
  const headers = env.HF_TOKEN ? { authorization: `Bearer ${env.HF_TOKEN.replace(/\s/g, "")}` } : undefined;
  const response = await fetch(`${base}/${path}`, { headers, signal }).catch((cause) => {
    const reason = cause?.cause?.code ?? messageOf(cause);
    throw new Error(`${endpoint.host} cannot be reached (${reason}). Check the network and HF_ENDPOINT.`, { cause });
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const fix = [401, 403, 404].includes(response.status) ? "Check the id; a gated model needs HF_TOKEN" : "Try later";
  throw new Error(`${endpoint.host} answered ${response.status}. ${fix}.`);
}

/** The files at the top of a repository. */
export async function listFiles(repository: string, signal: AbortSignal | undefined): Promise<HubFile[]> {
  const limited = AbortSignal.any([AbortSignal.timeout(listingTimeout), ...(signal ? [signal] : [])]);
  const response = await request(`api/models/${repository}/tree/main`, limited);
  const entries = (await response.json()) as (HubFile & { type: string })[];
  return entries.filter(({ type, path }) => type === "file" && /^\w[\w.+-]*$/.test(path));
}

/** Saves files in `folder`, checking each against the size and hash in the listing. */
export async function download(
  files: HubFile[],
  options: LocalModelOptions & { repository: string; folder: string },
): Promise<void> {
  const { repository, folder, onProgress, signal } = options;
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;

  async function* checked(file: HubFile, { body }: Response): AsyncGenerator<Uint8Array> {
    const hash = createHash("sha256");
    const end = done + file.size;
    try {
      for await (const chunk of body ?? []) {
        hash.update(chunk);
        done += chunk.length;
        if (done > end) break;
        onProgress?.({ stage: "download", model: repository, done, total });
        yield chunk;
      }
    } catch (cause) {
      throw new Error(`the download of ${file.path} broke off (${messageOf(cause)}). Try again.`, { cause });
    }
    if (done !== end || (file.lfs && hash.digest("hex") !== file.lfs.oid)) {
      throw new Error(`${file.path} arrived damaged. Try again.`);
    }
  }

  for (const file of files) {
    const response = await request(`${repository}/resolve/main/${file.path}`, signal);
    await writeFile(join(folder, file.path), checked(file, response), { signal });
  }
}
