import { SummarizerError } from "../../core/base/errors.js";
import { MIGRATIONS, TABLES_BY_FORMAT } from "../../core/migrations/database.js";
import type { Query, SqlDriver } from "./sql-driver.js";

/** The tables of the current format. */
export const TABLES: string[] = TABLES_BY_FORMAT[MIGRATIONS.length] ?? [];

const RESTORE = "Restore it from a backup, or use another database";

/** Brings the database to the current format, in one transaction. One that is already there is only read. */
export async function migrate(driver: SqlDriver): Promise<void> {
  const { dialect } = driver;
  await driver.connect(async (query) => {
    if ((await readVersion(driver, query)) === MIGRATIONS.length) return checkTables(driver, query, MIGRATIONS.length);
    await query(dialect.begin);
    if (dialect.migrationLock) await query(dialect.migrationLock);
    // Another process may have migrated while this one waited for the lock. Only now do the tables hold still.
    const version = await readVersion(driver, query);
    await checkTables(driver, query, version);
    for (const statement of MIGRATIONS.slice(version).flatMap((migration) => migration(dialect)))
      await query(statement);
    await query("UPDATE summarizer_format SET version = $1", [MIGRATIONS.length]);
    await query("COMMIT");
  });
  await driver.adopt?.();
}

async function readVersion(driver: SqlDriver, query: Query): Promise<number> {
  const tables = await readTables(driver, query);
  if (tables.length === 0) return 0;
  if (!tables.includes("summarizer_format")) {
    const problem = `holds a table that summarizer-node did not make (${tables[0]})`;
    throw refusal(driver, problem, "Give the store its own database");
  }
  const rows = await query("SELECT * FROM summarizer_format");
  const version = Number(rows[0]?.version);
  if (rows.length !== 1 || !Number.isInteger(version) || version < 1) {
    throw refusal(driver, "has no valid format version", RESTORE);
  }
  if (version > MIGRATIONS.length) {
    const problem = `has format ${version}, and this release reads up to ${MIGRATIONS.length}`;
    throw refusal(driver, problem, "Upgrade summarizer-node");
  }
  return version;
}

async function checkTables(driver: SqlDriver, query: Query, version: number): Promise<void> {
  const tables = await readTables(driver, query);
  const missing = TABLES_BY_FORMAT[version]?.find((table) => !tables.includes(table));
  if (missing) throw refusal(driver, `has lost its table ${missing}`, RESTORE);
}

async function readTables({ dialect }: SqlDriver, query: Query): Promise<string[]> {
  return (await query(dialect.tables)).map((row) => String(row.name));
}

function refusal({ name }: SqlDriver, problem: string, fix: string): SummarizerError {
  return new SummarizerError("invalid_state", `${name} ${problem}. Nothing was changed. ${fix}.`);
}
