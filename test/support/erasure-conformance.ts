import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import type { SlotFilter } from "../../src/core/state/slot-store.js";
import { commit, sortedIds } from "./chat-conformance.js";
import type { Fixture } from "./store-conformance.js";

/** The user of each slot that scope "s" holds before an erasure. */
const HELD = { ana1: "ana", ana2: "ana", luis1: "luis", nobody1: null };
/** The user of each slot that work under way is about to add. */
const NEW = { newAna: "ana", newLuis: "luis", newEva: "eva", newNobody: null };

/** Each erasure, and the slots whose work it refuses. */
const COVERED: [Omit<SlotFilter, "scope">, string[]][] = [
  [{}, [...Object.keys(HELD), ...Object.keys(NEW)]],
  [{ user: "ana" }, ["ana1", "ana2", "newAna"]],
  [{ user: "eva" }, ["newEva"]],
  [{ id: "ana1" }, ["ana1", "newAna"]],
  [{ id: "nobody1" }, ["nobody1", "newNobody"]],
  [{ id: "newLuis" }, ["newLuis"]],
  [{ id: "foreign" }, []],
  [{ id: "ana1", user: "ana" }, ["ana1", "newAna"]],
  [{ id: "ana1", user: "luis" }, []],
  [{ id: "newEva", user: "eva" }, ["newEva"]],
];

/** The part of `storeConformance` that is about erasing slots. */
export function erasureConformance(current: () => Fixture): void {
  const slots = () => current().store.slots;
  const peer = () => current().peer.slots;

  describe("erasure", () => {
    it("returns what the slots held, once", async () => {
      await commit(slots(), { id: "a", user: "ana", activity: "[]", state: '"ñ"' });
      await commit(slots(), { id: "b" });
      const held = [await slots().load("a"), await slots().load("b")];
      const erased = (await Promise.all([slots().erase({ scope: "s" }), peer().erase({ scope: "s" })])).flat();
      expect(erased.sort((a, b) => a.id.localeCompare(b.id))).toEqual(held);
      expect(await slots().load("a")).toBeUndefined();
    });

    it.each(COVERED)("by %j refuses the earlier work of %j, and no other", async (filter, covered) => {
      for (const [id, user] of Object.entries(HELD)) await commit(slots(), { id, user });
      await commit(slots(), { id: "foreign", scope: "S", user: "ana" });
      const startedAt = Date.now();
      await peer().erase({ scope: "s", ...filter });

      for (const [id, user] of Object.entries({ ...HELD, ...NEW })) {
        const change = { id, user, revision: id in HELD ? 0 : undefined, state: "1" };
        const expected = covered.includes(id) ? ["erased", undefined] : ["saved", "1"];
        expect([await commit(slots(), change, startedAt), (await peer().load(id))?.state], id).toEqual(expected);
      }
      expect(await commit(slots(), { id: "foreign", scope: "S", user: "ana", revision: 0 }, startedAt)).toBe("saved");
      expect(await commit(slots(), { id: "newForeign", scope: "S", user: "ana" }, startedAt)).toBe("saved");
    });

    it("covers an id that it removed, under any scope or user, even once the id is in use again", async () => {
      await commit(slots(), { id: "c", user: "ana" });
      const startedAt = Date.now();
      await peer().erase({ scope: "s", user: "ana" });
      expect(await commit(slots(), { id: "c", scope: "other", user: "luis" }, startedAt)).toBe("erased");
      expect(await commit(slots(), { id: "c", revision: 0 })).toBe("conflict");
      expect(await commit(slots(), { id: "c", state: "1" })).toBe("saved");
      expect(await commit(slots(), { id: "c", revision: 0, state: "2" }, startedAt)).toBe("erased");
      expect(await peer().load("c")).toMatchObject({ revision: 0, state: "1" });
    });

    it.each([{}, { user: "ana" }, { id: "held" }])(
      "by %j leaves nothing of the work that races with it, and takes work that began right after",
      async (filter) => {
        const ana = { user: "ana", marks: ["a"] };
        for (let round = 0; round < 15; round++) {
          await commit(slots(), { id: "held", ...ana });
          const startedAt = Date.now();
          await Promise.all([
            commit(slots(), { id: "held", revision: 0, ...ana, marks: ["b"] }, startedAt),
            commit(slots(), { id: "racing", ...ana }, startedAt),
            peer().erase({ scope: "s", ...filter }),
            commit(slots(), { id: "held", revision: 1, ...ana, marks: ["c"] }, startedAt),
          ]);
          expect(await commit(slots(), { id: "fresh", ...ana })).toBe("saved");
          expect(await commit(slots(), { id: "late", ...ana }, startedAt)).toBe("erased");
          // A slot that was added before an erasure by id is another conversation.
          if ("id" in filter) await peer().erase({ scope: "s", id: "racing" });
          expect(sortedIds(await peer().find(["a", "b", "c"]))).toEqual(["fresh"]);
          expect(sortedIds(await peer().erase({ scope: "s" }))).toEqual(["fresh"]);
        }
        await current().store.expire(Infinity);
        expect((await current().countRows?.()) ?? 0).toBe(0);
      },
    );

    it("either removes a slot that is moving to another scope, and says so, or lets it move", async () => {
      for (let round = 0; round < 15; round++) {
        const id = `${round}`;
        await commit(slots(), { id });
        const startedAt = Date.now();
        const [erased, outcome] = await Promise.all([
          peer().erase({ scope: "s" }),
          commit(slots(), { id, scope: "other", revision: 0 }, startedAt),
        ]);
        const expected = erased.length > 0 ? ["erased", undefined] : ["saved", "other"];
        expect([outcome, (await peer().load(id))?.scope]).toEqual(expected);
      }
    });

    it("is remembered until it expires", async () => {
      const { store, countRows } = current();
      const startedAt = Date.now();
      await setTimeout(3);
      await slots().erase({ scope: "s" });
      await store.expire(startedAt);
      expect(await commit(slots(), { id: "late" }, startedAt)).toBe("erased");
      expect(await store.expire(Infinity)).toEqual({ threads: 0, checkpoints: 0 });
      expect((await countRows?.()) ?? 0).toBe(0);
      expect(await commit(slots(), { id: "late" }, startedAt)).toBe("saved");
    });
  });
}
