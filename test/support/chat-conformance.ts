import assert from "node:assert";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { ChatFilter, ChatVisit } from "../../src/state/chat-store.js";
import type { Fixture } from "./store-conformance.js";

const request = (given: Partial<ChatVisit> = {}): ChatVisit => ({ user: null, activity: "{}", marks: [], ...given });
const sortedIds = (chats: { id: string }[]) => chats.map(({ id }) => id).sort();

/** The part of `storeConformance` that is about `chats`. */
export function chatConformance(current: () => Fixture): void {
  const chats = () => current().store.chats ?? assert.fail("No chats");
  const peer = () => current().peer.chats ?? assert.fail("No chats");
  const create = (id: string, given?: Partial<ChatVisit>, scope = "s") =>
    chats().create({ id, scope, ...request(given) }, null);
  const found = async (...marks: string[]) => sortedIds(await peer().find(marks));
  const listed = async (filter: ChatFilter) => sortedIds(await peer().list(filter, { limit: 100 }));

  describe("chats", () => {
    it("holds nothing for an unknown chat", async () => {
      for (const id of ["c", "a\0b"]) expect(await chats().load(id)).toBeUndefined();
      expect(await chats().visit("c", request({ marks: ["a"] }))).toBe(false);
      expect(await chats().commit({ id: "c", revision: 0 }, "{}")).toBe(false);
      expect([await found("a"), await found(), await listed({ scope: "s" })]).toEqual([[], [], []]);
      expect(await chats().delete({ scope: "s", id: "a\0b" })).toEqual([]);
    });

    it("keeps what it is given, and a visit changes all but the state", async () => {
      await chats().create({ id: "c", scope: "", ...request({ marks: ["a", "b", "a"] }) }, ' {"ñ":1}');
      const first = (await peer().load("c")) ?? assert.fail("No chat");
      const { state, ...header } = first;
      expect(state).toBe(' {"ñ":1}');
      expect(header).toEqual({
        id: "c",
        scope: "",
        user: null,
        revision: 0,
        activity: "{}",
        updatedAt: header.updatedAt,
      });
      expect(await peer().find(["a", "b", "z"])).toEqual([header]);
      await setTimeout(3);
      expect(await chats().visit("c", { user: "ana", activity: "[]", marks: ["b", "c"] })).toBe(true);
      const second = await peer().load("c");
      expect(second).toMatchObject({ user: "ana", activity: "[]", revision: 0, state });
      expect(second?.updatedAt).toBeGreaterThan(first.updatedAt);
      expect([await found("a"), await found("b"), await found("c")]).toEqual([[], ["c"], ["c"]]);
    });

    it("gives a chat to the first user who names it", async () => {
      await create("c");
      const visits = [chats().visit("c", request({ user: "ana" })), peer().visit("c", request({ user: "luis" }))];
      const won = await Promise.all(visits);
      expect(won.toSorted()).toEqual([false, true]);
      expect(await chats().visit("c", request({ user: null }))).toBe(false);
      expect((await peer().load("c"))?.user).toBe(won[0] ? "ana" : "luis");
    });

    it("lets one of two racing commits win", async () => {
      await create("c");
      expect(await chats().load("c")).toMatchObject({ state: null });
      const won = await Promise.all([chats(), peer()].map((one, at) => one.commit({ id: "c", revision: 0 }, `${at}`)));
      expect(won.toSorted()).toEqual([false, true]);
      expect(await chats().load("c")).toMatchObject({ revision: 1, state: `${won.indexOf(true)}` });
    });

    it("finds, for each mark, the 8 chats that took it last", async () => {
      for (const id of "abcdefghijk") await create(id, { marks: ["hello", `own ${id}`] });
      await chats().visit("a", request({ marks: ["hello"] }));
      expect((await found("hello")).join("")).toBe("aefghijk");
      expect((await found("hello", "own b", "own k")).join("")).toBe("abefghijk");
      await chats().delete({ scope: "s", id: "k" });
      expect((await found("hello")).join("")).toBe("adefghij");
    });

    it("lists newest first and then by id, in pages", async () => {
      vi.useFakeTimers({ toFake: ["Date"] });
      onTestFinished(() => void vi.useRealTimers());
      for (const ids of ["z", "baC", "m"]) {
        vi.advanceTimersByTime(1);
        for (const id of ids) await create(id);
      }
      const all = await peer().list({ scope: "s" }, { limit: 9 });
      expect(all.map(({ id }) => id).join("")).toBe("mCabz");
      for (const [at, after] of all.entries()) {
        expect(await peer().list({ scope: "s" }, { after, limit: 2 })).toEqual(all.slice(at + 1, at + 3));
      }
    });

    it("lists and deletes by scope, id and any text as a user, and nothing beside", async () => {
      const users = ["", "ana", "Ana", "ana ", "%", "null", "a\0b", "\ud83d", "\ufffd", "ñ".repeat(5000)];
      await create("anonymous");
      await create("foreign", { user: "ana" }, "other");
      for (const [at, user] of users.entries()) await create(`${at}`, { user });
      expect(await chats().delete({ scope: "s", id: "foreign" })).toEqual([]);
      expect(await chats().delete({ scope: "s", id: "1", user: "Ana" })).toEqual([]);
      expect(await listed({ scope: "s", id: "1" })).toEqual(["1"]);
      for (const [at, user] of users.entries()) {
        expect(await peer().list({ scope: "s", user }, { limit: 9 })).toMatchObject([{ id: `${at}`, user }]);
        expect(await chats().delete({ scope: "s", user })).toEqual([`${at}`]);
      }
      expect(await chats().delete({ scope: "s" })).toEqual(["anonymous"]);
      expect(await listed({ scope: "other" })).toEqual(["foreign"]);
    });

    it("leaves nothing of a deleted chat, whatever races with the delete", async () => {
      for (let round = 0; round < 15; round++) {
        const id = `${round}`;
        await create(id, { user: "ana", marks: ["a"] });
        await Promise.all([
          peer().visit(id, request({ user: "ana", marks: ["b"] })),
          chats().delete({ scope: "s", user: "ana" }),
          peer().commit({ id, revision: 0 }, "{}"),
          peer().visit(id, request({ user: "ana", marks: ["c"] })),
        ]);
        expect([await chats().load(id), await found("a", "b", "c")]).toEqual([undefined, []]);
      }
      expect((await current().countRows?.()) ?? 0).toBe(0);
    });

    it("expires chats by their last request, and counts them with the checkpoints", async () => {
      for (const id of ["old", "visited"]) await create(id, { marks: ["a"] });
      await setTimeout(3);
      const before = Date.now();
      await chats().visit("visited", request({ marks: ["a"] }));
      expect(await current().store.expire(before)).toEqual({ threads: 0, checkpoints: 1 });
      expect([await found("a"), await listed({ scope: "s" })]).toEqual([["visited"], ["visited"]]);
      await current().store.expire(Infinity);
      expect((await current().countRows?.()) ?? 0).toBe(0);
    });
  });
}
