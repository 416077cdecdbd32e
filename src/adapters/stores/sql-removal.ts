import type { SqlDatabase } from "./sql-database.js";
import type { Parameter, Query } from "./sql-driver.js";
import { bound } from "./sql-values.js";

/** Runs a `DELETE`, and then each of `contents` with the `number` of each row that it returns. Counts those rows. */
export async function remove(
  query: Query,
  statement: string,
  parameters: Parameter[],
  contents: string[],
): Promise<number> {
  const rows = await query(statement, parameters);
  for (const content of contents) {
    for (const { number } of rows) await query(content, [Number(number)]);
  }
  return rows.length;
}

/** Repeats an `expiry` in many short transactions, so that a large backlog does not hold up live conversations. */
export async function removeOld(
  database: SqlDatabase,
  statement: string,
  before: number,
  contents: string[] = [],
): Promise<number> {
  const removeSome = (query: Query): Promise<number> => remove(query, statement, [bound(before)], contents);
  for (let total = 0; ; ) {
    const removed = await database.write(removeSome, { wipe: (count) => count > 0 });
    if (removed === 0) return total;
    total += removed;
  }
}
