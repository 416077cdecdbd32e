import { expect, test } from "vitest";
import { longChat, proxied } from "../../../test/support/mock-upstream.js";

const CHAT = "/v1/chat/completions";
const RESPONSES = "/v1/responses";
const MESSAGES = "/v1/messages";
const NO_CACHE = { prompt_cache_options: { mode: "explicit" } };
const GEMINI = { thinking_config: { thinking_budget: 0 } };

test.each([
  [CHAT, { enable_thinking: false }, { enable_thinking: false }],
  [CHAT, { enable_thinking: true, thinking_budget: 9000 }, { enable_thinking: false }],
  [CHAT, { chat_template_kwargs: { thinking: false } }, { chat_template_kwargs: { thinking: false } }],
  [CHAT, { reasoning_effort: "none" }, { reasoning_effort: "none" }],
  [CHAT, { reasoning: { enabled: false } }, { reasoning: { enabled: false } }],
  [CHAT, { extra_body: { google: { ...GEMINI, cached_content: "c" } } }, { extra_body: { google: GEMINI } }],
  [CHAT, { reasoning_effort: "high", reasoning: { max_tokens: 9000 }, prompt_cache_retention: "24h" }, {}],
  [CHAT, { model: "openai/gpt-6-sol" }, NO_CACHE],
  [
    CHAT,
    { providerOptions: { gateway: { caching: "auto", only: ["a"] } } },
    { providerOptions: { gateway: { only: ["a"] } } },
  ],
  [CHAT, { model: "gpt-5.5" }, {}],
  [CHAT, { model: "gpt-35-turbo" }, {}],
  ["/v1/prepare", { model: "gpt-5.6" }, NO_CACHE],
  [RESPONSES, { model: "gpt-5.6" }, NO_CACHE],
  [RESPONSES, { prompt_cache_options: { prewarm: true, ttl: "12h" }, prompt_cache_key: "k" }, NO_CACHE],
  [RESPONSES, { reasoning: { effort: "low", summary: "auto", mode: "pro" } }, { reasoning: { effort: "low" } }],
  [MESSAGES, { thinking: { type: "disabled" } }, { thinking: { type: "disabled" } }],
  [MESSAGES, { thinking: { type: "enabled", budget_tokens: 9000 }, cache_control: { type: "ephemeral" } }, {}],
  [MESSAGES, { output_config: { effort: "low", format: {} } }, { output_config: { effort: "low" } }],
  [MESSAGES, { model: "gpt-5.6" }, {}],
])("the summary call for %s with %j adds %j", async (path, given, expected) => {
  const { upstream, server } = await proxied();
  await server.json(path, { model: "m", [path === RESPONSES ? "input" : "messages"]: longChat(20), ...given });
  const [{ body }] = upstream.summaries();
  const { model, messages, input, system, store, stream, max_tokens, max_output_tokens, ...added } = body;
  expect(added).toEqual(expected);
});

test("refused savings are given up once, and privacy settings are not", async () => {
  const { upstream, server } = await proxied(({ body }, response) =>
    body.prompt_cache_options ? response.writeHead(400).end("prompt_cache_options is not supported") : undefined,
  );
  for (const name of ["A", "B"]) {
    const { headers } = await server.send(CHAT, { model: "gpt-5.6", store: false, messages: longChat(20, name) });
    expect(headers.get("x-summarizer-warnings")).toBeNull();
  }
  expect(upstream.summaries().map(({ body }) => [body.store, "prompt_cache_options" in body])).toEqual([
    [false, true],
    [false, false],
    [false, false],
  ]);
});
