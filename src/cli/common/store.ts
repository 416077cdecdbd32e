import { homedir } from "node:os";
import { join } from "node:path";
import { SummarizerError } from "../../core/base/errors.js";
import type { Store } from "../../core/state/store.js";
import type { StoreFlags } from "./flags.js";

/** Opens the store that `--store` names, or else `SUMMARIZER_STORE`. The label holds no credentials. Close it. */
export async function openStore(flags: StoreFlags): Promise<{ store: Store; label: string }> {
  const chosen = flags.store || process.env.SUMMARIZER_STORE || join(dataFolder(), "summarizer-node", "threads.db");
  if (chosen === "memory")
    return { store: (await import("../../adapters/stores/memory.js")).memoryStore(), label: chosen };
  if (/^postgres(ql)?:\/\//i.test(chosen)) {
    return { store: (await import("../../adapters/stores/postgres.js")).postgresStore(chosen), label: "PostgreSQL" };
  }
  if (/^\w{2,}:\/\//.test(chosen)) {
    const message = "--store (or SUMMARIZER_STORE) takes the path of a SQLite file, a postgres:// URL, or memory.";
    throw new SummarizerError("invalid_setting", message, { setting: "store" });
  }
  return { store: (await import("../../adapters/stores/sqlite.js")).sqliteStore(chosen), label: chosen };
}

export async function withStore(flags: StoreFlags, work: (store: Store) => Promise<void>): Promise<void> {
  const { store } = await openStore(flags);
  await work(store).finally(() => store.close());
}

function dataFolder(): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  if (XDG_DATA_HOME) return XDG_DATA_HOME;
  if (process.platform === "win32") return LOCALAPPDATA || join(homedir(), "AppData", "Local");
  return join(homedir(), process.platform === "darwin" ? "Library/Application Support" : ".local/share");
}
