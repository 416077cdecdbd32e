import assert from "node:assert";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { SlotChange, SlotFilter, SlotStore } from "../../src/core/state/slot-store.js";
import type { Fixture } from "./store-conformance.js";

type Given = Partial<Omit<SlotChange, "request">> & { id: string; activity?: string; marks?: string[] };

/** Commits to scope "s" with no user, unless told otherwise. A new slot, or a change with `marks`, has a request. */
export function commit(slots: SlotStore, given: Given, startedAt = Date.now()): ReturnType<SlotStore["commit"]> {
  const { activity = "{}", marks, ...change } = given;
  const request = marks || change.revision === undefined ? { activity, marks: marks ?? [] } : undefined;
  return slots.commit({ scope: "s", user: null, revision: undefined, request, ...change }, startedAt);
}

export function sortedIds(slots: { id: string }[]): string[] {
  return slots.map(({ id }) => id).sort();
}

/** The part of `storeConformance` that is about keeping and finding slots. */
export function chatConformance(current: () => Fixture): void {
  const slots = () => current().store.slots;
  const peer = () => current().peer.slots;
  const either = (index: number) => (index % 2 ? slots() : peer());
  const save = (given: Given) => commit(slots(), given);
  const load = async (id: string) => (await peer().load(id)) ?? assert.fail(`No slot ${id}`);
  const found = async (...marks: string[]) => sortedIds(await peer().find(marks));
  const listed = async (filter: SlotFilter) => sortedIds(await peer().list(filter, { limit: 100 }));
  const erased = async (filter: SlotFilter) => sortedIds(await slots().erase(filter));

  describe("slots", () => {
    it("holds nothing for an unknown slot", async () => {
      for (const id of ["c", "a\0b"]) expect(await slots().load(id)).toBeUndefined();
      expect(await save({ id: "c", revision: 0, state: "{}", marks: ["a"] })).toBe("conflict");
      expect([await found("a"), await found(), await listed({ scope: "s" })]).toEqual([[], [], []]);
      expect(await erased({ scope: "s", id: "a\0b" })).toEqual([]);
    });

    it("keeps what it is given, and a request changes all but the state", async () => {
      expect(await save({ id: "c", scope: "", state: ' {"ñ":1}', marks: ["a", "b", "a"] })).toBe("saved");
      const { state, ...header } = await load("c");
      expect(state).toBe(' {"ñ":1}');
      const { updatedAt } = header;
      expect(header).toEqual({ id: "c", scope: "", user: null, revision: 0, activity: "{}", updatedAt });
      expect(await peer().find(["a", "b", "z"])).toEqual([header]);
      await setTimeout(3);
      expect(await save({ id: "c", revision: 0, user: "ana", activity: "[]", marks: ["b", "c"] })).toBe("saved");
      const second = await load("c");
      expect(second).toMatchObject({ scope: "s", user: "ana", activity: "[]", revision: 1, state });
      expect(second.updatedAt).toBeGreaterThan(updatedAt);
      expect([await found("a"), await found("b"), await found("c")]).toEqual([[], ["c"], ["c"]]);
      await save({ id: "c", revision: 1, marks: [] });
      expect(await found("a", "b", "c")).toEqual([]);
    });

    it("keeps the activity, time and marks when a commit has no request, and replaces the scope and user", async () => {
      await save({ id: "c", user: "ana", activity: "[]", marks: ["a"] });
      const first = await load("c");
      await setTimeout(3);
      await save({ id: "c", scope: "other", revision: 0, state: "1" });
      expect(await load("c")).toEqual({ ...first, scope: "other", user: null, revision: 1, state: "1" });
      expect([await found("a"), await listed({ scope: "other" })]).toEqual([["c"], ["c"]]);
      expect([await listed({ scope: "s" }), await listed({ scope: "other", user: "ana" })]).toEqual([[], []]);
    });

    it.each([
      ["inserts", undefined, 0],
      ["updates", 0, 1],
    ])("lets one of many racing %s win, with its own user, state and marks", async (_, revision, next) => {
      if (revision !== undefined) {
        await save({ id: "c" });
        expect(await load("c")).toMatchObject({ state: null });
      }
      const names = Array.from("0123456789");
      const outcomes = await Promise.all(
        names.map((name, at) => commit(either(at), { id: "c", revision, user: name, state: name, marks: [name] })),
      );
      expect(outcomes.toSorted()).toEqual([...Array(9).fill("conflict"), "saved"]);
      const winner = `${outcomes.indexOf("saved")}`;
      expect(await load("c")).toMatchObject({ revision: next, user: winner, state: winner });
      expect(await found(winner)).toEqual(["c"]);
      expect(await found(...names.filter((name) => name !== winner))).toEqual([]);
    });

    it("finds, for each mark, the 8 slots that took it last", async () => {
      for (const id of "abcdefghijk") await save({ id, marks: ["hello", `own ${id}`] });
      await save({ id: "a", revision: 0, marks: ["hello"] });
      expect((await found("hello")).join("")).toBe("defghijk");
      await save({ id: "a", revision: 1, marks: [] });
      await save({ id: "a", revision: 2, marks: ["hello"] });
      expect((await found("hello")).join("")).toBe("aefghijk");
      expect((await found("hello", "own b", "own k")).join("")).toBe("abefghijk");
      await erased({ scope: "s", id: "k" });
      expect((await found("hello")).join("")).toBe("adefghij");
    });

    it("finds the slot that it holds among 1,000 marks", async () => {
      await save({ id: "c", marks: ["7"] });
      expect(await found(...Array.from({ length: 1000 }, (_, index) => `${index}`))).toEqual(["c"]);
    });

    it("lists and finds newest first and then by id, in pages", async () => {
      vi.useFakeTimers({ toFake: ["Date"] });
      onTestFinished(() => void vi.useRealTimers());
      for (const ids of ["z", "baC", "m"]) {
        vi.advanceTimersByTime(1);
        for (const id of ids) await save({ id, marks: ["a"] });
      }
      const all = await peer().list({ scope: "s" }, { limit: 9 });
      expect(all.map(({ id }) => id).join("")).toBe("mCabz");
      expect(await peer().find(["a"])).toEqual(all);
      for (const [at, after] of all.entries()) {
        expect(await peer().list({ scope: "s" }, { after, limit: 2 })).toEqual(all.slice(at + 1, at + 3));
      }
    });

    it("lists and erases by scope, id and any text as a user, and nothing beside", async () => {
      const users = ["", "ana", "Ana", "ana ", "%", "null", "a\0b", "\ud83d", "\ufffd", "ñ".repeat(5000)];
      await save({ id: "anonymous" });
      await save({ id: "foreign", scope: "S", user: "ana" });
      for (const [at, user] of users.entries()) await save({ id: `${at}`, user });
      expect(await erased({ scope: "s", id: "foreign" })).toEqual([]);
      expect(await erased({ scope: "s", id: "1", user: "Ana" })).toEqual([]);
      expect(await listed({ scope: "s", id: "1" })).toEqual(["1"]);
      for (const [at, user] of users.entries()) {
        expect(await peer().list({ scope: "s", user }, { limit: 9 })).toMatchObject([{ id: `${at}`, user }]);
        expect(await erased({ scope: "s", user })).toEqual([`${at}`]);
      }
      expect(await erased({ scope: "s" })).toEqual(["anonymous"]);
      expect(await listed({ scope: "S" })).toEqual(["foreign"]);
    });

    it("expires slots by their last request, and counts them as checkpoints", async () => {
      for (const id of ["old", "visited"]) await save({ id, marks: ["a"] });
      await setTimeout(3);
      const before = Date.now();
      await save({ id: "old", revision: 0, state: "{}" });
      await save({ id: "visited", revision: 0, marks: ["a"] });
      expect(await current().store.expire(before)).toEqual({ threads: 0, checkpoints: 1 });
      expect([await found("a"), await listed({ scope: "s" })]).toEqual([["visited"], ["visited"]]);
      expect(await commit(slots(), { id: "old", revision: 1, state: "{}" }, 0)).toBe("conflict");
      await current().store.expire(Infinity);
      expect((await current().countRows?.()) ?? 0).toBe(0);
    });
  });
}
