import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { codeOf, type Query, type SqlDriver } from "./sql-driver.js";
import { migrate } from "./sql-schema.js";
import { bound } from "./sql-values.js";

type Expiry = { table: string; key: string; batch: number; contents?: string[] };

/** A driver that is migrated on first use, fails only with `SummarizerError`, and finishes its work before closing. */
export class SqlDatabase {
  readonly #driver: SqlDriver;
  readonly #running = new Set<Promise<unknown>>();
  #migrated: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(driver: SqlDriver) {
    this.#driver = driver;
  }

  readonly select: Query = (sql, parameters) =>
    this.#run((calledAt) => this.#driver.connect((query) => query(sql, parameters), { calledAt, readOnly: true }));

  /** Runs `work` as one transaction. Its result decides whether to `undo` it, and whether to `wipe` what it deleted. */
  write<Result>(
    work: (query: Query) => Promise<Result>,
    { undo, wipe }: Partial<Record<"undo" | "wipe", (result: Result) => boolean>> = {},
  ): Promise<Result> {
    const transaction = async (query: Query): Promise<Result> => {
      await query(this.#driver.dialect.begin);
      const outcome = await work(query);
      await query(undo?.(outcome) ? "ROLLBACK" : "COMMIT");
      return outcome;
    };
    return this.#run(async (calledAt) => {
      const result = await this.#driver.connect(transaction, { calledAt });
      if (wipe?.(result)) await this.#driver.wipe?.();
      return result;
    });
  }

  /**
   * Deletes the rows that were last written before this time, in many short transactions, so that a large backlog does
   * not hold up live conversations. Each of `contents` is run with the `key` of each row. Counts the rows.
   */
  async expire({ table, key, batch, contents = [] }: Expiry, before: number): Promise<number> {
    const old = `SELECT ${key} FROM ${table} WHERE updated_at < $1 LIMIT ${batch} ${this.#driver.dialect.skipLocked}`;
    const removeSome = async (query: Query): Promise<number> => {
      const rows = await query(`DELETE FROM ${table} WHERE ${key} IN (${old}) RETURNING ${key}`, [bound(before)]);
      for (const content of contents) for (const row of rows) await query(content, [Number(row[key])]);
      return rows.length;
    };
    for (let total = 0; ; ) {
      const removed = await this.write(removeSome, { wipe: (count) => count > 0 });
      if (removed === 0) return total;
      total += removed;
    }
  }

  close(): Promise<void> {
    this.#closed ??= Promise.allSettled(this.#running).then(() => this.#driver.close());
    return this.#closed;
  }

  async #run<Result>(work: (calledAt: number) => Promise<Result>): Promise<Result> {
    if (this.#closed) throw new SummarizerError("store_failed", `${this.#driver.name} is closed. Create a new store.`);
    const calledAt = performance.now();
    this.#migrated ??= migrate(this.#driver).catch((error: unknown) => {
      this.#migrated = undefined;
      throw error;
    });
    const running = this.#migrated.then(() => work(calledAt));
    this.#running.add(running);
    try {
      return await running;
    } catch (error) {
      throw error instanceof SummarizerError ? error : this.#explain(error);
    } finally {
      this.#running.delete(running);
    }
  }

  #explain(cause: unknown): SummarizerError {
    // A refused connection to a host with several addresses has a code and no message.
    const reason = messageOf(cause) || codeOf(cause);
    if (this.#driver.isCorrupt(cause)) {
      const problem = `is damaged or is not a database (${reason}). Restore it from a backup, or use another.`;
      return new SummarizerError("invalid_state", `${this.#driver.name} ${problem}`, { cause });
    }
    const problem = `failed (${reason}). Check that it can be reached and written to, then try again.`;
    return new SummarizerError("store_failed", `${this.#driver.name} ${problem}`, { cause });
  }
}
