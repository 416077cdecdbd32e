import { createReadStream } from "node:fs";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { MAX_FILE_BYTES } from "../../tools/files/decode.js";
import type { FileOptions } from "../../tools/files/read-conversations.js";
import type { FileFlags } from "./flags.js";
import { log } from "./terminal.js";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file. Check the path",
  EISDIR: "it is a folder. Name a file in it",
  EACCES: "permission is denied. Check who owns it",
};

/** What `parse` makes of a file, or of standard input. */
export async function readInput<Content>(
  file: string | undefined,
  flags: FileFlags,
  parse: (bytes: Uint8Array, options: FileOptions) => Content,
): Promise<Content> {
  const name = file === "-" ? undefined : file;
  function onEncoding(encoding: string): void {
    const advice = flags.encoding ? "" : " If letters look wrong, name its encoding with --encoding.";
    log(`Reading ${describeInput(file)} as ${encoding}.${advice}`);
  }
  return parse(await readBytes(file), { ...flags, roles: flags.role, name, onEncoding, onNotice: log });
}

/** The bytes of a file, or of standard input for "-" or no name. */
async function readBytes(file: string | undefined): Promise<Uint8Array> {
  if (file === undefined && process.stdin.isTTY) {
    throw new SummarizerError("invalid_setting", "Name a file, or pipe one to standard input.");
  }
  const piped = file === undefined || file === "-";
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of piped ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_FILE_BYTES) throw new Error(`it is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Split it`);
    }
  } catch (cause) {
    const reason = CAUSES[Object(cause).code] ?? messageOf(cause);
    throw new SummarizerError("invalid_input", `Cannot read ${describeInput(file)}: ${reason}.`, { cause });
  }
  return Buffer.concat(chunks);
}

function describeInput(file: string | undefined): string {
  return file === undefined || file === "-" ? "standard input" : JSON.stringify(file);
}
