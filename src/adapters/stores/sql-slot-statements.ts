import { SLOTS_PER_MARK } from "./shared.js";
import type { Dialect } from "./sql-driver.js";
import { expiry } from "./sql-statements.js";

const COLUMNS = "id, scope, revision, updated_at, activity, user_json";
const NEWEST_FIRST = "ORDER BY updated_at DESC, id";

/** The statements for slots and their marks. A mark's `chat` is the `number` of its slot. */
export function slotStatements({ items, lookUp, skipLocked }: Dialect) {
  const texts = (parameter: string): string => items(parameter, { wanted: "text" });
  const latest = `SELECT taken FROM summarizer_marks WHERE mark = item.wanted ORDER BY taken DESC LIMIT ${SLOTS_PER_MARK}`;
  return {
    find: `
      SELECT ${COLUMNS}
      FROM (SELECT DISTINCT chat FROM ${texts("$1")} ${lookUp("summarizer_marks", `taken IN (${latest})`)}) AS marked
      ${lookUp("summarizer_slots", "number = marked.chat")} ${NEWEST_FIRST}`,
    load: `SELECT ${COLUMNS}, state FROM summarizer_slots WHERE id = $1`,
    insert: `
      INSERT INTO summarizer_slots (id, scope, user_hash, user_json, state, activity, updated_at)
      VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING RETURNING number`,
    update: `
      UPDATE summarizer_slots
      SET scope = $2, user_hash = $3, user_json = $4, state = coalesce($5, state),
        activity = coalesce($6, activity), updated_at = coalesce($7, updated_at), revision = revision + 1
      WHERE id = $1 AND revision = $8 RETURNING number`,
    list: (condition: string): string => `
      SELECT ${COLUMNS} FROM summarizer_slots
      WHERE updated_at <= $1 AND (updated_at < $1 OR id > $2) AND ${condition} ${NEWEST_FIRST} LIMIT $3`,
    delete: (condition: string): string => `
      DELETE FROM summarizer_slots WHERE ${condition} RETURNING number, ${COLUMNS}, state`,
    expire: expiry("summarizer_slots", "number", 100, skipLocked),

    addMissingMarks: `
      INSERT INTO summarizer_marks (mark, chat) SELECT wanted, $1 FROM ${texts("$2")}
      WHERE wanted NOT IN (SELECT mark FROM summarizer_marks WHERE chat = $1)`,
    deleteOtherMarks: `DELETE FROM summarizer_marks WHERE chat = $1 AND mark NOT IN (SELECT wanted FROM ${texts("$2")})`,
    deleteMarks: "DELETE FROM summarizer_marks WHERE chat = $1",
  };
}
