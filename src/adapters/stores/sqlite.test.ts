import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import Database from "libsql";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { commit } from "../../../test/support/chat-conformance.js";
import { databaseFormats, readDump } from "../../../test/support/database-formats.js";
import { storeConformance } from "../../../test/support/store-conformance.js";
import { TABLES } from "./sql-schema.js";
import { sqliteStore } from "./sqlite.js";

const root = mkdtempSync(join(tmpdir(), "summarizer-sqlite-"));
afterAll(() => rmSync(root, { recursive: true }));
const newPath = () => join(mkdtempSync(join(root, "test-")), "threads.db");

const bytesBeside = (path) =>
  readdirSync(dirname(path))
    .map((name) => readFileSync(join(dirname(path), name), "latin1"))
    .join();

async function existing(sql = "") {
  const path = newPath();
  const store = sqliteStore(path);
  await store.append("t", ["1"]);
  await store.close();
  new Database(path).exec(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
  return path;
}

storeConformance("sqliteStore", () => {
  const path = newPath();
  const counts = TABLES.map((table) => `(SELECT count(*) FROM ${table})`).join(" + ");
  const countRows = async () => new Database(path).prepare(`SELECT ${counts} - 1 AS n`).get().n;
  return { store: sqliteStore(path), peer: sqliteStore(path), countRows };
});

databaseFormats("sqlite", async (dump) => {
  const path = newPath();
  new Database(path).exec(dump);
  return sqliteStore(path);
});

it("creates its folders and private files on first use, and refuses calls once closed", async () => {
  const path = join(dirname(newPath()), "a", "b", "threads.db");
  const store = sqliteStore(path);
  expect(existsSync(dirname(path))).toBe(false);
  await store.append("t", ["1"]);
  for (const suffix of ["", "-wal", "-shm"]) expect(statSync(path + suffix).mode & 0o777).toBe(0o600);
  await store.close();
  await expect(store.load("t")).rejects.toMatchObject({
    code: "store_failed",
    message: expect.stringContaining("closed"),
  });
});

it.each(["", undefined, "postgres://user:secret@127.0.0.1/db"])("refuses %j as a path", (path) => {
  expect(() => sqliteStore(path)).toThrow("needs the path of a file");
});

it("reports a path that it cannot use, with the cause, and tries again on the next call", async () => {
  const obstacle = newPath();
  writeFileSync(obstacle, "");
  const store = sqliteStore(join(obstacle, "threads.db"));
  await expect(store.load("t")).rejects.toMatchObject({ code: "store_failed", cause: { code: "EEXIST" } });
  rmSync(obstacle);
  expect(await store.load("t")).toBeUndefined();
});

function fileOf(content) {
  const path = newPath();
  writeFileSync(path, content);
  return path;
}

it.each([
  ["a newer format", "Upgrade", () => existing("UPDATE summarizer_format SET version = 99")],
  ["a lost version", "no valid format", () => existing("DELETE FROM summarizer_format")],
  ["a lost table", "summarizer_keys", () => existing("DROP TABLE summarizer_keys")],
  ["a text file", "not a database", () => fileOf("My notes.\n".repeat(100))],
  ["a truncated file", "damaged", async () => fileOf(readFileSync(await existing()).subarray(0, 9000))],
  ["overwritten pages", "damaged", async () => fileOf(readFileSync(await existing()).fill(0xff, 8192))],
  [
    "another program's database",
    "invoices",
    () => {
      const path = newPath();
      new Database(path).exec("CREATE TABLE invoices (total)");
      return path;
    },
  ],
])("refuses %s and leaves it as it was", async (_, words, make) => {
  const path = await make();
  const before = readFileSync(path);
  const store = sqliteStore(path);
  await expect(store.append("t", ["2"])).rejects.toMatchObject({
    code: "invalid_state",
    message: expect.stringContaining(words),
  });
  await store.close();
  expect(readFileSync(path).equals(before)).toBe(true);
});

it("undoes the whole of a write that fails part way, and goes on working", async () => {
  const trigger = "BEFORE DELETE ON summarizer_messages BEGIN SELECT RAISE(ABORT, 'planted'); END";
  const store = sqliteStore(await existing(`CREATE TRIGGER fault ${trigger}`));
  const thread = await store.load("t");
  await expect(store.commit(thread, "{}", { from: 0, to: 1, keep: [] })).rejects.toThrow("planted");
  expect(await store.load("t")).toEqual(thread);
  expect(await store.append("t", ["2"])).toMatchObject({ length: 2 });
});

it("waits for another writer without blocking the event loop", async () => {
  const path = await existing();
  const other = new Database(path);
  other.exec("BEGIN IMMEDIATE");
  const append = sqliteStore(path).append("t", ["2"]);
  expect(await Promise.race([append, setTimeout(50, "waiting")])).toBe("waiting");
  other.exec("COMMIT");
  expect(await append).toMatchObject({ length: 2 });
});

it("reads while writes wait for a lock, and then makes them in order", async () => {
  const path = await existing();
  const [store, other] = [sqliteStore(path), new Database(path)];
  other.exec("BEGIN IMMEDIATE");
  const appends = ["2", "3", "4"].map((json) => store.append("t", [json]));
  await setTimeout(20);
  expect(await store.load("t")).toMatchObject({ length: 1 });
  other.exec("COMMIT");
  appends.push(store.append("t", ["5"]));
  expect((await Promise.all(appends)).map(({ length }) => length)).toEqual([2, 3, 4, 5]);
});

it("gives up on every write 30 seconds after its call, however many wait", async () => {
  const path = await existing();
  const [store, other] = [sqliteStore(path), new Database(path)];
  other.exec("BEGIN IMMEDIATE");
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const append = () => store.append("t", ["2"]).catch(({ code }) => code);
  const early = [append(), append(), append()];
  vi.advanceTimersByTime(29_000);
  const late = append();
  expect(await Promise.race([...early, setTimeout(30, "waiting")])).toBe("waiting");
  vi.advanceTimersByTime(2000);
  expect(await Promise.all(early)).toEqual(Array(3).fill("store_failed"));
  other.exec("COMMIT");
  expect(await late).toMatchObject({ length: 2 });
});

it.each([
  ["delete", (store) => store.delete("t")],
  ["expire", (store) => store.expire(Infinity)],
  ["a removal", async (store) => store.commit(await store.load("t"), "{}", { from: 0, to: Infinity, keep: [] })],
])("overwrites text in the file and its log after %s", async (_, remove) => {
  const path = newPath();
  const store = sqliteStore(path);
  for (let turn = 0; turn < 100; turn++) {
    await store.append("t", [JSON.stringify("secreto ".repeat(1 + turn * 10))]);
    await store.index(await store.load("t"), [
      new Map(Array.from({ length: 20 }, (_, word) => [`secreto${(turn * 37 + word * 11) % 300}`, 1])),
    ]);
    await store.append("other", ['"hola"']);
  }
  expect(bytesBeside(path).includes("secreto")).toBe(true);
  await remove(store);
  expect(bytesBeside(path).includes("secreto")).toBe(false);
});

it("clears, when it closes, the copies of deleted text that moving rows between pages left behind", async () => {
  const path = newPath();
  const store = sqliteStore(path);
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  for (let turn = 0; turn < 150; turn++) {
    const id = random(4) ? `secreto${random(8)}` : "kept";
    await store.append(id, [JSON.stringify(id.repeat(random(60)))]);
    await store.index(await store.load(id), [new Map(Array.from({ length: 40 }, () => [`${id}-${random(9999)}`, 1]))]);
  }
  for (const { id } of await store.list({ prefix: "secreto" })) if (id !== "secreto7") await store.delete(id);
  expect(/secreto[0-6]/.test(bytesBeside(path))).toBe(true);
  await store.close();
  expect(/secreto[0-6]/.test(bytesBeside(path))).toBe(false);
});

it("leaves no copy of an erased slot in the file or its log, while it stays open", async () => {
  const path = newPath();
  const store = sqliteStore(path);
  // Without the dialect's padding, this seed leaves a stale copy of one row.
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const users = Array.from({ length: 200 }, (_, number) => `secreto${number}x`);
  const left = () => new Set(bytesBeside(path).match(/secreto\d+x/g));
  for (let turn = 0; turn < 600; turn++) {
    const number = turn < users.length ? turn : random(users.length);
    const [id, user] = [`${number}`, users[number]];
    const json = JSON.stringify(user.repeat(1 + random(80)));
    const revision = (await store.slots.load(id))?.revision;
    await commit(store.slots, { id, scope: id, user, revision, state: json, marks: [id] });
  }
  expect(left()).toEqual(new Set(users));
  for (const [number, user] of users.entries()) {
    const scope = `${number}`;
    const filter = [undefined, { scope }, { scope, user }, { scope, id: scope }][number % 4];
    if (filter) await store.slots.erase(filter);
  }
  expect(left()).toEqual(new Set(users.filter((_, number) => number % 4 === 0)));
}, 60_000);

it("clears a slot's older revisions from its log when it is erased", async () => {
  const path = newPath();
  const { slots } = sqliteStore(path);
  await commit(slots, { id: "c", state: '"secreto"' });
  await commit(slots, { id: "c", revision: 0, state: "{}" });
  expect(bytesBeside(path).includes("secreto")).toBe(true);
  await slots.erase({ scope: "s", id: "c" });
  expect(bytesBeside(path).includes("secreto")).toBe(false);
});

it.each([1, 2])("leaves no copy of an erased checkpoint of database format %i", async (format) => {
  const path = newPath();
  const old = new Database(path);
  old.exec(readDump("sqlite", format));
  old.exec(`
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200)
    INSERT INTO summarizer_checkpoints (key, updated_at, json) SELECT n, n, '"secreto' || n || 'x"' FROM numbers`);
  const { slots } = sqliteStore(path);
  for (let number = 2; number <= 200; number++) await slots.erase({ scope: "unowned", id: `chat_${number}` });
  expect(new Set(bytesBeside(path).match(/secreto\d+x/g))).toEqual(new Set(["secreto1x"]));
});

it("writes only the marks that changed", async () => {
  const path = newPath();
  const { slots } = sqliteStore(path);
  await commit(slots, { id: "c", marks: ["dropped", "kept"] });
  await commit(slots, { id: "c", revision: 0, marks: ["added", "kept"] });
  expect(new Database(path).prepare("SELECT taken, mark FROM summarizer_marks ORDER BY taken").all()).toEqual([
    { taken: 2, mark: "kept" },
    { taken: 3, mark: "added" },
  ]);
});

it("loses no acknowledged append when processes create one file at once and are killed as they write", async () => {
  const path = newPath();
  const script = `
    import { once } from "node:events";
    import { writeSync } from "node:fs";
    import { sqliteStore } from ${JSON.stringify(new URL("sqlite.ts", import.meta.url).href)};
    const store = sqliteStore(process.argv[1]);
    writeSync(1, "ready\\n");
    await once(process.stdin, "data");
    for (let turn = 0; ; turn++) {
      const json = JSON.stringify([process.pid, turn]);
      writeSync(1, (await store.append("t", [json, json])).length + " " + json + "\\n");
    }`;
  const children = [20, 45, 70].map((turns) => {
    const options = ["--import=tsx", "--input-type=module", "--eval", script, path];
    const child = spawn(process.execPath, options, { stdio: ["pipe", "pipe", "inherit"] });
    return { child, turns, lines: createInterface(child.stdout) };
  });
  await Promise.all(children.map(({ lines }) => once(lines, "line")));
  const acknowledged = [];
  const exits = children.map(({ child, turns, lines }) => {
    let seen = 0;
    lines.on("line", (line) => {
      acknowledged.push(line.split(" "));
      if (++seen === turns) child.kill("SIGKILL");
    });
    child.stdin.write("go");
    return once(child, "close");
  });
  for (const [, signal] of await Promise.all(exits)) expect(signal).toBe("SIGKILL");

  const store = sqliteStore(path);
  const stored = (await store.read("t", [[0, Infinity]])).map(({ json }) => json);
  expect(stored).toHaveLength((await store.load("t")).length);
  expect(new Set(stored).size).toBe(stored.length / 2);
  for (const [length, json] of acknowledged) expect(stored.slice(length - 2, length)).toEqual([json, json]);
});

it("opens a file that another connection finishes creating while it waits for the lock", async () => {
  const [model, path] = [newPath(), newPath()];
  const made = sqliteStore(model);
  await made.load("t");
  await made.close();
  const schema = new Database(model).prepare("SELECT sql FROM sqlite_schema WHERE sql NOT NULL").all();
  mkdirSync(dirname(path), { recursive: true });
  const other = new Database(path);
  other.exec("PRAGMA busy_timeout = 1000; BEGIN IMMEDIATE");

  const store = sqliteStore(path);
  const appended = store.append("t", ["{}"]);
  await setTimeout(100);
  other.exec(`${schema.map(({ sql }) => sql).join(";")}; INSERT INTO summarizer_format VALUES (3); COMMIT`);
  expect(await appended).toEqual({ length: 1, repeated: false });
  await store.close();
});
