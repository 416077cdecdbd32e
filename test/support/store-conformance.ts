import assert from "node:assert";
import { setTimeout } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import type { Store } from "../../src/core/state/store.js";
import { chatConformance, commit } from "./chat-conformance.js";
import { erasureConformance } from "./erasure-conformance.js";

export interface Fixture {
  store: Store;
  /** The same data through a connection of its own, as a second server would see it. */
  peer: Store;
  /** The rows in all tables but the one that holds the format version. */
  countRows?: () => Promise<number>;
}

const times = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));
const terms = (...messages: Record<string, number>[]) => messages.map((weights) => new Map(Object.entries(weights)));
/** Text that does not compress, since PostgreSQL compresses a long index entry to make it fit. */
const noise = (length: number) =>
  times(length, (index) => String.fromCodePoint(0x4e00 + ((index * 7919) % 20_000))).join("");
/** In the order that `list` must give. */
const AWKWARD = [
  "",
  " ",
  '"',
  "#",
  "$1",
  "%",
  "'; DROP TABLE x; --",
  "007",
  "7",
  "A",
  "NULL",
  "\\",
  "_",
  "__proto__",
  "a",
  "a ",
  "a%",
  "a\\",
  "a_",
  "ab",
  "a\u{10FFFF}z",
  "b",
  "{a,b}",
  "ñ",
  noise(512),
  "\uFF5E",
  "😀",
];

