import type { Dialect, Query } from "./sql-driver.js";
import { expiry } from "./sql-statements.js";
import { batches, bound, distinct } from "./sql-values.js";

/** When each key of `tombstone-keys.ts` was last erased. The keys are in the column `scope_hash`. */
export interface SqlTombstones {
  add(query: Query, keys: string[]): Promise<void>;
  hasSince(query: Query, keys: string[], time: number): Promise<boolean>;
  /** The statement that removes old ones. */
  expiry: string;
}

export function sqlTombstones({ items, lookUp, skipLocked }: Dialect): SqlTombstones {
  const wanted = items("$1", { wanted: "text" });
  const find = `
    SELECT found.updated_at FROM ${wanted}
    ${lookUp("summarizer_tombstones", "scope_hash = item.wanted AND updated_at >= $2")}`;
  // Without a WHERE, SQLite reads ON CONFLICT as the start of a join's condition.
  const add = `
    INSERT INTO summarizer_tombstones AS tombstone SELECT wanted, $2 FROM ${wanted} WHERE true
    ON CONFLICT (scope_hash) DO UPDATE
    SET updated_at = excluded.updated_at WHERE tombstone.updated_at < excluded.updated_at`;
  return {
    async add(query, keys) {
      for (const batch of batches(distinct(keys))) await query(add, [batch, Date.now()]);
    },
    hasSince: async (query, keys, time) => (await query(find, [distinct(keys), bound(time)])).length > 0,
    expiry: expiry("summarizer_tombstones", "scope_hash", 1000, skipLocked),
  };
}
