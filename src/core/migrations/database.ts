/** The pieces of a migration that the databases spell differently. */
export interface SchemaDialect {
  /** White space to put before JSON that must leave no copy behind when it is deleted. */
  padding: string;
  /** The type of a primary key that numbers its rows. */
  serial: string;
  /** The type of text that sorts by its bytes. */
  sortedText: string;
  /** Ends the definition of a table of small rows that are only found by their primary key. */
  clustered: string;
}

const IN_EVERY_FORMAT = [
  "summarizer_format",
  "summarizer_threads",
  "summarizer_messages",
  "summarizer_keys",
  "summarizer_postings",
];

/** Entry n is the tables of a database in format n. */
export const TABLES_BY_FORMAT: string[][] = [
  [],
  [...IN_EVERY_FORMAT, "summarizer_checkpoints"],
  [...IN_EVERY_FORMAT, "summarizer_checkpoints", "summarizer_tombstones", "summarizer_chats", "summarizer_marks"],
  [...IN_EVERY_FORMAT, "summarizer_tombstones", "summarizer_slots", "summarizer_marks"],
];

/** Entry n takes a database from format n to format n + 1. Add to the end; never edit one that has been released. */
export const MIGRATIONS: ((dialect: SchemaDialect) => string[])[] = [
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
  ({ padding }) => [
    // Its indexes keep their names, since SQLite could only rename them by building them again.
    "ALTER TABLE summarizer_chats RENAME TO summarizer_slots",
    `INSERT INTO summarizer_slots (id, scope, updated_at, activity, state)
      SELECT 'chat_' || key, coalesce(scope_hash, 'unowned'), updated_at, '${padding}{}', ltrim(json)
      FROM summarizer_checkpoints`,
    // A key is 32 characters for the settings, and then the hash of the messages that the checkpoint covers.
    `INSERT INTO summarizer_marks (mark, chat)
      SELECT substr(key, 33), number
      FROM summarizer_checkpoints AS old JOIN summarizer_slots ON id = 'chat_' || key ORDER BY old.updated_at, key`,
    "DROP TABLE summarizer_checkpoints",
    "CREATE INDEX summarizer_tombstones_age ON summarizer_tombstones (updated_at)",
  ],
];
