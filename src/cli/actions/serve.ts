import { checkExposure } from "../../server/guards.js";
import { startServer } from "../../server/server.js";
import { MEGABYTE, type SettingFlags, type StoreFlags } from "../common/flags.js";
import { openServerLog } from "../common/server-log.js";
import { openStore } from "../common/store.js";
import { readSettings, summarizerOptions } from "../common/summarizer.js";
import { log } from "../common/terminal.js";

interface Flags extends SettingFlags, StoreFlags {
  upstream?: string;
  host: string;
  port: number;
  accessToken?: string;
  allowHost?: string[];
  maxBodyMb: number;
  maxSummaries: number;
  retentionDays?: number;
  stopTimeout: number;
  inspect?: boolean;
}

export async function serve(flags: Flags): Promise<void> {
  const { upstream, host, port, maxSummaries, retentionDays, stopTimeout } = flags;
  const accessToken = flags.accessToken || undefined;
  const limits = { maxBodyBytes: flags.maxBodyMb * MEGABYTE, maxSummaries, retentionDays, stopTimeout };
  checkExposure({ host, accessToken, ...limits });

  const own = !upstream || flags.model || process.env.SUMMARIZER_MODEL ? await summarizerOptions(flags) : undefined;
  const { store, label } = await openStore(flags);
  const server = await startServer({
    store,
    upstream,
    model: own?.model,
    settings: own?.options ?? readSettings(flags),
    host,
    port,
    accessToken,
    allowHosts: flags.allowHost,
    inspect: flags.inspect,
    ...limits,
    log: openServerLog(),
  });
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
