import { expect, it } from "vitest";
import { storeConformance } from "../../test/support/store-conformance.js";
import { memoryStore } from "./memory.js";

storeConformance("memoryStore", () => {
  const store = memoryStore();
  return { store, peer: store };
});

it("forgets the chats whose last request is oldest once they outgrow its capacity", async () => {
  const { chats } = memoryStore();
  const state = JSON.stringify("x".repeat(12_000_000));
  const request = { user: null, activity: "{}", marks: ["a"] };
  for (const id of ["visited", "unvisited"]) await chats.create({ id, scope: "", ...request }, state);
  await chats.visit("visited", request);
  await chats.create({ id: "new", scope: "", ...request }, null);
  await chats.commit({ id: "new", revision: 0 }, state);
  expect((await chats.find(["a"])).map(({ id }) => id).sort()).toEqual(["new", "visited"]);
});

it("still refuses work from before an erasure after more erasures than it keeps", async () => {
  const store = memoryStore();
  const startedAt = Date.now();
  await Promise.all(Array.from({ length: 10_010 }, (_, scope) => store.eraseScope(`${scope}`)));
  await store.saveCheckpoint("late", "1", { scope: "0", startedAt });
  await store.saveCheckpoint("fresh", "1", { scope: "0", startedAt: Date.now() });
  expect([...(await store.findCheckpoints(["late", "fresh"])).keys()]).toEqual(["fresh"]);
});

it("forgets the least recently used checkpoints once they outgrow its capacity", async () => {
  const store = memoryStore();
  const json = JSON.stringify("x".repeat(12_000_000));
  await store.saveCheckpoint("used", json);
  await store.saveCheckpoint("unused", json);
  await store.findCheckpoints(["used"]);
  await store.saveCheckpoint("new", json);
  expect([...(await store.findCheckpoints(["used", "unused", "new"])).keys()]).toEqual(["used", "new"]);
});
