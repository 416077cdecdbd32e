import { SummarizerError } from "../base/errors.js";
import type { Dialect, Query, SqlDriver } from "./sql-driver.js";

/** The tables whose rows belong to a thread, by its `number`. Writers lock the thread's row before touching them. */
export const THREAD_TABLES = ["summarizer_messages", "summarizer_keys", "summarizer_postings"];
/** The tables that each format adds. */
const ADDED_TABLES = [
  ["summarizer_format", "summarizer_threads", "summarizer_checkpoints", ...THREAD_TABLES],
  ["summarizer_tombstones", "summarizer_chats", "summarizer_marks"],
];
export const TABLES = ADDED_TABLES.flat();

/** Entry n takes a database from format n to format n + 1. Add to the end; never edit one that has been released. */
const MIGRATIONS: ((dialect: Dialect) => string[])[] = [
  ({ serial, sortedText, clustered }) => [
    "CREATE TABLE summarizer_format (version integer NOT NULL)",
    "INSERT INTO summarizer_format VALUES (0)",
    `CREATE TABLE summarizer_threads (
      number ${serial}, id ${sortedText} NOT NULL UNIQUE, generation text NOT NULL,
      revision bigint NOT NULL DEFAULT 0, length bigint NOT NULL, indexed bigint NOT NULL DEFAULT 0,
      updated_at bigint NOT NULL, state text)`,
    "CREATE INDEX summarizer_threads_age ON summarizer_threads (updated_at)",
    `CREATE TABLE summarizer_messages (
      thread bigint NOT NULL, position bigint NOT NULL, json text NOT NULL, PRIMARY KEY (thread, position))`,
    `CREATE TABLE summarizer_keys (
      thread bigint NOT NULL, key ${sortedText} NOT NULL, length bigint NOT NULL,
      PRIMARY KEY (thread, key)) ${clustered}`,
    // A weight is text because SQLite prints only 15 digits of a real.
    `CREATE TABLE summarizer_postings (
      thread bigint NOT NULL, term ${sortedText} NOT NULL, position bigint NOT NULL, weight text NOT NULL,
      PRIMARY KEY (thread, term, position)) ${clustered}`,
    `CREATE TABLE summarizer_checkpoints (
      key ${sortedText} NOT NULL PRIMARY KEY, updated_at bigint NOT NULL, json text NOT NULL)`,
    "CREATE INDEX summarizer_checkpoints_age ON summarizer_checkpoints (updated_at)",
  ],
  ({ serial, sortedText, clustered }) => [
    `ALTER TABLE summarizer_checkpoints ADD COLUMN scope_hash ${sortedText}`,
    "CREATE INDEX summarizer_checkpoints_scope ON summarizer_checkpoints (scope_hash) WHERE scope_hash IS NOT NULL",
    `CREATE TABLE summarizer_tombstones (
      scope_hash ${sortedText} NOT NULL PRIMARY KEY, updated_at bigint NOT NULL) ${clustered}`,
    // A user is JSON, because PostgreSQL's text holds no NUL.
    `CREATE TABLE summarizer_chats (
      number ${serial}, id ${sortedText} NOT NULL UNIQUE, scope ${sortedText} NOT NULL, user_hash ${sortedText},
      revision bigint NOT NULL DEFAULT 0, updated_at bigint NOT NULL, activity text NOT NULL,
      user_json text, state text)`,
    "CREATE INDEX summarizer_chats_age ON summarizer_chats (updated_at)",
    "CREATE INDEX summarizer_chats_scope ON summarizer_chats (scope, updated_at DESC, id)",
    `CREATE INDEX summarizer_chats_user ON summarizer_chats (user_hash, updated_at DESC, id)
      WHERE user_hash IS NOT NULL`,
    // `taken` rises with each row. Writers lock the chat's row before touching its marks.
    `CREATE TABLE summarizer_marks (taken ${serial}, mark ${sortedText} NOT NULL, chat bigint NOT NULL)`,
    "CREATE INDEX summarizer_marks_mark ON summarizer_marks (mark, taken)",
    "CREATE INDEX summarizer_marks_chat ON summarizer_marks (chat)",
  ],
];

/** Brings the database to the current format, in one transaction. One that is already there is only read. */
export async function migrate(driver: SqlDriver): Promise<void> {
  const { dialect } = driver;
  await driver.connect(async (query) => {
    if ((await readVersion(driver, query)) === MIGRATIONS.length) return;
    await query(dialect.begin);
    if (dialect.migrationLock) await query(dialect.migrationLock);
    // Another process may have migrated while this one waited for the lock.
    const pending = MIGRATIONS.slice(await readVersion(driver, query));
    for (const statement of pending.flatMap((migration) => migration(dialect))) await query(statement);
    await query("UPDATE summarizer_format SET version = $1", [MIGRATIONS.length]);
    await query("COMMIT");
  });
  await driver.adopt?.();
}

async function readVersion({ name, dialect }: SqlDriver, query: Query): Promise<number> {
  const refuse = (problem: string, fix: string) =>
    new SummarizerError("invalid_state", `${name} ${problem}. Nothing was changed. ${fix}.`);
  const restore = "Restore it from a backup, or use another database";

  const tables = (await query(dialect.tables)).map((row) => row.name);
  if (tables.length === 0) return 0;
  if (!tables.includes("summarizer_format")) {
    throw refuse(`holds a table that summarizer-node did not make (${tables[0]})`, "Give the store its own database");
  }
  const rows = await query("SELECT * FROM summarizer_format");
  const version = Number(rows[0]?.version);
  if (rows.length !== 1 || !Number.isInteger(version) || version < 1)
    throw refuse("has no valid format version", restore);
  if (version > MIGRATIONS.length) {
    throw refuse(`has format ${version}, and this release reads up to ${MIGRATIONS.length}`, "Upgrade summarizer-node");
  }
  const missing = ADDED_TABLES.slice(0, version)
    .flat()
    .find((table) => !tables.includes(table));
  if (missing) throw refuse(`has lost its table ${missing}`, restore);
  return version;
}
