import { type Posting, type Store, threadDeleted } from "../../core/state/store.js";
import { byCodePoint, nextMillisecond } from "./shared.js";
import { SqlDatabase } from "./sql-database.js";
import type { Query, SqlDriver } from "./sql-driver.js";
import { remove, removeOld } from "./sql-removal.js";
import { sqlSlots } from "./sql-slots.js";
import { statements } from "./sql-statements.js";
import { sqlTombstones } from "./sql-tombstones.js";
import { batches, bound, disjoint, indexable, numbered, toRecord } from "./sql-values.js";
import { threadKey } from "./tombstone-keys.js";

/** Sorts after the rest of any id, since none is longer than this. */
const LAST_SUFFIX = "\u{10FFFF}".repeat(512);

/** The store behind both SQLite and PostgreSQL. It loads no `node:` module and no driver. */
export function sqlStore(driver: SqlDriver): Store {
  const database = new SqlDatabase(driver);
  const sql = statements(driver.dialect);
  const slots = sqlSlots(database, driver.dialect);
  const tombstones = sqlTombstones(driver.dialect);
  const { scopeLock } = driver.dialect;
  const select: Query = (statement, parameters = []) => database.select(statement, parameters);

  return {
    async load(id, startedAt) {
      const [thread] = await select(sql.load, [id]);
      if (startedAt !== undefined && (await tombstones.hasSince(select, [threadKey(id)], startedAt)))
        throw threadDeleted();
      return thread && toRecord(thread);
    },

    async append(id, messages, key, startedAt) {
      const appended = await database.write(
        async (query) => {
          if (startedAt !== undefined) {
            // A row's lock would not do: the thread may have no row yet.
            if (scopeLock) await query(scopeLock.shared, [threadKey(id)]);
            if (await tombstones.hasSince(query, [threadKey(id)], startedAt)) return undefined;
          }
          const [thread] = await query(sql.lengthen, [id, crypto.randomUUID(), messages.length, Date.now()]);
          const [number, length] = [Number(thread?.number), Number(thread?.length)];
          if (key !== undefined && (await query(sql.addKey, [number, indexable(key), length])).length === 0) {
            const [first] = await query(sql.findKey, [number, indexable(key)]);
            return { length: Number(first?.length), repeated: true };
          }
          const rows = messages.map((json, offset) => [length - messages.length + offset, json]);
          for (const batch of batches(rows)) await query(sql.addMessages, [number, batch]);
          return { length, repeated: false };
        },
        { undo: (result) => !result || result.repeated },
      );
      if (!appended) throw threadDeleted();
      return appended;
    },

    async read(id, ranges) {
      const rows = await database.select(sql.read, [id, disjoint(ranges)]);
      const messages = rows.map((row) => ({ position: Number(row.position), json: String(row.json) }));
      return messages.sort((a, b) => a.position - b.position);
    },

    commit: ({ id, generation, revision }, state, removal) =>
      database.write(
        async (query) => {
          const keepIndex = removal ? 0 : 1;
          const [thread] = await query(sql.commit, [id, generation, revision, state, Date.now(), keepIndex]);
          if (thread && removal) {
            const [number, keep] = [Number(thread.number), removal.keep.map((position) => [position])];
            await query(sql.removeMessages, [number, bound(removal.from), bound(removal.to), keep]);
            await query(sql.removePostings, [number]);
          }
          return thread !== undefined;
        },
        { wipe: (saved) => saved && removal !== undefined },
      ),

    index: ({ id, generation, indexed }, terms) =>
      database.write(async (query) => {
        const [thread] = await query(sql.advanceIndex, [id, generation, indexed, terms.length]);
        if (!thread) return false;
        const rows = terms.flatMap((weights, offset) =>
          Array.from(weights, ([term, weight]) => [indexable(term), indexed + offset, String(weight)]),
        );
        for (const batch of batches(rows)) await query(sql.addPostings, [Number(thread.number), batch]);
        return true;
      }),

    async postings(id, terms, before, limit) {
      const rows = await database.select(sql.postings, [id, numbered(terms), bound(before), bound(limit)]);
      return rows.map((row) => (JSON.parse(`[${row.postings ?? ""}]`) as Posting[]).sort(([a], [b]) => b - a));
    },

    async list({ prefix = "", after, limit = Infinity } = {}) {
      // Ids hold no NUL, so nothing sorts between `after` and `after` + U+0001.
      const first = after === undefined || byCodePoint(after, prefix) < 0 ? prefix : `${after}\u0001`;
      return (await database.select(sql.list, [first, prefix + LAST_SUFFIX, bound(limit)])).map(toRecord);
    },

    async delete(id) {
      const existed = await database.write(
        async (query) => {
          if (scopeLock) await query(scopeLock.exclusive, [threadKey(id)]);
          const removed = await remove(query, sql.deleteThread, [id], sql.deleteContents);
          await tombstones.add(query, [threadKey(id)]);
          return removed > 0;
        },
        { wipe: (removed) => removed },
      );
      await nextMillisecond();
      return existed;
    },

    slots,

    async expire(before) {
      const threads = await removeOld(database, sql.expireThreads, before, sql.deleteContents);
      return { threads, checkpoints: await slots.expire(before) };
    },

    close: () => database.close(),
  };
}
