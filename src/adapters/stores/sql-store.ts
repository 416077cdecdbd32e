import { type Posting, type Store, type StoredThread, threadDeleted } from "../../core/state/store.js";
import { byCodePoint, disjoint, nextMillisecond } from "./shared.js";
import { SqlDatabase } from "./sql-database.js";
import type { Query, Row, SqlDriver } from "./sql-driver.js";
import { DELETE_MARKS, sqlSlots } from "./sql-slots.js";
import { addTombstones, erasedSince } from "./sql-tombstones.js";
import { batches, bound, indexable } from "./sql-values.js";
import { threadKey } from "./tombstone-keys.js";

/** Sorts after the rest of any id, since none is longer than this. */
const LAST_SUFFIX = "\u{10FFFF}".repeat(512);
const THREAD = "(SELECT number FROM summarizer_threads WHERE id = $1)";
/** The rows that belong to a thread, by its `number`. Writers lock the thread's row before touching them. */
const CONTENTS = ["messages", "keys", "postings"].map((name) => `DELETE FROM summarizer_${name} WHERE thread = $1`);

/**
 * The store behind both SQLite and PostgreSQL. It loads no `node:` module and no driver. Values are always parameters,
 * so the statements are a fixed set, which a driver can keep prepared.
 */
export function sqlStore(driver: SqlDriver): Store {
  const database = new SqlDatabase(driver);
  const { dialect } = driver;
  const { items, lookUp, scopeLock } = dialect;
  const { select } = database;

  async function isDeleted(query: Query, id: string, startedAt: number | undefined): Promise<boolean> {
    return startedAt !== undefined && erasedSince(query, dialect, [threadKey(id)], startedAt);
  }

  return {
    async load(id, startedAt) {
      const [thread] = await select("SELECT * FROM summarizer_threads WHERE id = $1", [id]);
      if (await isDeleted(select, id, startedAt)) throw threadDeleted();
      return thread && toThread(thread);
    },

    async append(id, messages, key, startedAt) {
      async function write(query: Query): Promise<{ length: number; repeated: boolean } | undefined> {
        // A row's lock would not do: the thread may have no row yet.
        if (scopeLock && startedAt !== undefined) await query(scopeLock.shared, [threadKey(id)]);
        if (await isDeleted(query, id, startedAt)) return undefined;
        const lengthen = `
          INSERT INTO summarizer_threads AS thread (id, generation, length, updated_at) VALUES ($1, $2, $3, $4)
          ON CONFLICT (id) DO UPDATE SET length = thread.length + excluded.length, updated_at = excluded.updated_at
          RETURNING number, length`;
        const [thread] = await query(lengthen, [id, crypto.randomUUID(), messages.length, Date.now()]);
        const [number, length] = [Number(thread?.number), Number(thread?.length)];
        if (key !== undefined) {
          const keyed = [number, indexable(key)];
          const addKey = "INSERT INTO summarizer_keys VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING length";
          if ((await query(addKey, [...keyed, length])).length === 0) {
            const [first] = await query("SELECT length FROM summarizer_keys WHERE thread = $1 AND key = $2", keyed);
            return { length: Number(first?.length), repeated: true };
          }
        }
        const source = items("$2", { position: "bigint", json: "text" });
        for (const batch of batches(messages.map((json, offset) => [length - messages.length + offset, json])))
          await query(`INSERT INTO summarizer_messages SELECT $1, position, json FROM ${source}`, [number, batch]);
        return { length, repeated: false };
      }
      const appended = await database.write(write, { undo: (result) => !result || result.repeated });
      if (!appended) throw threadDeleted();
      return appended;
    },

    async read(id, ranges) {
      const read = `
        SELECT found.position, found.json FROM ${items("$2", { low: "bigint", high: "bigint" })}
        ${lookUp("summarizer_messages", `thread = ${THREAD} AND position >= item.low AND position < item.high`)}`;
      const rows = await select(read, [id, disjoint(ranges).map((range) => range.map(bound))]);
      const messages = rows.map((row) => ({ position: Number(row.position), json: String(row.json) }));
      return messages.sort((a, b) => a.position - b.position);
    },

    commit({ id, generation, revision }, state, removal) {
      async function write(query: Query): Promise<boolean> {
        const save = `
          UPDATE summarizer_threads SET state = $4, updated_at = $5, revision = revision + 1, indexed = indexed * $6
          WHERE id = $1 AND generation = $2 AND revision = $3 RETURNING number`;
        const keepIndex = removal ? 0 : 1;
        const [thread] = await query(save, [id, generation, revision, state, Date.now(), keepIndex]);
        if (!thread || !removal) return thread !== undefined;
        const remove = `
          DELETE FROM summarizer_messages WHERE thread = $1 AND position >= $2 AND position < $3
          AND position NOT IN (SELECT kept FROM ${items("$4", { kept: "bigint" })})`;
        const [number, keep] = [Number(thread.number), removal.keep.map((position) => [position])];
        await query(remove, [number, bound(removal.from), bound(removal.to), keep]);
        await query("DELETE FROM summarizer_postings WHERE thread = $1", [number]);
        return true;
      }
      return database.write(write, { wipe: (saved) => saved && removal !== undefined });
    },

    index: ({ id, generation, indexed }, terms) =>
      database.write(async (query) => {
        const advance = `
          UPDATE summarizer_threads SET indexed = indexed + $4
          WHERE id = $1 AND generation = $2 AND indexed = $3 RETURNING number`;
        const [thread] = await query(advance, [id, generation, indexed, terms.length]);
        if (!thread) return false;
        const rows = terms.flatMap((weights, offset) =>
          Array.from(weights, ([term, weight]) => [indexable(term), indexed + offset, String(weight)]),
        );
        const source = items("$2", { term: "text", position: "bigint", weight: "text" });
        const add = `INSERT INTO summarizer_postings SELECT $1, term, position, weight FROM ${source}`;
        for (const batch of batches(rows)) await query(add, [Number(thread.number), batch]);
        return true;
      }),

    async postings(id, terms, before, limit) {
      // An index that is scanned newest first can stop early, but PostgreSQL only favours that for a limit it cannot see.
      const newest = `
        SELECT position, weight FROM summarizer_postings WHERE thread = ${THREAD} AND term = item.wanted AND position < $3
        ORDER BY position DESC LIMIT (SELECT CAST($4 AS bigint))`;
      const find = `
        SELECT (SELECT string_agg('[' || position || ',' || weight || ']', ',') FROM (${newest}) AS newest) AS postings
        FROM ${items("$2", { slot: "bigint", wanted: "text" })} ORDER BY item.slot`;
      const wanted = terms.map((term, slot) => [slot, indexable(term)]);
      const rows = await select(find, [id, wanted, bound(before), bound(limit)]);
      return rows.map((row) => (JSON.parse(`[${row.postings ?? ""}]`) as Posting[]).sort(([a], [b]) => b - a));
    },

    async list({ prefix = "", after, limit = Infinity } = {}) {
      // Ids hold no NUL, so nothing sorts between `after` and `after` + U+0001.
      const first = after === undefined || byCodePoint(after, prefix) < 0 ? prefix : `${after}\u0001`;
      const list = "SELECT * FROM summarizer_threads WHERE id >= $1 AND id <= $2 ORDER BY id LIMIT $3";
      return (await select(list, [first, prefix + LAST_SUFFIX, bound(limit)])).map(toThread);
    },

    async delete(id) {
      async function write(query: Query): Promise<boolean> {
        if (scopeLock) await query(scopeLock.exclusive, [threadKey(id)]);
        const [thread] = await query("DELETE FROM summarizer_threads WHERE id = $1 RETURNING number", [id]);
        if (thread) for (const content of CONTENTS) await query(content, [Number(thread.number)]);
        await addTombstones(query, dialect, [threadKey(id)]);
        return thread !== undefined;
      }
      const existed = await database.write(write, { wipe: (removed) => removed });
      await nextMillisecond();
      return existed;
    },

    slots: sqlSlots(database, dialect),

    async expire(before) {
      const numbered = { key: "number", batch: 100 };
      const threads = await database.expire({ table: "summarizer_threads", ...numbered, contents: CONTENTS }, before);
      await database.expire({ table: "summarizer_tombstones", key: "scope_hash", batch: 1000 }, before);
      const slots = await database.expire({ table: "summarizer_slots", ...numbered, contents: [DELETE_MARKS] }, before);
      return { threads, checkpoints: slots };
    },

    close: () => database.close(),
  };
}

function toThread(row: Row): StoredThread {
  return {
    id: String(row.id),
    generation: String(row.generation),
    revision: Number(row.revision),
    length: Number(row.length),
    indexed: Number(row.indexed),
    state: row.state === null ? null : String(row.state),
    updatedAt: Number(row.updated_at),
  };
}
