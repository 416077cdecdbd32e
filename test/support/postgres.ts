import { execFile } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);
const DEBIAN = "/usr/lib/postgresql";

export interface Postgres {
  url: string;
  /** Stops the server as a crash would, and starts it again on the same port. `whileDown` runs in between. */
  restart(whileDown?: () => Promise<unknown>): Promise<void>;
  /** Stops the server and deletes its data. */
  stop(): Promise<void>;
}

/** Starts a real, throw-away PostgreSQL server on a free loopback port. */
export async function startPostgres(): Promise<Postgres> {
  const binaries = findBinaries();
  // PostgreSQL refuses to run as root.
  const idOf = async (flag: string) => Number((await run("id", [flag, "postgres"])).stdout);
  const user = process.getuid?.() === 0 ? { uid: await idOf("-u"), gid: await idOf("-g") } : undefined;
  const folder = mkdtempSync(join(tmpdir(), "summarizer-postgres-"));
  if (user) chownSync(folder, user.uid, user.gid);
  const tool = (name: string, ...options: string[]) =>
    run(join(binaries, name), ["-D", join(folder, "data"), ...options], { ...user, cwd: folder });

  const [password, port] = [crypto.randomUUID(), await freePort()];
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const start = () => tool("pg_ctl", "start", "--wait", "--log=log", "-o", settings);
  const halt = () => tool("pg_ctl", "stop", "--wait", "--mode=immediate");
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    writeFileSync(join(folder, "password"), password);
    const access = ["--username=postgres", "--pwfile=password", "--auth=scram-sha-256"];
    await tool("initdb", ...access, "--encoding=UTF8", "--locale=C", "--no-sync");
    await start();
  } catch (error) {
    remove();
    throw error;
  }

  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    async restart(whileDown) {
      await halt();
      try {
        await whileDown?.();
      } finally {
        await start();
      }
    },
    async stop() {
      if (existsSync(folder)) await halt().finally(remove);
    },
  };
}

function findBinaries(): string {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [
    ...versions.map((version) => join(DEBIAN, version, "bin")),
    ...(process.env.PATH ?? "").split(delimiter),
  ];
  const found = folders.find((folder) => ["initdb", "pg_ctl"].every((name) => existsSync(join(folder, name))));
  if (found) return found;
  throw new Error(`No PostgreSQL server in ${DEBIAN} or on PATH. Install one: apt-get install postgresql`);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
