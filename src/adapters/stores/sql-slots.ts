import type { LoadedSlot, SlotChange, SlotFilter, SlotStore, StoredSlot } from "../../core/state/slot-store.js";
import { hashOf, nextMillisecond, SLOTS_PER_MARK } from "./shared.js";
import type { SqlDatabase } from "./sql-database.js";
import type { Dialect, Parameter, Query, Row } from "./sql-driver.js";
import { addTombstones, erasedSince } from "./sql-tombstones.js";
import { bound, distinct, indexable } from "./sql-values.js";
import { keysCovering, keysLeftBy } from "./tombstone-keys.js";

const COLUMNS = "id, scope, revision, updated_at, activity, user_json";
const NEWEST_FIRST = "ORDER BY updated_at DESC, id";
/** A mark's `chat` is the `number` of its slot. */
export const DELETE_MARKS = "DELETE FROM summarizer_marks WHERE chat = $1";

export function sqlSlots(database: SqlDatabase, dialect: Dialect): SlotStore {
  const { items, lookUp, padding, scopeLock } = dialect;

  function toSlot(row: Row): StoredSlot {
    const activity = String(row.activity);
    return {
      id: String(row.id),
      scope: String(row.scope),
      user: row.user_json === null ? null : JSON.parse(String(row.user_json)),
      revision: Number(row.revision),
      activity: activity.startsWith(padding) ? activity.slice(padding.length) : activity,
      updatedAt: Number(row.updated_at),
    };
  }
  const toLoaded = (row: Row): LoadedSlot => ({ ...toSlot(row), state: row.state === null ? null : String(row.state) });

  /** Returns the row's `number`, or nothing if the revision is not the slot's own. */
  async function writeRow(query: Query, change: SlotChange): Promise<number | undefined> {
    const { id, scope, user, revision, state = null, request } = change;
    const named = user === null ? [null, null] : [hashOf(user), JSON.stringify(user)];
    // The padding of `activity` also serves the user and the state, which come after it in the row.
    const requested = request ? [padding + request.activity, Date.now()] : [null, null];
    const values = [indexable(id), scope, ...named, state, ...requested];
    const insert = `
      INSERT INTO summarizer_slots (id, scope, user_hash, user_json, state, activity, updated_at)
      VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING RETURNING number`;
    const update = `
      UPDATE summarizer_slots
      SET scope = $2, user_hash = $3, user_json = $4, state = coalesce($5, state),
        activity = coalesce($6, activity), updated_at = coalesce($7, updated_at), revision = revision + 1
      WHERE id = $1 AND revision = $8 RETURNING number`;
    const [row] = await (revision === undefined ? query(insert, values) : query(update, [...values, revision]));
    return row && Number(row.number);
  }

  /** Most marks are those of the last request, and their rows are left alone. */
  async function replaceMarks(query: Query, number: number, marks: string[]): Promise<void> {
    const [wanted, parameters] = [items("$2", { wanted: "text" }), [number, distinct(marks)]];
    await query(`${DELETE_MARKS} AND mark NOT IN (SELECT wanted FROM ${wanted})`, parameters);
    const addMissing = `
      INSERT INTO summarizer_marks (mark, chat) SELECT wanted, $1 FROM ${wanted}
      WHERE wanted NOT IN (SELECT mark FROM summarizer_marks WHERE chat = $1)`;
    await query(addMissing, parameters);
  }

  return {
    async find(marks) {
      const latest = `SELECT taken FROM summarizer_marks WHERE mark = item.wanted ORDER BY taken DESC LIMIT ${SLOTS_PER_MARK}`;
      const marked = `${items("$1", { wanted: "text" })} ${lookUp("summarizer_marks", `taken IN (${latest})`)}`;
      const find = `
        SELECT ${COLUMNS} FROM (SELECT DISTINCT chat FROM ${marked}) AS marked
        ${lookUp("summarizer_slots", "number = marked.chat")} ${NEWEST_FIRST}`;
      return (await database.select(find, [distinct(marks)])).map(toSlot);
    },

    async load(id) {
      const [row] = await database.select("SELECT * FROM summarizer_slots WHERE id = $1", [indexable(id)]);
      return row && toLoaded(row);
    },

    commit: (change, startedAt) =>
      database.write(async (query) => {
        const isErased = (): Promise<boolean> => erasedSince(query, dialect, keysCovering(change), startedAt);
        if (scopeLock) await query(scopeLock.shared, [change.scope]);
        if (await isErased()) return "erased";
        const number = await writeRow(query, change);
        // The lock does not hold back an erasure of the scope that the slot is leaving, which may just have removed it.
        if (number === undefined) return (await isErased()) ? "erased" : "conflict";
        if (change.request) await replaceMarks(query, number, change.request.marks);
        return "saved";
      }),

    async list(filter, { after = { updatedAt: Infinity, id: "" }, limit }) {
      const [condition, parameters] = toCondition(filter, [bound(after.updatedAt), after.id, bound(limit)]);
      const list = `
        SELECT ${COLUMNS} FROM summarizer_slots
        WHERE updated_at <= $1 AND (updated_at < $1 OR id > $2) AND ${condition} ${NEWEST_FIRST} LIMIT $3`;
      return (await database.select(list, parameters)).map(toSlot);
    },

    async erase(filter) {
      async function write(query: Query): Promise<LoadedSlot[]> {
        if (scopeLock) await query(scopeLock.exclusive, [filter.scope]);
        const [condition, parameters] = toCondition(filter, []);
        const remove = `DELETE FROM summarizer_slots WHERE ${condition} RETURNING number, ${COLUMNS}, state`;
        const rows = await query(remove, parameters);
        for (const { number } of rows) await query(DELETE_MARKS, [Number(number)]);
        const removed = rows.map(toLoaded);
        await addTombstones(query, dialect, keysLeftBy(filter, removed));
        return removed;
      }
      // With no slot left to remove, SQLite's log may still hold what an earlier wipe could not clear.
      const removed = await database.write(write, { wipe: () => true });
      await nextMillisecond();
      return removed;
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
