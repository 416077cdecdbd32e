import { expect, it } from "vitest";
import { commit } from "../../../test/support/chat-conformance.js";
import { storeConformance } from "../../../test/support/store-conformance.js";
import { memoryStore } from "./memory.js";

storeConformance("memoryStore", () => {
  const store = memoryStore();
  return { store, peer: store };
});

it("forgets the slots whose last request is oldest once they outgrow its capacity", async () => {
  const { slots } = memoryStore();
  const state = JSON.stringify("x".repeat(12_000_000));
  for (const id of ["visited", "unvisited"]) await commit(slots, { id, state, marks: ["a"] });
  await commit(slots, { id: "visited", revision: 0, marks: ["a"] });
  await commit(slots, { id: "unvisited", revision: 0, state });
  await commit(slots, { id: "new", marks: ["a"] });
  await commit(slots, { id: "new", revision: 0, state });
  expect((await slots.find(["a"])).map(({ id }) => id).sort()).toEqual(["new", "visited"]);
});

it("still refuses work from before an erasure after more erasures than it keeps", async () => {
  const { slots } = memoryStore();
  const startedAt = Date.now();
  await slots.erase({ scope: "s" });
  const later = Date.now();
  await Promise.all(Array.from({ length: 10_000 }, (_, scope) => slots.erase({ scope: `${scope}` })));
  expect(await commit(slots, { id: "late" }, startedAt)).toBe("erased");
  expect(await commit(slots, { id: "fresh" }, later)).toBe("saved");
});
