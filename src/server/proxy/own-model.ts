import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { messageOf } from "../../core/base/errors.js";
import type { Fields } from "../../core/base/fields.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import { classifyFailure } from "../../core/summary/failure.js";
import type { Reply } from "../apis/provider-api.js";
import type { Exchange } from "../common/exchange.js";
import { ownModel } from "../common/services.js";
import { Refusal, toRefusal } from "../http/refusal.js";
import type { Attempt } from "./forward.js";
import type { Received } from "./received.js";
import type { AnswerListener } from "./watch-answer.js";

/** One list with the fields of both OpenAI's and Anthropic's. */
export function listOwnModel({ options }: Exchange): object {
  const data = (typeof options.model === "object" ? [options.model.modelId] : []).map((id) => {
    const openai = { object: "model", created: 0, owned_by: "summarizer-node" };
    return { id, ...openai, type: "model", display_name: id, created_at: new Date(0).toISOString() };
  });
  return { object: "list", data, has_more: false };
}

/** Answers a chat request, which now has these fields, on a server that has no upstream. */
export async function answerWithOwnModel(chat: Received, fields: Fields, listener: AnswerListener): Promise<Attempt> {
  const { api, controller } = chat;
  const model = ownModel(chat);
  const deltas = generate(model, { ...api.toCallOptions(fields), abortSignal: controller.signal });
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
    listener.end();
    return answer;
  }

  async function whole(outgoing: ServerResponse, headers: OutgoingHttpHeaders): Promise<void> {
    while (!next.done) next = await deltas.next();
    const body = Buffer.from(JSON.stringify(finish(next.value)));
    outgoing
      .writeHead(200, { ...headers, "content-type": "application/json", "content-length": body.length })
      .end(body);
  }

  async function streamed(outgoing: ServerResponse, headers: OutgoingHttpHeaders): Promise<void> {
    outgoing.writeHead(200, { ...headers, "content-type": "text/event-stream", "cache-control": "no-store" });
    outgoing.write(writer.start().join(""));
    try {
      for (; !next.done; next = await deltas.next()) outgoing.write(writer.text(next.value).join(""));
      finish(next.value);
      outgoing.end(writer.end(next.value).join(""));
    } catch (error) {
      outgoing.end(writer.fail(toRefusal(error).toJSON()));
    }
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
