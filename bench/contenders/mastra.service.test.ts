import { expect, test } from "vitest";
import type { Chat, Message } from "../data.js";
import { filler } from "../filler.js";
import { textOf } from "../measures.js";
import { histories, replay } from "../replay.js";
import { mastraTuned } from "./mastra.js";

function round(at: number): Message[] {
  const track = { name: "track", arguments: `{ "orders": [{ "id": "AB-${at}" }], "by": "post" }` };
  return [
    { role: "user", content: `Where is order AB-${at}?` },
    { role: "assistant", content: null, tool_calls: [{ id: "reused", type: "function", function: track }] },
    { role: "tool", tool_call_id: "reused", content: `AB-${at} is in transit. ${filler(300)}` },
    ...(at % 3 ? [{ role: "assistant" as const, content: "It is on its way." }] : []),
  ];
}
const chat: Chat = {
  id: "parcels",
  messages: [{ role: "system", content: "Be brief." }, ...Array.from({ length: 11 }, (_, at) => round(at)).flat()],
};

test("Mastra's model receives the recording as it is, while that is under the threshold", async () => {
  let next = mastraTuned.start(100_000, () => Promise.reject(new Error("Nothing is to be observed.")), ["track"]);
  for (const history of histories(chat)) {
    const step = await next(history);
    expect(step.input).toEqual(history);
    next = step.next;
  }
});

test("its observer reads what leaves, and a question leaves no trace", async () => {
  const options = { budget: 4000, model: async () => "Parcels were tracked.", thorough: true };
  const { ends, unread, invalid } = await replay(mastraTuned, [chat], options);
  expect([unread.total > 0, unread.hits, invalid.hits]).toEqual([true, 0, 0]);
  const ask = async (content: string) =>
    textOf((await ends[0]?.next([...chat.messages, { role: "user", content }], { aside: true }))?.input ?? []);
  expect(await ask("First question?")).toMatch(/Parcels were tracked.*First question\?$/s);
  expect(await ask("Second question?")).not.toContain("First question?");
});
