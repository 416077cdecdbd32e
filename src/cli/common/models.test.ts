import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { generateText } from "ai";
import { expect, onTestFinished, test, vi } from "vitest";
import { ollamaUrl } from "./model-providers.js";
import { resolveModel } from "./models.js";

vi.mock("node-llama-cpp", () => {
  throw new Error("absent");
});

const replies = {
  completions: { choices: [{ index: 0, message: { role: "assistant", content: "Hola" }, finish_reason: "stop" }] },
  messages: {
    type: "message",
    content: [{ type: "text", text: "Hola" }],
    stop_reason: "end_turn",
    usage: { input_tokens: 1, output_tokens: 1 },
  },
  generateContent: { candidates: [{ content: { role: "model", parts: [{ text: "Hola" }] }, finishReason: "STOP" }] },
};

async function mockProvider(models = ["only"]) {
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    requests.push({ url, headers, body: JSON.parse((await text(request)) || "{}") });
    const reply = { ...replies, models: { data: models.map((id) => ({ id })) } }[url.match(/(\w+)(\?|$)/)?.[1] ?? ""];
    response.writeHead(url.startsWith("/wrong") ? 404 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, host: `127.0.0.1:${(server.address() as any).port}` };
}

const resolve = (spec, env = {}) => resolveModel(spec, { env, log() {} });

async function ask(spec, env = {}) {
  const resolved = await resolve(spec, env);
  expect((await generateText({ model: resolved.model, prompt: "Hi", maxOutputTokens: 9 })).text).toBe("Hola");
  return resolved;
}

test.each([
  ["openai:m", "OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1", "/v1/chat/completions", { authorization: "Bearer key" }],
  ["anthropic:m", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "", "/v1/messages", { "x-api-key": "key" }],
  ["anthropic:m", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "/v1/", "/v1/messages", { "x-api-key": "key" }],
  [
    "google:m",
    "GEMINI_API_KEY",
    "GOOGLE_GEMINI_BASE_URL",
    "",
    "/v1beta/models/m:generateContent",
    { "x-goog-api-key": "key" },
  ],
])("%s reads %s and %s (path '%s')", async (spec, key, base, path, url, headers) => {
  const { host, requests } = await mockProvider();
  expect((await ask(spec, { [key]: "key", [base]: `http://${host}${path}` })).label).toBe(spec);
  expect(requests).toMatchObject([{ url, headers }]);
  await expect(resolve(spec)).rejects.toMatchObject({ code: "invalid_setting", message: expect.stringContaining(key) });
});

test("Ollama keeps the model's tag and states its window", async () => {
  const { host, requests } = await mockProvider();
  const env = { OLLAMA_HOST: host };
  expect(await ask("ollama:qwen2.5:7b", env)).toMatchObject({ contextWindow: 4096, model: { contextWindow: 4096 } });
  expect(requests).toMatchObject([{ url: "/v1/chat/completions", body: { model: "qwen2.5:7b" } }]);
  expect((await resolve("ollama:m", { ...env, OLLAMA_CONTEXT_LENGTH: "32000" })).contextWindow).toBe(32000);
  await expect(resolve("ollama:m", { ...env, OLLAMA_CONTEXT_LENGTH: "32k" })).rejects.toThrow("whole number");
});

test.each([
  [undefined, "http://127.0.0.1:11434/v1"],
  [":8000", "http://127.0.0.1:8000/v1"],
  ["box/ollama", "http://box:11434/ollama/v1"],
  ["[::1]", "http://[::1]:11434/v1"],
  ["https://box/", "https://box/v1"],
])("OLLAMA_HOST %s means %s", (host, url) => expect(ollamaUrl(host)).toBe(url));

test("a server gets SUMMARIZER_API_KEY and never OPENAI_API_KEY", async () => {
  const { host, requests } = await mockProvider();
  await ask(`http://${host}/v1#org/name`, { OPENAI_API_KEY: "openai" });
  await ask(`http://${host}/v1/`, { OPENAI_API_KEY: "openai", SUMMARIZER_API_KEY: "own" });
  expect(requests.map(({ url, headers, body }) => [url, headers.authorization, body.model])).toEqual([
    ["/v1/chat/completions", undefined, "org/name"],
    ["/v1/models", "Bearer own", undefined],
    ["/v1/chat/completions", "Bearer own", "only"],
  ]);
});

test("does not guess among a server's models, and explains a wrong base path", async () => {
  const { host } = await mockProvider(["big", "small"]);
  await expect(resolve(`http://${host}/v1`)).rejects.toThrow(/big, small.*#NAME/);
  await expect(resolve(`http://${host}/wrong`)).rejects.toThrow(/404.*\/v1/);
});

test("labels and errors hold no credentials", async () => {
  const { host, requests } = await mockProvider();
  expect((await ask(`http://${host}/secret/v1?key=secret#m`)).label).toBe(`m at ${host}`);
  expect(requests[0].url).toBe("/secret/v1/chat/completions?key=secret");
  const clean = { code: "invalid_setting", message: expect.not.stringContaining("secret") };
  for (const spec of [`http://me:secret@${host}/v1#m`, `secret:x@${host}`, "http://[secret", "secret".repeat(8)]) {
    await expect(resolve(spec)).rejects.toMatchObject(clean);
  }
  await expect(resolve(`http://${host}/v1`, { SUMMARIZER_API_KEY: "secret\nkey" })).rejects.toMatchObject(clean);
});

test("the flag wins over SUMMARIZER_MODEL", async () => {
  expect((await resolve(undefined, { SUMMARIZER_MODEL: "extractive" })).model).toBe("extractive");
  expect((await resolve("extractive", { SUMMARIZER_MODEL: "openai:m" })).label).toContain("no model");
});

test("an unknown or incomplete name is refused with the choices", async () => {
  await expect(resolve("gpt-4o")).rejects.toThrow(/Unknown model "gpt-4o".*openai:NAME/);
  await expect(resolve("openai:")).rejects.toThrow("Write openai:NAME");
});

test("without the runtime, says what to install or configure", async () => {
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(resolve("local:a/b")).rejects.toThrow("npm install node-llama-cpp");
  const message = expect.stringMatching(/npm install node-llama-cpp[\s\S]*SUMMARIZER_MODEL/);
  await expect(resolve(undefined)).rejects.toMatchObject({ code: "model_unavailable", message });
});
