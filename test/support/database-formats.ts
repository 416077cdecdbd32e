import { readFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import type { Store } from "../../src/core/state/store.js";
import { commit, sortedIds } from "./chat-conformance.js";

/** What format 2 stored for the scope "kept". */
const KEPT = "4cb7a5ce5c08a57513438c0de18bb935ec68aba9f3871778a6471373aee1c301";

type Kind = "sqlite" | "postgres";

/** A database as the release of that format wrote it. Never edit one. */
export function readDump(kind: Kind, format: number): string {
  return readFileSync(new URL(`../fixtures/database-${format}/${kind}.sql`, import.meta.url), "utf8");
}

/** Opens a dump of each released database format. */
export function databaseFormats(kind: Kind, restore: (sql: string) => Promise<Store>): void {
  const dump = (format: number) => readDump(kind, format);
  async function open(sql: string): Promise<Store> {
    const store = await restore(sql);
    onTestFinished(() => store.close());
    return store;
  }

  it.each([1, 2, 3])("opens database format %i whole, and goes on writing", async (format) => {
    const store = await open(dump(format));
    expect(await store.list()).toMatchObject([{ id: "ticket-1", revision: 1, length: 2, state: '{"turn":1}' }]);
    expect((await store.read("ticket-1", [[0, 9]])).map(({ json }) => json)).toEqual(['"hola"', '"¿y mi pedido?"']);
    expect(await store.postings("ticket-1", ["pedido"], 9, 9)).toEqual([[[1, 0.5]]]);
    expect(await store.append("ticket-1", ["1"], "first")).toEqual({ length: 2, repeated: true });
    expect(await store.append("ticket-2", ["1"])).toEqual({ length: 1, repeated: false });

    const { slots } = store;
    expect(await commit(slots, { id: "new", marks: ["new"] })).toBe("saved");
    expect(await slots.find(["new"])).toMatchObject([{ id: "new" }]);
    expect(sortedIds(await slots.erase({ scope: "s" }))).toEqual(["new"]);
    const plain = { scope: "unowned", user: null, revision: 0, activity: "{}", state: '{"summary":"sin dueño"}' };
    expect(await slots.load("chat_plain")).toMatchObject(plain);
    expect(await commit(slots, { id: "chat_plain", revision: 0, state: "{}" })).toBe("saved");
  });

  it.each([2, 3])("reads the chats, scopes and tombstones of database format %i", async (format) => {
    const { slots } = await open(dump(format));
    const chat = { id: "chat-1", scope: "caller", user: "clienta-ñ", revision: 1, activity: '{"length":3}' };
    expect(await slots.find(["b"])).toMatchObject([chat]);
    expect(await slots.erase({ scope: "caller", user: "clienta-ñ" })).toMatchObject([{ ...chat, state: '{"turn":2}' }]);
    expect(await commit(slots, { id: "late", scope: "erased" }, 0)).toBe("erased");
    expect(await slots.erase({ scope: KEPT })).toMatchObject([{ id: "chat_owned", state: '{"summary":"con dueño"}' }]);
  });

  it("reads the tombstones that an erasure by user or id left in database format 3", async () => {
    const { slots } = await open(dump(3));
    const late = (id: string, user: string) => commit(slots, { id, scope: "caller", user }, 0);
    expect(await late("other", "erased user")).toBe("erased");
    expect(await late("erased id", "luis")).toBe("erased");
    expect(await late("other", "owner of the erased id")).toBe("erased");
    expect(await late("other", "luis")).toBe("saved");
  });

  it.each([1, 2])("finds a checkpoint of database format %i by the hash in its key", async (format) => {
    const hash = "f".repeat(32);
    // Ten sets of settings share the hash. The checkpoint with the lowest key is the newest.
    const keys = Array.from("0123456789", (digit) => digit.repeat(32) + hash);
    const rows = keys.map((key, at) => `('${key}', ${100 - at}, '{}')`);
    const { slots } = await open(
      `${dump(format)} INSERT INTO summarizer_checkpoints (key, updated_at, json) VALUES ${rows};`,
    );
    const newest = keys.slice(0, 8).map((key, at) => ({ id: `chat_${key}`, updatedAt: 100 - at }));
    expect(await slots.find([hash])).toMatchObject(newest);
  });

  it("does not migrate a database that has lost a table", async () => {
    const store = await open(`${dump(1)} DROP TABLE summarizer_keys;`);
    await expect(store.load("ticket-1")).rejects.toThrow("has lost its table summarizer_keys. Nothing was changed");
  });
}
