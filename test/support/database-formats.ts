import { readFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import type { Store } from "../../src/state/store.js";

/** Opens a dump of each released database format, as that release wrote it. Never edit one. */
export function databaseFormats(kind: "sqlite" | "postgres", restore: (sql: string) => Promise<Store>): void {
  const dump = (format: number) =>
    readFileSync(new URL(`../fixtures/database-${format}/${kind}.sql`, import.meta.url), "utf8");
  async function open(sql: string): Promise<Store> {
    const store = await restore(sql);
    onTestFinished(() => store.close());
    return store;
  }

  it.each([1, 2])("opens database format %i whole, and goes on writing", async (format) => {
    const store = await open(dump(format));
    expect(await store.list()).toMatchObject([{ id: "ticket-1", revision: 1, length: 2, state: '{"turn":1}' }]);
    expect((await store.read("ticket-1", [[0, 9]])).map(({ json }) => json)).toEqual(['"hola"', '"¿y mi pedido?"']);
    expect(await store.postings("ticket-1", ["pedido"], 9, 9)).toEqual([[[1, 0.5]]]);
    expect(await store.append("ticket-1", ["1"], "first")).toEqual({ length: 2, repeated: true });
    expect(await store.append("ticket-2", ["1"])).toEqual({ length: 1, repeated: false });

    await store.saveCheckpoint("new", "1", { scope: "s", startedAt: Date.now() });
    expect(await store.eraseScope?.("s")).toBe(1);
    expect(await store.findCheckpoints(["plain", "new"])).toEqual(new Map([["plain", '{"summary":"sin dueño"}']]));
    await store.chats?.create({ id: "new", scope: "s", user: null, activity: "{}", marks: ["new"] }, null);
    expect(await store.chats?.find(["new"])).toMatchObject([{ id: "new" }]);
  });

  it("reads the chats, scopes and tombstones of database format 2", async () => {
    const store = await open(dump(2));
    const chat = { id: "chat-1", scope: "caller", user: "clienta-ñ", revision: 1, activity: '{"length":3}' };
    expect(await store.chats?.find(["b"])).toMatchObject([chat]);
    expect(await store.chats?.load("chat-1")).toMatchObject({ ...chat, state: '{"turn":2}' });
    expect(await store.chats?.delete({ scope: "caller", user: "clienta-ñ" })).toEqual(["chat-1"]);
    await store.saveCheckpoint("late", "1", { scope: "erased", startedAt: 0 });
    expect(await store.findCheckpoints(["owned", "late"])).toEqual(new Map([["owned", '{"summary":"con dueño"}']]));
    expect(await store.eraseScope?.("kept")).toBe(1);
  });

  it("does not migrate a database that has lost a table", async () => {
    const store = await open(`${dump(1)} DROP TABLE summarizer_keys;`);
    await expect(store.load("ticket-1")).rejects.toThrow("has lost its table summarizer_keys. Nothing was changed");
  });
}
