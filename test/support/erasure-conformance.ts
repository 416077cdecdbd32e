import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import type { Fixture } from "./store-conformance.js";

const owner = (scope: string) => ({ scope, startedAt: Date.now() });

/** The part of `storeConformance` that is about removing checkpoints. */
export function erasureConformance(current: () => Fixture): void {
  const held = async (...keys: string[]) => [...(await current().peer.findCheckpoints(keys)).keys()].sort();

  describe("erasure", () => {
    it("deletes checkpoints by key", async () => {
      const { store } = current();
      for (const key of ["a", "b", "c\0"]) await store.saveCheckpoint(key, "1", owner("s"));
      await store.deleteCheckpoints?.([]);
      await store.deleteCheckpoints?.(["a", "c\0", "unknown"]);
      expect(await held("a", "b", "c\0")).toEqual(["b"]);
    });

    it("erases one scope's checkpoints", async () => {
      const { store, peer } = current();
      for (const key of ["a", "b"]) await store.saveCheckpoint(key, "1", owner("s"));
      await store.saveCheckpoint("other", "1", owner("S"));
      await store.saveCheckpoint("unowned", "1");
      expect([await peer.eraseScope?.("s"), await peer.eraseScope?.("s")]).toEqual([2, 0]);
      expect(await held("a", "b", "other", "unowned")).toEqual(["other", "unowned"]);
    });

    it("refuses work that began before an erasure, and takes work that began right after", async () => {
      const { store, peer } = current();
      for (let round = 0; round < 15; round++) {
        const [stale, other] = [owner("s"), owner("other")];
        await Promise.all([
          store.saveCheckpoint("racing", "1", stale),
          peer.eraseScope?.("s"),
          store.saveCheckpoint("also racing", "1", stale),
        ]);
        await store.saveCheckpoint("fresh", "1", owner("s"));
        await store.saveCheckpoint("late", "1", stale);
        await store.saveCheckpoint(`other ${round}`, "1", other);
        const kept = ["fresh", `other ${round}`];
        expect(await held("racing", "also racing", "late", ...kept)).toEqual(kept);
      }
    });

    it("remembers an erasure until it expires", async () => {
      const { store, countRows } = current();
      const stale = owner("s");
      await setTimeout(3);
      await store.eraseScope?.("s");
      await store.expire(stale.startedAt);
      await store.saveCheckpoint("late", "1", stale);
      expect(await held("late")).toEqual([]);
      expect(await store.expire(Infinity)).toEqual({ threads: 0, checkpoints: 0 });
      expect((await countRows?.()) ?? 0).toBe(0);
    });
  });
}
