import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import pg from "pg";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { commit } from "../../../test/support/chat-conformance.js";
import { databaseFormats, readDump } from "../../../test/support/database-formats.js";
import { startPostgres } from "../../../test/support/postgres.js";
import { storeConformance } from "../../../test/support/store-conformance.js";
import { postgresRows } from "../../../test/support/stored-text.js";
import { postgresStore } from "./postgres.js";
import { postgresDriver } from "./sql-postgres.js";
import { TABLES } from "./sql-schema.js";
import { sqlStore } from "./sql-store.js";

let server;
let url;

async function sql(text, target = url) {
  const client = new pg.Client(target);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

function open(connection = url) {
  const store = postgresStore(connection);
  onTestFinished(() => store.close());
  return store;
}

beforeAll(async () => {
  server = await startPostgres();
  url = server.url.replace(/postgres$/, "shop");
  // Neither a language's collation nor a stricter default isolation may change what the store does.
  await sql("CREATE DATABASE shop TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'es'", server.url);
  await sql("ALTER DATABASE shop SET default_transaction_isolation = 'serializable'");
});
beforeEach(() => sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public"));
afterAll(() => server?.stop());

storeConformance("postgresStore", () => {
  const counts = TABLES.map((table) => `(SELECT count(*) FROM ${table})`).join(" + ");
  const countRows = async () => Number((await sql(`SELECT ${counts} - 1 AS n`))[0].n);
  return { store: postgresStore(url), peer: postgresStore({ connectionString: url }), countRows };
});

databaseFormats("postgres", async (dump) => {
  await sql(dump);
  return postgresStore(url);
});

it.each([{}, { user: "secreto" }, { id: "secreto" }])(
  "leaves nothing in any table of a slot erased by %j",
  async (by) => {
    const { slots } = open();
    await commit(slots, { id: "secreto", scope: "secreto", user: "secreto", state: '"secreto"', marks: ["secreto"] });
    expect(await postgresRows(url)).toContain("secreto");
    await slots.erase({ scope: "secreto", ...by });
    expect(await postgresRows(url)).not.toContain("secreto");
  },
);

it("upgrades once when many servers start together", async () => {
  await sql(readDump("postgres", 2));
  const lists = Array.from({ length: 16 }, () => open().slots.list({ scope: "unowned" }, { limit: 9 }));
  for (const slots of await Promise.all(lists)) expect(slots).toMatchObject([{ id: "chat_plain" }]);
});

it("migrates once when many servers start together, beside other tables", async () => {
  await sql("CREATE TABLE summarizer_notes (text text)");
  await Promise.all(Array.from({ length: 16 }, () => open().append("t", ["1"])));
  expect(await sql("SELECT version, length FROM summarizer_format, summarizer_threads")).toEqual([
    { version: 3, length: "16" },
  ]);
});

it.each([
  ["a newer format", "Upgrade", "UPDATE summarizer_format SET version = 99"],
  ["tables that it did not make", "did not make", "DROP TABLE summarizer_format"],
  ["a lost table", "summarizer_keys", "DROP TABLE summarizer_keys"],
])("refuses %s and writes nothing", async (_, words, damage) => {
  await open().append("t", ["1"]);
  await sql(damage);
  await expect(open().append("t", ["2"])).rejects.toMatchObject({
    code: "invalid_state",
    message: expect.stringContaining(words),
  });
  expect(await sql("SELECT json FROM summarizer_messages")).toEqual([{ json: "1" }]);
});

it("leaves a lent pool open and as it found it", async () => {
  const pool = new pg.Pool({ connectionString: url, max: 1 });
  const store = postgresStore(pool);
  await store.append("t", ["1"]);
  await store.close();
  expect(pool.listenerCount("error")).toBe(0);
  expect((await pool.query("SHOW idle_in_transaction_session_timeout")).rows).toEqual([
    { idle_in_transaction_session_timeout: "0" },
  ]);
  await pool.end();
});

it("stores each retried append once across a crash of the database, and retries a failed first connection", async () => {
  const [busy, idle, unused] = [open(), open(), open()];
  await idle.load("t");
  let [running, sent] = [true, 0];
  const failures = new Set();
  const writers = Array.from({ length: 8 }, async () => {
    while (running) {
      const key = `${sent++}`;
      while (!(await busy.append("t", [key], key).catch((error) => void failures.add(error.code))))
        await setTimeout(20);
    }
  });
  while (sent < 50) await setTimeout(5);
  await server.restart(() =>
    expect(unused.load("t")).rejects.toMatchObject({ code: "store_failed", cause: { code: "ECONNREFUSED" } }),
  );
  running = false;
  await Promise.all(writers);
  expect([...failures]).toEqual(["store_failed"]);
  const stored = (await idle.read("t", [[0, Infinity]])).map(({ json }) => Number(json));
  expect(stored.sort((a, b) => a - b)).toEqual(Array.from({ length: sent }, (_, index) => index));
  expect(await unused.load("t")).toMatchObject({ length: sent });
});

it("gives up on a server that never answers", async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
  await once(silent, "listening");
  const store = open({ host: "127.0.0.1", port: silent.address().port, connectionTimeoutMillis: 100 });
  await expect(store.load("t")).rejects.toThrow("timeout");
  silent.close();
});

it("keeps the password out of its errors", async () => {
  const { host } = new URL(url);
  for (const wrong of [
    `postgres://postgres:hunter2@${host}/shop`,
    `postgres://postgres:x/hunter2@${host}/shop`,
    `postgres:hunter2@${host}/shop`,
  ]) {
    const error = await (async () => open(wrong).load("t"))().catch((thrown) => thrown);
    expect(error.name).toBe("SummarizerError");
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain("unter2");
  }
});

it("touches few pages for a turn among 100,000 messages or slots, with or without statistics", async () => {
  const driver = postgresDriver(new pg.Pool({ connectionString: url }), { owned: true });
  let pages;
  const measured = (query) => async (text, parameters) => {
    if (pages && parameters) {
      await query("BEGIN");
      const [{ "QUERY PLAN": plans }] = await query(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${text}`, parameters);
      pages.push(plans[0].Plan["Shared Hit Blocks"] + plans[0].Plan["Shared Read Blocks"]);
      await query("ROLLBACK");
    }
    return query(text, parameters);
  };
  const store = sqlStore({ ...driver, connect: (work) => driver.connect((query) => work(measured(query))) });
  onTestFinished(() => store.close());
  const messages = Array.from({ length: 100_000 }, (_, index) => `${index}`);
  await store.append("t", messages);
  await store.index(
    await store.load("t"),
    messages.map(
      (word) =>
        new Map([
          ["common", 1],
          [word, 1],
        ]),
    ),
  );
  await sql("INSERT INTO summarizer_tombstones SELECT md5(n::text), n FROM generate_series(1, 100000) AS n");
  await sql(`
    INSERT INTO summarizer_slots (id, scope, user_hash, updated_at, activity)
    SELECT n, 's', n, n, '{}' FROM generate_series(1, 100000) AS n;
    INSERT INTO summarizer_marks (mark, chat) SELECT 'hello', number FROM summarizer_slots;
    INSERT INTO summarizer_marks (mark, chat) SELECT id, number FROM summarizer_slots`);

  for (const statistics of ["SELECT 1", "ANALYZE"]) {
    await sql(statistics);
    pages = [];
    await store.read("t", [
      [0, 1],
      [99_980, Infinity],
    ]);
    await store.postings("t", ["common", "7"], 99_000, 200);
    await store.commit(await store.load("t"), "{}");
    await store.append("t", ["1"], statistics);
    await store.slots.find(["hello", "7", "unknown"]);
    const { revision } = await store.slots.load("9");
    expect(await commit(store.slots, { id: "9", user: "ana", revision, marks: ["9", statistics] }, 0)).toBe("saved");
    await store.slots.erase({ scope: "s", user: "luis" });
    await store.slots.list({ scope: "s", user: "ana" }, { limit: 10 });
    await store.slots.list({ scope: "s" }, { after: { updatedAt: 500, id: "500" }, limit: 10 });
    // A scan of any of these tables reads more than 500.
    expect(Math.max(...pages)).toBeLessThan(100);
  }
});
