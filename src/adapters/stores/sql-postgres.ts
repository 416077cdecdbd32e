import type { Pool } from "pg";
import { TABLES_BY_FORMAT } from "../../core/migrations/database.js";
import { codeOf, type Dialect, type Query, type SqlDriver } from "./sql-driver.js";

const OUR_TABLES = [...new Set(TABLES_BY_FORMAT.flat())];

const dialect: Dialect = {
  // The time-out frees a thread's row if a server freezes or drops off the network while it holds the lock.
  begin: "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '30s'",
  migrationLock: "SELECT pg_advisory_xact_lock(hashtext('summarizer_format'))",
  scopeLock: {
    shared: "SELECT pg_advisory_xact_lock_shared(hashtext('summarizer_scope'), hashtext($1))",
    exclusive: "SELECT pg_advisory_xact_lock(hashtext('summarizer_scope'), hashtext($1))",
  },
  padding: "",
  tables: `SELECT tablename AS name FROM pg_tables
    WHERE schemaname = current_schema() AND tablename IN ('${OUR_TABLES.join("', '")}')`,
  serial: "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
  sortedText: 'text COLLATE "C"',
  clustered: "",
  skipLocked: "FOR UPDATE SKIP LOCKED",
  items(parameter, columns) {
    const fields = Object.entries(columns).map(([name, type], index) => `(value ->> ${index})::${type} AS ${name}`);
    return `(SELECT ${fields.join(", ")} FROM unnest(${parameter}::jsonb[]) AS value) AS item`;
  },
  // OFFSET 0 stops the planner from flattening the subquery into a join that scans the table.
  lookUp: (table, condition) => `CROSS JOIN LATERAL (SELECT * FROM ${table} WHERE ${condition} OFFSET 0) AS found`,
};

/** Runs on any `pg` pool without importing `pg`. Closing ends the pool only if it is `owned`. */
export function postgresDriver(pool: Pool, { owned }: { owned: boolean }): SqlDriver {
  // An unheard "error" event ends the process. The pool drops a broken connection, and a query on one rejects.
  const ignore = () => {};
  pool.on("error", ignore);

  return {
    name: "The PostgreSQL store",
    dialect,
    isCorrupt: (error) => /^XX00[12]$/.test(codeOf(error)),
    async connect(work) {
      const client = await pool.connect();
      client.on("error", ignore);
      const query: Query = async (sql, parameters = []) => {
        const values = parameters.map((value) =>
          Array.isArray(value) ? value.map((row) => JSON.stringify(row)) : value,
        );
        return (await client.query(sql, values)).rows ?? [];
      };
      try {
        const result = await work(query);
        client.off("error", ignore).release();
        return result;
      } catch (error) {
        // Ending the connection rolls back, and does not wait for a server that has stopped answering.
        client.release(true);
        throw error;
      }
    },
    async close() {
      if (owned) await pool.end();
      else pool.off("error", ignore);
    },
  };
}
