import type { CheckpointOwner } from "../state/store.js";
import { nextMillisecond } from "./shared.js";
import type { SqlDatabase } from "./sql-database.js";
import type { Dialect } from "./sql-driver.js";
import { removeOld } from "./sql-removal.js";
import { expiry } from "./sql-statements.js";
import { bound, hashOf, indexable, numbered, unpadded } from "./sql-values.js";

function statements({ items, lookUp, skipLocked }: Dialect) {
  return {
    find: `
      SELECT item.slot, found.json FROM ${items("$1", { slot: "bigint", wanted: "text" })}
      ${lookUp("summarizer_checkpoints", "key = item.wanted")}`,
    save: `
      INSERT INTO summarizer_checkpoints (key, json, updated_at, scope_hash) VALUES ($1, $2, $3, $4)
      ON CONFLICT (key) DO UPDATE
      SET json = excluded.json, updated_at = excluded.updated_at, scope_hash = excluded.scope_hash`,
    delete: "DELETE FROM summarizer_checkpoints WHERE key = $1",
    erase: "DELETE FROM summarizer_checkpoints WHERE scope_hash = $1 RETURNING key",
    findTombstone: "SELECT updated_at FROM summarizer_tombstones WHERE scope_hash = $1 AND updated_at >= $2",
    addTombstone: `
      INSERT INTO summarizer_tombstones AS tombstone VALUES ($1, $2) ON CONFLICT (scope_hash) DO UPDATE
      SET updated_at = excluded.updated_at WHERE tombstone.updated_at < excluded.updated_at`,
    expire: expiry("summarizer_checkpoints", "key", 1000, skipLocked),
    expireTombstones: expiry("summarizer_tombstones", "scope_hash", 1000, skipLocked),
  };
}

/** A tombstone says when a scope was erased, so that a checkpoint begun before then is not saved after. */
export function sqlCheckpoints(database: SqlDatabase, dialect: Dialect) {
  const sql = statements(dialect);
  const { padding, scopeLock } = dialect;

  return {
    async find(keys: string[]): Promise<Map<string, string>> {
      const rows = await database.select(sql.find, [numbered(keys)]);
      return new Map(rows.map((row) => [String(keys[Number(row.slot)]), unpadded(row.json, padding)]));
    },

    save: (key: string, json: string, owner?: CheckpointOwner): Promise<void> =>
      database.write(async (query) => {
        const scope = owner ? hashOf(owner.scope) : null;
        if (owner) {
          if (scopeLock) await query(scopeLock.shared, [scope]);
          if ((await query(sql.findTombstone, [scope, bound(owner.startedAt)])).length > 0) return;
        }
        await query(sql.save, [indexable(key), padding + json, Date.now(), scope]);
      }),

    /** One at a time, so that it holds no row while it waits for another. */
    async delete(keys: string[]): Promise<void> {
      for (const key of keys) await database.write((query) => query(sql.delete, [indexable(key)]));
    },

    async erase(scope: string): Promise<number> {
      const hash = hashOf(scope);
      const erased = await database.write(
        async (query) => {
          if (scopeLock) await query(scopeLock.exclusive, [hash]);
          await query(sql.addTombstone, [hash, Date.now()]);
          return query(sql.erase, [hash]);
        },
        // With no checkpoint left, SQLite's log may still hold those that were pruned.
        { wipe: () => true },
      );
      await nextMillisecond();
      return erased.length;
    },

    async expire(before: number): Promise<number> {
      await removeOld(database, sql.expireTombstones, before);
      return removeOld(database, sql.expire, before);
    },
  };
}
