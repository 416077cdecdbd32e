import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "libsql";
import { onTestFinished } from "vitest";
import { sqliteStore } from "../../src/adapters/stores/sqlite.js";

const read = (version, name) =>
  readFileSync(join(import.meta.dirname, "../fixtures", `version-${version}`, name), "utf8");

export const jsonFixture = (version, name) => JSON.parse(read(version, `${name}.json`));

/** A copy of one of the version's databases, which lasts as long as the test. */
export const storeFixture = (version, name = "threads") => storeFrom(read(version, `${name}.sql`));

export function storeFrom(sql) {
  const folder = mkdtempSync(join(tmpdir(), "fixture-"));
  const database = new Database(join(folder, "threads.db"));
  database.exec(sql);
  database.close();
  const store = sqliteStore(join(folder, "threads.db"));
  onTestFinished(() => store.close().then(() => rmSync(folder, { recursive: true })));
  return store;
}
