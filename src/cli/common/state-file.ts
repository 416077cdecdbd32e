import { access, constants, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { parseState } from "../../core/migrations/state.js";
import { type State, writeState } from "../../core/state/stored.js";

/** The file of `--state`, which need not exist yet. One that holds anything but a state is refused and left alone. */
export async function openStateFile(path: string): Promise<{ state: State; save(state: State): Promise<void> }> {
  const refuse = (cause: unknown): never => {
    const message = `Cannot use --state ${JSON.stringify(path)} (${messageOf(cause)}). Name a file in a folder that you can write to.`;
    throw new SummarizerError("invalid_input", message, { cause });
  };
  // Checked now, so that a wrong path wastes no paid calls to the model.
  await access(path && dirname(path), constants.W_OK).catch(refuse);
  const text = await readFile(path, "utf8").catch((error) => (error.code === "ENOENT" ? "" : refuse(error)));
  return {
    state: writeState(parseState(text.trim() || null, `The file of --state, ${JSON.stringify(path)},`)),
    async save(state) {
      const temporary = `${path}.${process.pid}.tmp`;
      await writeFile(temporary, `${JSON.stringify(state)}\n`, { mode: 0o600 }).catch(refuse);
      await rename(temporary, path).catch(refuse);
    },
  };
}
