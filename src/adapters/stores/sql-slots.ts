import type { LoadedSlot, SlotChange, SlotFilter, SlotStore, StoredSlot } from "../../core/state/slot-store.js";
import { hashOf, nextMillisecond } from "./shared.js";
import type { SqlDatabase } from "./sql-database.js";
import type { Dialect, Parameter, Query, Row } from "./sql-driver.js";
import { removeOld } from "./sql-removal.js";
import { slotStatements } from "./sql-slot-statements.js";
import { sqlTombstones } from "./sql-tombstones.js";
import { bound, distinct, indexable, unpadded } from "./sql-values.js";
import { keysCovering, keysLeftBy } from "./tombstone-keys.js";

export interface SqlSlots extends SlotStore {
  expire(before: number): Promise<number>;
}

export function sqlSlots(database: SqlDatabase, dialect: Dialect): SqlSlots {
  const sql = slotStatements(dialect);
  const tombstones = sqlTombstones(dialect);
  const { padding, scopeLock } = dialect;

  function isErased(query: Query, change: SlotChange, startedAt: number): Promise<boolean> {
    return tombstones.hasSince(query, keysCovering(change), startedAt);
  }

  /** Returns the row's `number`, or nothing if the revision is not the slot's own. */
  async function writeRow(query: Query, change: SlotChange): Promise<number | undefined> {
    const { id, scope, user, revision, state = null, request } = change;
    const named = user === null ? [null, null] : [hashOf(user), JSON.stringify(user)];
    // The padding of `activity` also serves the user and the state, which come after it in the row.
    const requested = request ? [padding + request.activity, Date.now()] : [null, null];
    const values = [indexable(id), scope, ...named, state, ...requested];
    const [row] = await (revision === undefined ? query(sql.insert, values) : query(sql.update, [...values, revision]));
    return row && Number(row.number);
  }

  /** Most marks are those of the last request, and their rows are left alone. */
  async function replaceMarks(query: Query, number: number, marks: string[]): Promise<void> {
    const parameters = [number, distinct(marks)];
    await query(sql.deleteOtherMarks, parameters);
    await query(sql.addMissingMarks, parameters);
  }

  async function eraseRows(query: Query, filter: SlotFilter): Promise<LoadedSlot[]> {
    if (scopeLock) await query(scopeLock.exclusive, [filter.scope]);
    const [condition, parameters] = toCondition(filter, []);
    const rows = await query(sql.delete(condition), parameters);
    for (const { number } of rows) await query(sql.deleteMarks, [Number(number)]);
    const removed = rows.map((row) => toLoaded(row, padding));
    await tombstones.add(query, keysLeftBy(filter, removed));
    return removed;
  }

  return {
    async find(marks) {
      const rows = await database.select(sql.find, [distinct(marks)]);
      return rows.map((row) => toSlot(row, padding));
    },

    async load(id) {
      const [row] = await database.select(sql.load, [indexable(id)]);
      return row && toLoaded(row, padding);
    },

    commit: (change, startedAt) =>
      database.write(async (query) => {
        if (scopeLock) await query(scopeLock.shared, [change.scope]);
        if (await isErased(query, change, startedAt)) return "erased";
        const number = await writeRow(query, change);
        // The lock does not hold back an erasure of the scope that the slot is leaving, which may just have removed it.
        if (number === undefined) return (await isErased(query, change, startedAt)) ? "erased" : "conflict";
        if (change.request) await replaceMarks(query, number, change.request.marks);
        return "saved";
      }),

    async list(filter, { after = { updatedAt: Infinity, id: "" }, limit }) {
      const [condition, parameters] = toCondition(filter, [bound(after.updatedAt), after.id, bound(limit)]);
      const rows = await database.select(sql.list(condition), parameters);
      return rows.map((row) => toSlot(row, padding));
    },

    async erase(filter) {
      // With no slot left to remove, SQLite's log may still hold what an earlier wipe could not clear.
      const removed = await database.write((query) => eraseRows(query, filter), { wipe: () => true });
      await nextMillisecond();
      return removed;
    },

    async expire(before) {
      await removeOld(database, tombstones.expiry, before);
      return removeOld(database, sql.expire, before, [sql.deleteMarks]);
    },
  };
}

/** A filter as SQL, with its values put after the statement's other parameters. */
function toCondition({ scope, id, user }: SlotFilter, others: Parameter[]): [string, Parameter[]] {
  const wanted = new Map([["scope", scope]]);
  if (id !== undefined) wanted.set("id", indexable(id));
  if (user !== undefined) wanted.set("user_hash", hashOf(user));
  const tests = [...wanted.keys()].map((column, index) => `${column} = $${others.length + index + 1}`);
  return [tests.join(" AND "), [...others, ...wanted.values()]];
}

function toSlot(row: Row, padding: string): StoredSlot {
  return {
    id: String(row.id),
    scope: String(row.scope),
    user: row.user_json === null ? null : JSON.parse(String(row.user_json)),
    revision: Number(row.revision),
    activity: unpadded(row.activity, padding),
    updatedAt: Number(row.updated_at),
  };
}

function toLoaded(row: Row, padding: string): LoadedSlot {
  return { ...toSlot(row, padding), state: row.state === null ? null : String(row.state) };
}
