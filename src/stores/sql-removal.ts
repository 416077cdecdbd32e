import type { SqlDatabase } from "./sql-database.js";
import type { Parameter, Row } from "./sql-driver.js";
import { bound } from "./sql-values.js";

/** Runs a `DELETE`, and then each of `contents` with the `number` of each row that it returns. */
export function remove(
  database: SqlDatabase,
  statement: string,
  parameters: Parameter[],
  contents: string[],
): Promise<Row[]> {
  return database.write(
    async (query) => {
      const rows = await query(statement, parameters);
      for (const content of contents) {
        for (const { number } of rows) await query(content, [Number(number)]);
      }
      return rows;
    },
    { wipe: (rows) => rows.length > 0 },
  );
}

/** Repeats an `expiry` in many short transactions, so that a large backlog does not hold up live conversations. */
export async function removeOld(
  database: SqlDatabase,
  statement: string,
  before: number,
  contents: string[] = [],
): Promise<number> {
  for (let total = 0; ; ) {
    const { length } = await remove(database, statement, [bound(before)], contents);
    if (length === 0) return total;
    total += length;
  }
}
