import type { ServerOptions } from "../../server/common/options.js";
import { checkExposure } from "../../server/guards.js";
import { startServer } from "../../server/server.js";
import { MEGABYTE, type SettingFlags, type StoreFlags } from "../common/flags.js";
import { openServerLog } from "../common/server-log.js";
import { openStore } from "../common/store.js";
import { readSettings, summarizerOptions } from "../common/summarizer.js";
import { log } from "../common/terminal.js";

/** Most flags are the server's options, under the same names. */
interface Flags extends SettingFlags, StoreFlags, Omit<ServerOptions, "model" | "store"> {
  host: string;
  allowHost?: string[];
  maxBodyMb: number;
  stopTimeout: number;
}

export async function serve(flags: Flags): Promise<void> {
  const { upstream, allowHost, maxBodyMb, accessToken, stopTimeout } = flags;
  const renamed = { allowHosts: allowHost, maxBodyBytes: maxBodyMb * MEGABYTE };
  const options = { ...flags, ...renamed, accessToken: accessToken || undefined };
  // Before a model is downloaded.
  checkExposure(options);

  const own = !upstream || flags.model || process.env.SUMMARIZER_MODEL ? await summarizerOptions(flags) : undefined;
  const settings = own?.options ?? readSettings(flags);
  const { store, label } = await openStore(flags);
  const server = await startServer({ ...options, store, model: own?.model, settings, log: openServerLog() });
  log(`Listening on ${server.url}. Summaries: ${own?.label ?? "each request's own model"}. Store: ${label}.`);

  // A second signal finds no listener, and so ends the process at once.
  await new Promise<void>((resolve) => {
    const stop = (): void => {
      process.off("SIGTERM", stop).off("SIGINT", stop);
      resolve();
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
  const deadline = performance.now() + stopTimeout;
  await server.close();
  // Work that outlasted the time-out would keep the process alive, and so would a log that nobody reads.
  process.stdout.write("", () => process.exit(0));
  setTimeout(() => process.exit(0), Math.max(0, deadline - performance.now()));
}
