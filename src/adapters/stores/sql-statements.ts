import type { Dialect } from "./sql-driver.js";
import { THREAD_TABLES } from "./sql-schema.js";

const THREAD = "(SELECT number FROM summarizer_threads WHERE id = $1)";
/** An index that is scanned newest first can stop early, but PostgreSQL only favours that for a limit it cannot see. */
const HIDDEN_LIMIT = "LIMIT (SELECT CAST($4 AS bigint))";

/** The statements for threads. The set is fixed, so that a driver can keep them all prepared. */
export function statements({ items, lookUp, skipLocked }: Dialect) {
  return {
    load: "SELECT * FROM summarizer_threads WHERE id = $1",
    list: "SELECT * FROM summarizer_threads WHERE id >= $1 AND id <= $2 ORDER BY id LIMIT $3",
    lengthen: `
      INSERT INTO summarizer_threads AS thread (id, generation, length, updated_at) VALUES ($1, $2, $3, $4)
      ON CONFLICT (id) DO UPDATE SET length = thread.length + excluded.length, updated_at = excluded.updated_at
      RETURNING number, length`,
    addKey: "INSERT INTO summarizer_keys VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING length",
    findKey: "SELECT length FROM summarizer_keys WHERE thread = $1 AND key = $2",
    addMessages: `
      INSERT INTO summarizer_messages SELECT $1, position, json FROM ${items("$2", { position: "bigint", json: "text" })}`,
    read: `
      SELECT found.position, found.json FROM ${items("$2", { low: "bigint", high: "bigint" })}
      ${lookUp("summarizer_messages", `thread = ${THREAD} AND position >= item.low AND position < item.high`)}`,
    commit: `
      UPDATE summarizer_threads SET state = $4, updated_at = $5, revision = revision + 1, indexed = indexed * $6
      WHERE id = $1 AND generation = $2 AND revision = $3 RETURNING number`,
    removeMessages: `
      DELETE FROM summarizer_messages WHERE thread = $1 AND position >= $2 AND position < $3
      AND position NOT IN (SELECT kept FROM ${items("$4", { kept: "bigint" })})`,
    removePostings: "DELETE FROM summarizer_postings WHERE thread = $1",
    advanceIndex: `
      UPDATE summarizer_threads SET indexed = indexed + $4
      WHERE id = $1 AND generation = $2 AND indexed = $3 RETURNING number`,
    addPostings: `
      INSERT INTO summarizer_postings SELECT $1, term, position, weight
      FROM ${items("$2", { term: "text", position: "bigint", weight: "text" })}`,
    postings: `
      SELECT item.slot, (
        SELECT string_agg('[' || position || ',' || weight || ']', ',') FROM (
          SELECT position, weight FROM summarizer_postings
          WHERE thread = ${THREAD} AND term = item.wanted AND position < $3 ORDER BY position DESC ${HIDDEN_LIMIT}
        ) AS newest
      ) AS postings FROM ${items("$2", { slot: "bigint", wanted: "text" })} ORDER BY item.slot`,
    deleteThread: "DELETE FROM summarizer_threads WHERE id = $1 RETURNING number",
    deleteContents: THREAD_TABLES.map((table) => `DELETE FROM ${table} WHERE thread = $1`),
    expireThreads: expiry("summarizer_threads", "number", 100, skipLocked),
  };
}

/** Deletes up to `limit` of the rows that were last written before `$1`, and returns their `key`. */
export function expiry(table: string, key: string, limit: number, skipLocked: string): string {
  return `
    DELETE FROM ${table} WHERE ${key} IN (SELECT ${key} FROM ${table} WHERE updated_at < $1 LIMIT ${limit} ${skipLocked})
    RETURNING ${key}`;
}
