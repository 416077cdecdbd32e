// Anthropic's top-level `cache_control` writes the cache up to the request's last block.
import { expect, test } from "vitest";
import { longChat, proxied } from "../../../test/support/mock-upstream.js";

const cache_control = { type: "ephemeral", ttl: "1h" };
const asks = (order) => ({ role: "user", content: `What did I say about ${order}?` });
const marks = (value) => JSON.stringify(value).split("cache_control").length - 1;
/** What the cache is keyed by: to the provider a text is one block, and a mark is no part of it. */
const texts = (messages) => messages.map(({ content }) => [content].flat().map((block) => block.text ?? block));

async function start(recall: "auto" | false = "auto") {
  const { server, upstream } = await proxied(undefined, { settings: { recall, maxTokens: 1500 } });
  async function send(messages, fields = {}) {
    const body = JSON.stringify({ model: "m", cache_control, messages, ...fields });
    const { status, headers } = await server.send("/v1/messages", body);
    expect(status).toBe(200);
    return { ...upstream.chats().at(-1), given: body, chat: headers.get("x-summarizer-chat") };
  }
  return { send, upstream };
}

test.each([
  ["", {}],
  [", in a body with a long number", { metadata: { user_id: "12345678901234567890" } }],
])("the mark goes before the passages, so the next turn finds what was cached%s", async (_, fields) => {
  const { send, upstream } = await start();
  const history = [...longChat(50), { role: "assistant", content: "It is on its way." }, asks("ORD-7002")];
  const first = await send(history, fields);
  const paid = upstream.summaries().length;
  const second = await send([...history, { role: "assistant", content: "That you waited." }, asks("ORD-7004")], fields);

  for (const { body } of [first, second]) {
    expect(JSON.stringify(body.messages.at(-1))).toContain("Earlier messages");
    expect(body.messages.at(-2).content.at(-1).cache_control).toEqual(cache_control);
    expect(marks(body)).toBe(1);
  }
  const cached = texts(first.body.messages.slice(0, -1));
  expect(texts(second.body.messages).slice(0, cached.length)).toEqual(cached);
  expect([second.chat, upstream.summaries().length]).toEqual([first.chat, paid]);
});

test("with nothing recalled, the mark is on the last block", async () => {
  const { send } = await start();
  const { body } = await send([...longChat(50).slice(0, -1), { role: "user", content: "gracias" }]);
  expect(body.messages.at(-1).content).toEqual([{ type: "text", text: "gracias", cache_control }]);
  expect(marks(body)).toBe(1);
});

test("a request that fits goes byte for byte", async () => {
  const { bytes, given } = await (await start()).send(longChat(2));
  expect(String(bytes)).toBe(given);
});

test.each([
  ["without recall", false, []],
  [
    "in a tool loop, whose steps share their passages",
    "auto",
    [
      { role: "assistant", content: [{ type: "tool_use", id: "a", name: "find", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "In transit." }] },
    ],
  ],
] as const)("the field stays %s", async (_, recall, loop) => {
  const { body } = await (await start(recall)).send([...longChat(50), ...loop]);
  expect([body.cache_control, marks(body)]).toEqual([cache_control, 1]);
});
