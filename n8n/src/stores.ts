import { homedir } from "node:os";
import { resolve } from "node:path";
import type { PoolConfig } from "pg";
import { postgresStore } from "../../src/adapters/stores/postgres.js";
import { sqliteDriver } from "../../src/adapters/stores/sql-sqlite.js";
import { sqlStore } from "../../src/adapters/stores/sql-store.js";
import { SummarizerError } from "../../src/core/base/errors.js";
import type { Store } from "../../src/core/state/store.js";
import { NodeSqlite } from "./node-sqlite.js";

/** n8n's Postgres credential. */
export interface PostgresCredential extends Pick<PoolConfig, "host" | "port" | "database" | "user" | "password"> {
  maxConnections?: number;
  allowUnauthorizedCerts?: boolean;
  ssl?: string;
  sshTunnel?: boolean;
}

/** One store for each database, for as long as n8n runs. A pool that is not in use holds no connection. */
const stores = new Map<string, Store>();

function shared(key: string, create: () => Store): Store {
  const store = stores.get(key) ?? create();
  stores.set(key, store);
  return store;
}

export function builtInStore(): Store {
  const path = resolve(process.env.N8N_USER_FOLDER ?? homedir(), ".n8n/summarizer/conversations.db");
  return shared(path, () => sqlStore(sqliteDriver(path, NodeSqlite)));
}

export function credentialStore(credential: PostgresCredential): Store {
  const settings = poolSettings(credential);
  return shared(JSON.stringify(settings), () => postgresStore(settings));
}

export function poolSettings(credential: PostgresCredential): PoolConfig {
  const { host, port, database, user, password, maxConnections, allowUnauthorizedCerts, ssl = "disable" } = credential;
  if (credential.sshTunnel) {
    throw new SummarizerError(
      "invalid_setting",
      "The Summarizer node cannot open an SSH tunnel. Use a Postgres credential with SSH Tunnel off, " +
        "pointed at the database or at a tunnel that runs outside n8n.",
    );
  }
  // As in n8n's Postgres nodes: "Ignore SSL Issues" turns TLS on unverified, and "Allow" is as strict as "Require".
  const tls = allowUnauthorizedCerts ? { rejectUnauthorized: false } : ssl !== "disable";
  return { host, port, database, user, password, ssl: tls, max: maxConnections || 10 };
}
