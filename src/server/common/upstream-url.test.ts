import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { longChat, mockUpstream, testServer } from "../../../test/support/mock-upstream.js";

/** A server whose `--upstream` has this path, before a provider that serves only these paths, or else all. */
async function serverAt(path: string, served?: string[]) {
  const upstream = await mockUpstream(({ url }, response) =>
    served && !served.includes(url) ? response.writeHead(404).end(url) : undefined,
  );
  const server = await testServer({ upstream: upstream.url + path });
  return { server, urls: () => upstream.received.map(({ url }) => url) };
}

test.each([
  ["", "/v1", "/v1"],
  ["/v1", "/v1", "/v1"],
  ["/v1beta/openai/", "/v1beta/openai", "/v1beta/openai"],
  ["/openai", "/openai/v1", "/openai/v1"],
  ["/anthropic", "/anthropic/v1", "/anthropic/v1"],
  ["/serving-endpoints", "/serving-endpoints", "/serving-endpoints/v1"],
  ["/chat/completions", "", ""],
])("under %j, OpenAI's client reaches %j and Anthropic's %j, summaries too", async (path, openAiBase, claudeBase) => {
  const { server, urls } = await serverAt(path);
  const openai = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "k" });
  await openai.chat.completions.create({ model: "m", messages: longChat(20, "A") });
  await openai.embeddings.create({ model: "e", input: "a", encoding_format: "float" });
  const anthropic = new Anthropic({ baseURL: server.url, apiKey: "k" });
  await anthropic.messages.create({ model: "m", max_tokens: 9, messages: longChat(20, "B") });
  await anthropic.models.retrieve("m");
  expect(urls()).toEqual([
    ...["/chat/completions", "/chat/completions", "/embeddings"].map((route) => openAiBase + route),
    ...["/messages", "/messages", "/models/m"].map((route) => claudeBase + route),
  ]);
});

test.each([
  ["", "/chat/completions"],
  ["/openai", "/openai/chat/completions"],
  ["/api", "/api/v1/chat/completions"],
])("under %j, a chat and its summary find %s after a 404", async (path, served) => {
  const { server, urls } = await serverAt(path, [served]);
  const { status } = await server.send("/v1/chat/completions", { model: "m", messages: longChat(20) });
  expect([status, urls().filter((url) => url === served).length]).toEqual([200, 2]);
});

test("of two 404s the client gets the first, and no other route is tried without its version", async () => {
  const { server, urls } = await serverAt("", ["/admin"]);
  expect(await (await server.send("/v1/models")).text()).toBe("/v1/models");
  expect((await server.send("/v1/admin")).status).toBe(404);
  expect(urls()).toEqual(["/v1/models", "/models", "/v1/admin"]);
});
