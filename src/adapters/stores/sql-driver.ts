import type { Fields } from "../../core/base/fields.js";
import type { SchemaDialect } from "../../core/migrations/database.js";

export type Row = Fields;

/** An array is a list of rows, for `Dialect.items` to read. */
export type Parameter = string | number | null | (string | number)[][];

/** Runs one statement, whose parameters are written `$1`, `$2` and so on. */
export type Query = (sql: string, parameters?: Parameter[]) => Promise<Row[]>;

/** The pieces of SQL that the databases spell differently. */
export interface Dialect extends SchemaDialect {
  /** Starts a transaction that will write. */
  begin: string;
  /** Makes other migrations wait for this transaction, where `begin` does not. */
  migrationLock?: string;
  /** Holds the scope or thread `$1` until this transaction ends, where `begin` does not. Writes share it; an erasure does not. */
  scopeLock?: Record<"shared" | "exclusive", string>;
  /** Selects the `name` of each table that the store must answer for. */
  tables: string;
  /** Ends a selection of rows to delete, so that two deleters never wait for each other. */
  skipLocked: string;
  /** The rows in an array parameter, as a table named `item` with these columns. */
  items(parameter: string, columns: Record<string, "bigint" | "text">): string;
  /** Joins `table`, as `found`, by one index search for each row before it, whatever the statistics suggest. */
  lookUp(table: string, condition: string): string;
}

/** What a connection is wanted for. */
export interface Purpose {
  /** The `performance.now()` of the store's call, from which a wait for a lock counts. */
  calledAt: number;
  /** Work that only reads need not wait behind writes. */
  readOnly?: boolean;
}

/** What `sqlStore` needs from a database. */
export interface SqlDriver {
  /** Names the database in errors, so it holds no password. */
  name: string;
  dialect: Dialect;
  /** Lends `work` a connection of its own. If it throws, its transaction is rolled back, and it may be run again. */
  connect<Result>(work: (query: Query) => Promise<Result>, purpose?: Purpose): Promise<Result>;
  /** Whether this error means that the data is damaged or is not a database. */
  isCorrupt(error: unknown): boolean;
  /** Called once the database is known to be ours. */
  adopt?(): Promise<void>;
  /** Called after a deletion, to wipe what is left of it. Must not throw. */
  wipe?(): Promise<void>;
  close(): Promise<void>;
}

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
