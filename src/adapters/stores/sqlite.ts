import { resolve } from "node:path";
import Database from "libsql";
import { SummarizerError } from "../../core/base/errors.js";
import type { Store } from "../../core/state/store.js";
import { type SqliteClass, sqliteDriver } from "./sql-sqlite.js";
import { sqlStore } from "./sql-store.js";

/** Keeps conversations in a SQLite file, which is created on first use. Processes on one machine may share it. */
export function sqliteStore(path: string): Store {
  if (typeof path !== "string" || path === "" || /^\w{2,}:\/\//.test(path)) {
    const message = 'sqliteStore needs the path of a file, not a URL. Pass one such as "data/threads.db".';
    throw new SummarizerError("invalid_setting", message, { setting: "store" });
  }
  return sqlStore(sqliteDriver(path === ":memory:" ? path : resolve(path), Database as SqliteClass));
}
