import type { ChatFilter, ChatStore, ChatVisit, StoredChat } from "../state/chat-store.js";
import { CHATS_PER_MARK } from "./shared.js";
import type { SqlDatabase } from "./sql-database.js";
import type { Dialect, Parameter, Query, Row } from "./sql-driver.js";
import { remove, removeOld } from "./sql-removal.js";
import { expiry } from "./sql-statements.js";
import { bound, hashOf, indexable, numbered, unpadded } from "./sql-values.js";

const COLUMNS = "id, scope, revision, updated_at, activity, user_json";
const NEWEST_FIRST = "ORDER BY updated_at DESC, id";

function statements({ items, lookUp, skipLocked }: Dialect) {
  const marks = (parameter: string) => items(parameter, { slot: "bigint", wanted: "text" });
  const latest = `SELECT taken FROM summarizer_marks WHERE mark = item.wanted ORDER BY taken DESC LIMIT ${CHATS_PER_MARK}`;
  return {
    find: `
      SELECT ${COLUMNS}
      FROM (SELECT DISTINCT chat FROM ${marks("$1")} ${lookUp("summarizer_marks", `taken IN (${latest})`)}) AS marked
      ${lookUp("summarizer_chats", "number = marked.chat")} ${NEWEST_FIRST}`,
    load: `SELECT ${COLUMNS}, state FROM summarizer_chats WHERE id = $1`,
    create: `
      INSERT INTO summarizer_chats (id, scope, user_hash, user_json, activity, updated_at, state)
      VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING number`,
    visit: `
      UPDATE summarizer_chats SET user_hash = $2, user_json = $3, activity = $4, updated_at = $5
      WHERE id = $1 AND (user_hash IS NULL OR user_hash = $2) RETURNING number`,
    commit:
      "UPDATE summarizer_chats SET state = $3, revision = revision + 1 WHERE id = $1 AND revision = $2 RETURNING id",
    addMarks: `INSERT INTO summarizer_marks (mark, chat) SELECT wanted, $1 FROM ${marks("$2")}`,
    deleteMarks: "DELETE FROM summarizer_marks WHERE chat = $1",
    list: (condition: string) => `
      SELECT ${COLUMNS} FROM summarizer_chats
      WHERE updated_at <= $1 AND (updated_at < $1 OR id > $2) AND ${condition} ${NEWEST_FIRST} LIMIT $3`,
    delete: (condition: string) => `DELETE FROM summarizer_chats WHERE ${condition} RETURNING number, id`,
    expire: expiry("summarizer_chats", "number", 100, skipLocked),
  };
}

/** A filter as SQL, with its values put after the statement's other parameters. */
function toCondition({ scope, id, user }: ChatFilter, others: Parameter[]): [string, Parameter[]] {
  const wanted = new Map([["scope", scope]]);
  if (id !== undefined) wanted.set("id", indexable(id));
  if (user !== undefined) wanted.set("user_hash", hashOf(user));
  const tests = [...wanted.keys()].map((column, index) => `${column} = $${others.length + index + 1}`);
  return [tests.join(" AND "), [...others, ...wanted.values()]];
}

export function sqlChats(
  database: SqlDatabase,
  dialect: Dialect,
): ChatStore & { expire(before: number): Promise<number> } {
  const sql = statements(dialect);
  const { padding } = dialect;

  /** The padding of `activity` also serves the user and the state, which come after it in the row. */
  function visitColumns({ user, activity }: ChatVisit): Parameter[] {
    const named = user === null ? [null, null] : [hashOf(user), JSON.stringify(user)];
    return [...named, padding + activity, Date.now()];
  }
  const toChats = (rows: Row[]): StoredChat[] => rows.map((row) => toChat(row, padding));
  const addMarks = (query: Query, chat: Row | undefined, marks: string[]): Promise<unknown> =>
    query(sql.addMarks, [Number(chat?.number), numbered([...new Set(marks)])]);

  return {
    async find(marks) {
      return toChats(await database.select(sql.find, [numbered(marks)]));
    },

    async load(id) {
      const [row] = await database.select(sql.load, [indexable(id)]);
      return row && { ...toChat(row, padding), state: row.state === null ? null : String(row.state) };
    },

    create: ({ id, scope, ...visit }, state) =>
      database.write(async (query) => {
        const [chat] = await query(sql.create, [id, scope, ...visitColumns(visit), state]);
        await addMarks(query, chat, visit.marks);
      }),

    visit: (id, visit) =>
      database.write(async (query) => {
        const [chat] = await query(sql.visit, [id, ...visitColumns(visit)]);
        if (!chat) return false;
        await query(sql.deleteMarks, [Number(chat.number)]);
        await addMarks(query, chat, visit.marks);
        return true;
      }),

    commit: ({ id, revision }, state) =>
      database.write(async (query) => (await query(sql.commit, [id, revision, state])).length > 0),

    async list(filter, { after = { updatedAt: Infinity, id: "" }, limit }) {
      const [condition, parameters] = toCondition(filter, [bound(after.updatedAt), after.id, bound(limit)]);
      return toChats(await database.select(sql.list(condition), parameters));
    },

    async delete(filter) {
      const [condition, parameters] = toCondition(filter, []);
      const rows = await remove(database, sql.delete(condition), parameters, [sql.deleteMarks]);
      return rows.map(({ id }) => String(id));
    },

    expire: (before) => removeOld(database, sql.expire, before, [sql.deleteMarks]),
  };
}

function toChat(row: Row, padding: string): StoredChat {
  return {
    id: String(row.id),
    scope: String(row.scope),
    user: row.user_json === null ? null : JSON.parse(String(row.user_json)),
    revision: Number(row.revision),
    activity: unpadded(row.activity, padding),
    updatedAt: Number(row.updated_at),
  };
}
