import pg, { type Pool, type PoolConfig } from "pg";
import { SummarizerError } from "../../core/base/errors.js";
import type { Store } from "../../core/state/store.js";
import { postgresDriver } from "./sql-postgres.js";
import { sqlStore } from "./sql-store.js";

const DEFAULTS: PoolConfig = {
  connectionTimeoutMillis: 10_000,
  query_timeout: 60_000,
  keepAlive: true,
  allowExitOnIdle: true,
  fallback_application_name: "summarizer-node",
};

/**
 * Keeps conversations in PostgreSQL, in tables that are created on first use. Any number of servers may share them.
 * Takes a URL, the settings of a `pg` pool, or a pool of your own, which `close` leaves open.
 */
export function postgresStore(connection: string | PoolConfig | Pool): Store {
  const settings = typeof connection === "string" ? { connectionString: connection } : connection;
  if (typeof settings !== "object" || settings === null) throw refusal();
  if ("totalCount" in settings) return sqlStore(postgresDriver(settings, { owned: false }));
  // `pg` reads other text as the name of a database, which the server's error then repeats, password and all.
  if (!/^(postgres(ql)?:\/\/|socket:|\/)/i.test(settings.connectionString ?? "/")) throw refusal();
  return sqlStore(postgresDriver(new pg.Pool({ ...DEFAULTS, ...settings }), { owned: true }));
}

function refusal(): SummarizerError {
  const message =
    "postgresStore needs a URL such as postgres://user:password@host/database, pool settings or a pg Pool.";
  return new SummarizerError("invalid_setting", message, { setting: "store" });
}
