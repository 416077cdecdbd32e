import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { Queues } from "../../core/base/async.js";
import { codeOf, type Dialect, type Purpose, type Query, type Row, type SqlDriver } from "./sql-driver.js";

/** How long to wait for another process's lock, in milliseconds. */
const BUSY_TIMEOUT = 30_000;
const WIPE_TIMEOUT = 1_000;
/** The largest file that closing will rebuild, since a rebuild holds all of it in memory and stops other writers. */
const REBUILD_BYTES = 64_000_000;

const dialect: Dialect = {
  begin: "BEGIN IMMEDIATE",
  // SQLite leaves stale copies when it moves rows between pages. What lies past a row's first 4,061 bytes is in overflow
  // pages, which are never moved and are zeroed when freed: https://sqlite.org/fileformat2.html#b_tree_pages
  padding: " ".repeat(4061),
  tables: "SELECT name FROM sqlite_schema WHERE type = 'table'",
  serial: "integer PRIMARY KEY",
  sortedText: "text",
  clustered: "WITHOUT ROWID",
  skipLocked: "",
  items(parameter, columns) {
    const fields = Object.keys(columns).map((name, index) => `value ->> ${index} AS ${name}`);
    return `(SELECT ${fields.join(", ")} FROM json_each(${parameter})) AS item`;
  },
  lookUp: (table, condition) => `CROSS JOIN ${table} AS found ON ${condition}`,
};

/** The part of libsql's API that the driver uses. Errors carry SQLite's name for them as their `code`. */
export interface SqliteDatabase {
  readonly inTransaction: boolean;
  prepare(sql: string): { all(parameters: (string | number | null)[]): unknown[] };
  exec(sql: string): unknown;
  close(): unknown;
}

export type SqliteClass = new (path: string) => SqliteDatabase;

/** `path` is absolute, or ":memory:". */
export function sqliteDriver(path: string, Database: SqliteClass): SqlDriver {
  const prepared = new Map<string, ReturnType<SqliteDatabase["prepare"]>>();
  let database: SqliteDatabase | undefined;
  const queues = new Queues();

  const query: Query = async (sql, parameters = []) => {
    database ??= open(path, Database);
    // libsql leaves a prepared statement running when it meets a lock, which holds a transaction open until its next use.
    if (sql === dialect.begin || sql === "COMMIT") {
      database.exec(sql);
      return [];
    }
    // SQLite numbers `$2` by where it first appears, and `?2` by its name.
    const statement = prepared.get(sql) ?? database.prepare(sql.replaceAll("$", "?"));
    prepared.set(sql, statement);
    return statement.all(parameters.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value))) as Row[];
  };

  /** Gives `work` the one connection, for one try. */
  function attempt<Result>(work: (query: Query) => Promise<Result>): Promise<Result> {
    return queues.run("connection", async () => {
      // libsql frees a result's native memory only when the event loop turns: without this, 1 KB stays per statement.
      await setImmediate();
      try {
        return await work(query);
      } catch (error) {
        if (database?.inTransaction) database.exec("ROLLBACK");
        throw error;
      }
    });
  }

  /** Waits for locks here, because SQLite's own time-out blocks the event loop and does not cover a switch to WAL. */
  function connect<Result>(work: (query: Query) => Promise<Result>, purpose?: Purpose): Promise<Result> {
    const deadline = (purpose?.calledAt ?? performance.now()) + BUSY_TIMEOUT;
    async function keepTrying(): Promise<Result> {
      for (; ; await pause()) {
        try {
          return await attempt(work);
        } catch (error) {
          if (!isBusy(error) || performance.now() > deadline) throw error;
        }
      }
    }
    // Writes keep their order. Reads use the connection between their tries.
    return purpose?.readOnly ? keepTrying() : queues.run("writes", keepTrying);
  }

  /** Empties the log, which holds old copies of pages. If a reader stays in the way, the next call does it. */
  async function emptyLog(): Promise<void> {
    for (const deadline = performance.now() + WIPE_TIMEOUT; performance.now() < deadline; await pause()) {
      const checkpoint = attempt(() => query("PRAGMA wal_checkpoint(TRUNCATE)"));
      const busy = await checkpoint.then((rows) => rows[0]?.busy, isBusy);
      if (!busy) return;
    }
  }

  /** `secure_delete` misses the stale copies that SQLite leaves when it moves rows between pages. */
  async function rebuild(): Promise<void> {
    const [file] = await query("SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size");
    if (Number(file?.bytes) <= REBUILD_BYTES) database?.exec("VACUUM");
  }

  let [adopted, deleted] = [false, false];
  return {
    name: `The SQLite store at ${path}`,
    dialect,
    connect,
    wipe() {
      deleted = true;
      return emptyLog();
    },
    isCorrupt: (error) => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error)),
    async adopt() {
      await connect(async () => database?.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"));
      adopted = true;
    },
    async close() {
      // A rebuild that fails, as on a full disk, changes nothing, and must not keep the file open.
      if (deleted) await connect(rebuild).catch(() => {});
      // libsql keeps the file open until its statements are collected, so SQLite's own last checkpoint may never run.
      if (adopted) await emptyLog();
      prepared.clear();
      database?.close();
    },
  };
}

function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith("SQLITE_BUSY");
}

function pause(): Promise<void> {
  return setTimeout(1 + Math.random() * 4);
}

function open(path: string, Database: SqliteClass): SqliteDatabase {
  if (path !== ":memory:") {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      // Only ever a new file: closing any descriptor of an open database would drop this process's locks on it.
      closeSync(openSync(path, "wx", 0o600));
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
  const database = new Database(path);
  database.exec("PRAGMA busy_timeout = 0; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON");
  return database;
}
