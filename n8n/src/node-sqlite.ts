import type { SqliteDatabase } from "../../src/adapters/stores/sql-sqlite.js";
import { SummarizerError } from "../../src/core/base/errors.js";

interface DatabaseSync extends Pick<SqliteDatabase, "exec" | "close"> {
  isTransaction: boolean;
  prepare(sql: string): { all(...parameters: (string | number | null)[]): unknown[] };
}

/** The result codes that the driver acts on: https://sqlite.org/rescode.html */
const CODES: Record<number, string> = { 5: "SQLITE_BUSY", 11: "SQLITE_CORRUPT", 26: "SQLITE_NOTADB" };

/** Node's own SQLite in the shape of libsql, whose native module cannot be bundled. */
export class NodeSqlite implements SqliteDatabase {
  readonly #database: DatabaseSync;

  constructor(path: string) {
    if (Number.parseInt(process.versions.node, 10) < 24) {
      const message = `Built-in storage needs Node 24, and n8n runs on ${process.version}. Upgrade, or set Storage to Postgres.`;
      throw new SummarizerError("store_failed", message);
    }
    const sqlite = process.getBuiltinModule("node:sqlite") as { DatabaseSync: new (path: string) => DatabaseSync };
    this.#database = new sqlite.DatabaseSync(path);
  }

  get inTransaction(): boolean {
    return this.#database.isTransaction;
  }

  prepare(sql: string): ReturnType<SqliteDatabase["prepare"]> {
    const statement = withCode(() => this.#database.prepare(sql));
    return { all: (parameters) => withCode(() => statement.all(...parameters)) };
  }

  exec(sql: string): void {
    withCode(() => this.#database.exec(sql));
  }

  close(): void {
    this.#database.close();
  }
}

function withCode<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    // An extended code has the primary one in its low byte.
    const code = CODES[Number(Object(error).errcode) & 0xff];
    throw code ? Object.assign(Object(error), { code }) : error;
  }
}
