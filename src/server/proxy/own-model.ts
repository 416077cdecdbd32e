import type { LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { Context } from "hono";
import { type SSEMessage, streamSSE } from "hono/streaming";
import { messageOf } from "../../core/base/errors.js";
import type { Fields } from "../../core/base/fields.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import { classifyFailure } from "../../core/summary/failure.js";
import type { ProviderApi, Reply } from "../apis/provider-api.js";
import type { Env } from "../common/services.js";
import { Refusal } from "../http/refusal.js";
import type { Attempt } from "./forward.js";
import type { AnswerListener } from "./watch-answer.js";

interface OwnRequest {
  api: ProviderApi;
  fields: Fields;
  signal: AbortSignal;
  listener: AnswerListener;
}

/** Answers a chat request on a server that has no upstream. */
export async function answerWithOwnModel(
  model: LanguageModelV3,
  { api, fields, signal, listener }: OwnRequest,
): Promise<Attempt> {
  const deltas = generate(model, { ...api.toCallOptions(fields), abortSignal: signal });
  const writer = api.createReplyWriter(model.modelId, fields);
  // Nothing is sent before the first word, so that a model that fails at once gets an error status.
  let next: IteratorResult<string, Reply>;
  try {
    next = await deltas.next();
  } catch (error) {
    return { overflow: (error as Refusal).code === "context_length_exceeded", deliver: () => Promise.reject(error) };
  }

  function finish(reply: Reply): Fields {
    const answer = writer.whole(reply);
    listener.read(answer);
    listener.readEvery?.(answer);
    listener.end();
    return answer;
  }

  async function whole(context: Context<Env>, headers: Record<string, string>): Promise<Response> {
    while (!next.done) next = await deltas.next();
    return context.json(finish(next.value), 200, headers);
  }

  function streamed(context: Context<Env>, headers: Record<string, string>): Response {
    const response = streamSSE(context, async (stream) => {
      async function send(events: SSEMessage[]): Promise<void> {
        for (const event of events) await stream.writeSSE(event);
      }
      await send(writer.start());
      try {
        for (; !next.done; next = await deltas.next()) await send(writer.text(next.value));
        finish(next.value);
        await send(writer.end(next.value));
      } catch (error) {
        await send([writer.fail((error as Refusal).toJSON())]);
      }
    });
    for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
    response.headers.set("cache-control", "no-store");
    // Hono asks to keep the connection, which a server that is stopping must close.
    response.headers.delete("connection");
    return response;
  }
  return { overflow: false, deliver: fields.stream ? streamed : whole };
}

/** Yields the text as it comes, and returns the reply. It throws only a `Refusal`. */
async function* generate(model: LanguageModelV3, options: LanguageModelV3CallOptions): AsyncGenerator<string, Reply> {
  const reply: Reply = { text: "", calls: [], finish: "stop", inputTokens: 0, outputTokens: 0 };
  try {
    for await (const part of (await model.doStream(options)).stream) {
      if (part.type === "error") throw part.error;
      if (part.type === "tool-call") reply.calls.push(part);
      if (part.type === "text-delta" && part.delta) {
        reply.text += part.delta;
        yield part.delta;
      }
      if (part.type === "finish") {
        reply.finish = part.finishReason.unified;
        reply.inputTokens = part.usage.inputTokens.total ?? 0;
        reply.outputTokens = part.usage.outputTokens.total ?? 0;
      }
    }
    return reply;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const status: unknown = Object(error).statusCode;
    // The provider's words about a refused key quote part of it, and the key is the operator's.
    const reason = status === 401 ? "the server's key was refused." : maskSecrets(messageOf(error)).slice(0, 500);
    const message = `The model failed: ${reason}`;
    if (classifyFailure(error).kind === "overflow") throw new Refusal(400, "context_length_exceeded", message);
    throw new Refusal(status === 400 || status === 429 ? status : 502, "model_failed", message);
  }
}
