// When each key of `tombstone-keys.ts` was last erased. The keys are in the column `scope_hash`.
import type { Dialect, Query } from "./sql-driver.js";
import { batches, bound, distinct } from "./sql-values.js";

export async function addTombstones(query: Query, { items }: Dialect, keys: string[]): Promise<void> {
  // Without a WHERE, SQLite reads ON CONFLICT as the start of a join's condition.
  const add = `
    INSERT INTO summarizer_tombstones AS tombstone SELECT wanted, $2 FROM ${items("$1", { wanted: "text" })} WHERE true
    ON CONFLICT (scope_hash) DO UPDATE
    SET updated_at = excluded.updated_at WHERE tombstone.updated_at < excluded.updated_at`;
  for (const batch of batches(distinct(keys))) await query(add, [batch, Date.now()]);
}

export async function erasedSince(query: Query, dialect: Dialect, keys: string[], time: number): Promise<boolean> {
  const find = `
    SELECT found.updated_at FROM ${dialect.items("$1", { wanted: "text" })}
    ${dialect.lookUp("summarizer_tombstones", "scope_hash = item.wanted AND updated_at >= $2")}`;
  return (await query(find, [distinct(keys), bound(time)])).length > 0;
}
