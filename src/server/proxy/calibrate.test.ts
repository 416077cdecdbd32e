import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { longChat, proxied, sendEvents } from "../../../test/support/mock-upstream.js";
import { sizeOf, tokens } from "../../../test/support/wire.js";

const [CHAT, RESPONSES, MESSAGES] = ["/v1/chat/completions", "/v1/responses", "/v1/messages"];
const whole = (usage, response) => response.end(JSON.stringify({ usage }, null, 2));
const cached = (count) => ({ input_tokens: 4, cache_creation_input_tokens: 6, cache_read_input_tokens: count - 10 });

/** A provider that counts `scale` tokens for each of ours. `send` gives what it would count of a chat that just fits. */
async function counting(scale, path, answer, options = {}) {
  const countOf = ({ messages, input, tools }) =>
    Math.floor(scale * (sizeOf("openai-chat", { messages: messages ?? input }) + tokens(JSON.stringify(tools) ?? "")));
  const { upstream, server } = await proxied(
    ({ summary, body }, response) => (summary ? undefined : answer(countOf(body), response)),
    { settings: { maxTokens: 1000 }, ...options },
  );
  return async (fields = {}) => {
    const body = { model: "m", [path === RESPONSES ? "input" : "messages"]: longChat(21), ...fields };
    await (await server.send(path, body)).text();
    return countOf({ ...upstream.chats().at(-1).body, tools: undefined });
  };
}

test.each([
  ["a chat answer", CHAT, (count, response) => whole({ prompt_tokens: count }, response)],
  [
    "a compressed answer",
    CHAT,
    (count, response) =>
      response.setHeader("content-encoding", "gzip").end(gzipSync(`{"usage":{"prompt_tokens":${count}}}`)),
  ],
  [
    "a chat stream",
    CHAT,
    (count, response) => sendEvents(response, [{ usage: null }, { usage: { prompt_tokens: count } }, "[DONE]"]),
  ],
  [
    "a stream that comes a few bytes at a time",
    CHAT,
    async (count, response) => {
      response.setHeader("content-type", "text/event-stream");
      for (const piece of `data: {}\r\n\r\ndata: {"usage": {"prompt_tokens": ${count}}}\r\n\r\n`.match(/.{1,5}/gs)) {
        await new Promise((resolve) => response.write(piece, resolve));
      }
      return response.end();
    },
  ],
  ["a response", RESPONSES, (count, response) => whole({ input_tokens: count }, response)],
  [
    "a streamed response",
    RESPONSES,
    (count, response) =>
      sendEvents(response, [{ type: "response.completed", response: { usage: { input_tokens: count } } }]),
  ],
  ["Claude's cached tokens", MESSAGES, (count, response) => whole(cached(count), response)],
  [
    "Claude's stream",
    MESSAGES,
    (count, response) =>
      sendEvents(response, [
        { type: "message_start", message: { usage: cached(count) } },
        { type: "message_delta", usage: { input_tokens: 4, output_tokens: 9 } },
      ]),
  ],
])("the usage in %s brings the next request within the budget", async (_, path, answer) => {
  const send = await counting(1.5, path, answer);
  expect(await send()).toBeGreaterThan(1000);
  expect(await send()).toBeLessThanOrEqual(1000);
});

const inChat = (count, response) => whole({ prompt_tokens: count }, response);

test.each([undefined, "extractive"])("each model has its own correction (summaries by %s)", async (model) => {
  const send = await counting(1.5, CHAT, inChat, { model });
  await send();
  expect(await send({ model: "other" })).toBeGreaterThan(1000);
  expect(await send()).toBeLessThanOrEqual(1000);
});

test.each([
  ["tool definitions", 1, [{ type: "function", function: { name: "find", description: "Finds it. ".repeat(500) } }]],
  ["what a provider's own tool reads", 3, [{ type: "web_search" }]],
])("%s never pass for a difference in counting", async (_, scale, tools) => {
  const send = await counting(scale, CHAT, inChat);
  const first = await send({ tools });
  expect(await send({ tools })).toBe(first);
});
