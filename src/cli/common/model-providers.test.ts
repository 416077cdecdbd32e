import { expect, test } from "vitest";
import { mockUpstream } from "../../../test/support/mock-upstream.js";
import { toGenerate } from "../../adapters/models/generate.js";
import { resolveModel } from "./models.js";

/** Calls a model twice, where the server gives this error for `max_tokens`. Returns the limits that were sent. */
async function limitsSent(spec, message) {
  const upstream = await mockUpstream(({ body }, response) =>
    body.max_tokens
      ? response.writeHead(400).end(JSON.stringify({ error: { message } }))
      : response.end(JSON.stringify({ choices: [{ index: 0, message: { content: "Done." } }] })),
  );
  const env = { OPENAI_API_KEY: "k", OPENAI_BASE_URL: upstream.url };
  const generate = toGenerate((await resolveModel(spec.replace("URL", upstream.url), { env, log() {} })).model);
  const request = { messages: [{ role: "user", content: "Hi" }], maxOutputTokens: 9 };
  const call = () =>
    generate(request).then(
      ({ text }) => text,
      ({ message }) => message,
    );
  const answers = [await call(), await call()];
  return { answers, limits: upstream.received.map(({ body }) => [body.max_tokens, body.max_completion_tokens]) };
}

test.each(["URL#name", "openai:alias"])("%s gets max_completion_tokens once it has asked for it", async (spec) => {
  expect(await limitsSent(spec, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")).toEqual({
    answers: ["Done.", "Done."],
    limits: [
      [9, undefined],
      [undefined, 9],
      [undefined, 9],
    ],
  });
});

test("an overflow that names both fields stays an overflow", async () => {
  const message = "'max_tokens' or 'max_completion_tokens' is too large. This model's maximum context length is 8.";
  expect((await limitsSent("URL#name", message)).answers).toEqual([message, message]);
});