/** What every `Store` must do. `create` gives an empty one. */
export function storeConformance(name: string, create: () => Fixture | Promise<Fixture>): void {
  describe(`${name} conforms`, () => {
    let store: Store;
    let peer: Store;
    let countRows: Fixture["countRows"];
    beforeEach(async () => {
      ({ store, peer, countRows } = await create());
    });
    afterEach(() => Promise.all([store.close(), peer.close()]));

    const either = (index: number) => (index % 2 ? store : peer);
    const load = async (id = "t") => (await store.load(id)) ?? assert.fail(`No thread ${id}`);
    const texts = async (id = "t") => (await peer.read(id, [[0, Infinity]])).map(({ json }) => json);
    const positions = async (...ranges: [number, number][]) =>
      (await store.read("t", ranges)).map((message) => message.position);
    const ids = async (options?: Parameters<Store["list"]>[0]) => (await store.list(options)).map(({ id }) => id);
    async function fill(id: string) {
      await store.append(id, ["0", "1"], "key");
      await store.index(await load(id), terms({ a: 1 }, { a: 2 }));
      await store.commit(await load(id), "{}");
    }

    chatConformance(() => ({ store, peer, countRows }));
    erasureConformance(() => ({ store, peer, countRows }));

    it("holds nothing for an unknown thread", async () => {
      expect(await store.load("t")).toBeUndefined();
      expect(await texts()).toEqual([]);
      expect(await store.postings("t", ["a"], 9, 9)).toEqual([[]]);
      expect(await store.delete("t")).toBe(false);
      expect(await ids()).toEqual([]);
    });

    it("creates a thread on its first append, even an empty one, and hands out snapshots", async () => {
      const start = Date.now();
      expect(await store.append("t", [])).toEqual({ length: 0, repeated: false });
      const first = await load();
      expect(await store.append("t", ["1", "2"])).toEqual({ length: 2, repeated: false });
      expect(first).toMatchObject({ id: "t", revision: 0, length: 0, indexed: 0, state: null });
      expect(first.updatedAt).toBeGreaterThanOrEqual(start);
      expect(await load()).toEqual({ ...first, length: 2, updatedAt: expect.any(Number) });
    });

    it("returns JSON character for character", async () => {
      const jsons = [
        '{ "b":1.0,\n"a":1e400, "a":2 }',
        "null",
        "1.10",
        JSON.stringify("\0\ud83d \\ ' $1 😀"),
        JSON.stringify("ñ".repeat(5e6)),
      ];
      await store.append("t", jsons);
      expect(await texts()).toEqual(jsons);
      for (const [index, json] of jsons.entries()) {
        await store.commit(await load(), json);
        await commit(store.slots, { id: `${index}`, state: json });
        expect([(await load()).state, (await peer.slots.load(`${index}`))?.state]).toEqual([json, json]);
      }
    });

    it("reads ranges in order, each message once", async () => {
      await store.append("t", times(10, String));
      await store.append("other", times(10, String));
      expect(await positions([8, 99], [1, 4], [2, 3], [3, 5], [7, 6], [6, 6])).toEqual([1, 2, 3, 4, 8, 9]);
      expect(await positions([-5, 1])).toEqual([0]);
      expect(await positions()).toEqual([]);
    });

    it("appends 100,000 messages at once", async () => {
      const messages = times(100_000, (index) => `{"content":"${index}"}`);
      expect(await store.append("t", messages)).toEqual({ length: 100_000, repeated: false });
      expect((await texts()).join()).toBe(messages.join());
    });

    it("keeps concurrent appends whole, each at the position that it was told", async () => {
      const results = await Promise.all(times(40, (index) => either(index).append("t", [`${index}`, `${index}.5`])));
      const stored = await texts();
      expect(stored).toHaveLength(80);
      expect(results.map(({ length }) => stored.slice(length - 2, length))).toEqual(
        times(40, (index) => [`${index}`, `${index}.5`]),
      );
    });

    it("stores a key once for each thread, even when it arrives many times at once", async () => {
      const results = await Promise.all(times(20, (index) => either(index).append("t", ["1"], "key")));
      expect(results.filter(({ repeated }) => !repeated)).toHaveLength(1);
      expect(results.map(({ length }) => length)).toEqual(times(20, () => 1));
      await store.append("t", ["2"]);
      const before = await load();
      await setTimeout(3);
      expect(await store.append("t", ["3"], "key")).toEqual({ length: 1, repeated: true });
      expect(await load()).toEqual(before);
      expect(await texts()).toEqual(["1", "2"]);
      expect(await store.append("other", ["1"], "key")).toEqual({ length: 1, repeated: false });
    });

    it("lets one of many competing commits win, with its own removal, and keeps the appends", async () => {
      await store.append("t", times(10, String));
      const thread = await load();
      await peer.append("t", ["10"]);
      const won = await Promise.all(
        times(10, (index) => either(index).commit(thread, `${index}`, { from: 0, to: 10, keep: [index] })),
      );
      const winner = `${won.indexOf(true)}`;
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await load()).toMatchObject({ state: winner, revision: 1, length: 11 });
      expect(await texts()).toEqual([winner, "10"]);
    });

    it("empties the index on a removal only, and never renumbers", async () => {
      await Promise.all([fill("t"), fill("other")]);
      expect((await load()).indexed).toBe(2);
      await store.commit(await load(), "{}", { from: 1, to: 2, keep: [] });
      await store.append("t", ["2"]);
      expect(await positions([0, 9])).toEqual([0, 2]);
      expect((await load()).indexed).toBe(0);
      expect(await store.postings("t", ["a"], 9, 9)).toEqual([[]]);
      expect((await store.postings("other", ["a"], 9, 9))[0]).toHaveLength(2);
      expect(await texts("other")).toEqual(["0", "1"]);
    });

    it("indexes each position once, and gives the newest postings first", async () => {
      await store.append("t", times(4, String));
      const thread = await load();
      const won = await Promise.all(times(6, (index) => either(index).index(thread, terms({ a: 1 }, {}))));
      expect(won.filter(Boolean)).toHaveLength(1);
      await store.index(await load(), terms({ a: 0.1 + 0.2, b: 1e-9 }, { a: 4 }));
      expect(await store.postings("t", ["b", "none", "a", "b"], 3, 9)).toEqual([
        [[2, 1e-9]],
        [],
        [
          [2, 0.1 + 0.2],
          [0, 1],
        ],
        [[2, 1e-9]],
      ]);
      expect(await store.postings("t", ["a"], Infinity, 1)).toEqual([[[3, 4]]]);
      expect(await store.postings("t", ["a"], 9, 0)).toEqual([[]]);
      expect(await store.postings("t", [], 9, 9)).toEqual([]);
    });

    it("refuses work begun before a delete, even once the id is in use again", async () => {
      await store.append("t", ["1"], "key");
      const stale = await load();
      expect(await peer.delete("t")).toBe(true);
      expect([await store.commit(stale, "{}"), await store.index(stale, terms({ a: 1 }))]).toEqual([false, false]);
      expect(await store.append("t", ["2"], "key")).toEqual({ length: 1, repeated: false });
      expect(await store.commit(stale, "{}", { from: 0, to: 1, keep: [] })).toBe(false);
      expect(await store.index(stale, terms({ a: 1 }))).toBe(false);
      expect(await texts()).toEqual(["2"]);
    });

    it("leaves nothing of a deleted thread, whatever races with the delete", async () => {
      await fill("other");
      // The one tombstone that every delete of this id shares.
      await store.delete("t");
      const rows = await countRows?.();
      for (let round = 0; round < 15; round++) {
        await fill("t");
        const thread = await load();
        await Promise.all([
          peer.index(thread, terms({ b: 1 })),
          peer.append("t", ["2"], "late"),
          store.delete("t"),
          peer.append("t", ["3"]),
        ]);
        expect(await texts()).toHaveLength((await store.load("t"))?.length ?? 0);
        await store.delete("t");
      }
      expect(await store.postings("t", ["a", "b"], 9, 9)).toEqual([[], []]);
      expect(await texts("other")).toEqual(["0", "1"]);
      expect(await countRows?.()).toBe(rows);
    });

    it.each([true, false])("refuses what started before a delete (of a thread that exists: %s)", async (exists) => {
      const deleted = { name: "SummarizerError", code: "thread_deleted" };
      const startedAt = Date.now();
      if (exists) await store.append("t", ["1"], "key", startedAt);
      expect(await peer.delete("t")).toBe(exists);
      await expect(store.append("t", ["2"], "late", startedAt)).rejects.toMatchObject(deleted);
      await expect(store.load("t", startedAt)).rejects.toMatchObject(deleted);
      expect([await peer.list(), (await countRows?.()) ?? 1]).toEqual([[], 1]);

      expect(await store.append("t", ["3"], "late", Date.now())).toEqual({ length: 1, repeated: false });
      await expect(store.append("t", ["4"], "late", startedAt)).rejects.toMatchObject(deleted);
      await expect(store.load("t", startedAt)).rejects.toMatchObject(deleted);
      expect(await store.load("t", Date.now())).toMatchObject({ length: 1 });
      expect(await texts()).toEqual(["3"]);
      expect(await store.append("T", ["5"], undefined, startedAt)).toEqual({ length: 1, repeated: false });
    });

    it("keeps no append that started before a racing delete, and takes one that starts right after", async () => {
      for (let round = 0; round < 40; round++) {
        const id = `${round}`;
        if (round % 2) await store.append(id, ["0"]);
        const startedAt = Date.now();
        const append = (): Promise<unknown> =>
          store
            .append(id, times(200, String), undefined, startedAt)
            .catch((error: unknown) => expect(error).toMatchObject({ code: "thread_deleted" }));
        const racing = [append(), setTimeout(round % 4).then(append)];
        await setTimeout(round % 3);
        await peer.delete(id);
        await Promise.all([...racing, store.append(id, ['"fresh"'], undefined, Date.now())]);
        expect(await peer.read(id, [[0, Infinity]])).toEqual([{ position: 0, json: '"fresh"' }]);
      }
    });

    it("remembers a delete until that expires", async () => {
      const startedAt = Date.now();
      await store.delete("t");
      await store.expire(startedAt);
      await expect(peer.append("t", ["1"], undefined, startedAt)).rejects.toMatchObject({ code: "thread_deleted" });
      await store.expire(Infinity);
      expect((await countRows?.()) ?? 0).toBe(0);
      expect(await peer.append("t", ["1"], undefined, startedAt)).toEqual({ length: 1, repeated: false });
    });

    it("lists any ids by code point, with a literal prefix, in pages", async () => {
      for (const id of AWKWARD.toReversed()) await store.append(id, [JSON.stringify(id)]);
      expect(await ids()).toEqual(AWKWARD);
      expect(await store.list({ prefix: "b" })).toEqual([await load("b")]);
      for (const [index, id] of AWKWARD.entries()) {
        expect(await texts(id)).toEqual([JSON.stringify(id)]);
        expect(await ids({ prefix: id })).toEqual(AWKWARD.filter((other) => other.startsWith(id)));
        const later = AWKWARD.slice(index + 1);
        expect(await ids({ after: id, limit: 2 })).toEqual(later.slice(0, 2));
        expect(await ids({ after: id, prefix: "a" })).toEqual(later.filter((other) => other.startsWith("a")));
      }
    });

    it("takes any text as a key, a term or a mark", async () => {
      const id = noise(512);
      const keys = [...AWKWARD, noise(5000), `${noise(5000)}.`, "a\0b", "a\0c", "\ud83d", "\ufffd"];
      for (const [index, key] of keys.entries()) {
        expect(await store.append(id, ["1"], key)).toEqual({ length: index + 1, repeated: false });
        expect(await store.append(id, ["1"], key)).toEqual({ length: index + 1, repeated: true });
        await commit(store.slots, { id: `${index}`, marks: [key] });
      }
      await store.index(
        await load(id),
        keys.map((key) => new Map([[key, 1]])),
      );
      expect(await store.postings(id, keys, 99, 9)).toEqual(keys.map((_, index) => [[index, 1]]));
      for (const [index, key] of keys.entries()) {
        expect(await store.slots.find([key])).toMatchObject([{ id: `${index}` }]);
      }
    });

    it("expires what was last written before a time, once, when two servers try", async () => {
      await Promise.all([fill("old"), ...times(250, (index) => store.append(`old ${index}`, ["1"]))]);
      for (const id of ["appended", "committed"]) await store.append(id, ["1"]);
      for (const id of ["old", "saved"]) await commit(store.slots, { id, marks: ["a"] });
      await setTimeout(3);
      await store.append("appended", ["2"]);
      await store.commit(await load("committed"), "{}");
      await commit(store.slots, { id: "saved", revision: 0, marks: ["a"] });
      const { updatedAt } = await load("appended");
      const [a, b] = await Promise.all([store.expire(updatedAt), peer.expire(updatedAt)]);
      expect([a.threads + b.threads, a.checkpoints + b.checkpoints]).toEqual([251, 1]);
      expect(await ids()).toEqual(["appended", "committed"]);
      expect(await store.slots.find(["a"])).toMatchObject([{ id: "saved" }]);
      expect(await store.expire(Infinity)).toEqual({ threads: 2, checkpoints: 1 });
      if (countRows) expect(await countRows()).toBe(0);
    });

    it("finishes the writes under way before it closes, and may be closed twice", async () => {
      const writes = Promise.all(times(30, (index) => store.append("t", [`${index}`])));
      await Promise.all([store.close(), store.close()]);
      expect(await texts()).toHaveLength(30);
      await writes;
    });
  });
}
