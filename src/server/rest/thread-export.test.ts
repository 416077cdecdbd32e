import { expect, onTestFinished, test, vi } from "vitest";
import { longChat, testServer } from "../../../test/support/mock-upstream.js";

test("an export is posted back as it is, with its days and pins", async () => {
  const { json } = await testServer({ model: "extractive" });
  vi.setSystemTime("2025-03-03T10:00:00Z");
  onTestFinished(() => void vi.useRealTimers());
  await json("/v1/threads/first/messages", { messages: longChat(12) });
  vi.useRealTimers();
  await json("/v1/threads/first/correct", { pin: ["No vouchers"] });
  const before = await json("/v1/threads/first/prepare", {});
  expect(before.report.record).toMatch(/2025-03-03.*No vouchers/s);

  const exported = await json("/v1/threads/first/export");
  expect(await json("/v1/threads/copy/messages", exported)).toEqual({ length: 23, repeated: false });
  expect((await json("/v1/threads/copy/prepare", {})).messages).toEqual(before.messages);
  expect(await json("/v1/threads/copy/export")).toMatchObject({ messages: longChat(12), times: exported.times });
});

test.each([{ times: [null] }, { times: [null, null, "Monday"] }, { pins: [" "] }, { mesages: [] }])(
  "stores nothing of an export with %j",
  async (fault) => {
    const { send, store } = await testServer({ model: "extractive" });
    expect((await send("/v1/threads/copy/messages", { messages: longChat(2), ...fault })).status).toBe(400);
    expect(await store.list()).toEqual([]);
  },
);
