import type { Context } from "hono";
import { type Fields, fieldsOf } from "../../core/base/fields.js";
import type { ProviderApi } from "../apis/provider-api.js";
import { describeError } from "../common/monitor.js";
import type { Env, Services } from "../common/services.js";
import { readProviderPath } from "../http/provider-path.js";
import { Refusal } from "../http/refusal.js";
import { calibrate } from "./calibrate.js";
import { type Attempt, forward } from "./forward.js";
import { answerWithOwnModel } from "./own-model.js";
import { type Received, receive } from "./received.js";
import { type Chat, type Shortened, shorten, shortenByHalf, summarizerFor } from "./shorten.js";
import { type AnswerListener, watchAnswer } from "./watch-answer.js";

/** Answers a chat request: shortens its messages, sends it on, and tries once more if the model finds it too long. */
export async function answerChat(context: Context<Env>, api: ProviderApi, services: Services): Promise<Response> {
  const path = readProviderPath(context.req.url, context.env.incoming.url ?? "");
  if (!path) return context.notFound();
  const received = await receive(context, { api, path }, services.options.maxBodyBytes);
  const held = api.heldUpstream?.(received.fields);
  if (held) return passUntouched(context, received, held, services);
  const request = api.readRequest(received.fields);
  const resolved = services.chats.outputItems.resolve(received.caller, request.messages);
  if (!resolved) return passUntouched(context, received, "item_reference", services);

  const chat: Chat = { ...received, ...request, ...resolved };
  const summarizer = summarizerFor(services, chat);
  function attemptWith(shortened: Shortened): Promise<Attempt> {
    const learn = (inputTokens: number): void => calibrate(summarizer, shortened.report, chat, inputTokens);
    return send(services, chat, shortened, listenTo(services, chat, shortened, learn));
  }

  let shortened = await shorten(services, chat, summarizer);
  services.chats.failures.watch(shortened.id, shortened.report, context.env.outgoing);
  let attempt = await attemptWith(shortened);
  let retried = false;
  if (attempt.overflow) {
    const shorter = await shortenByHalf(services, chat, shortened);
    retried = shorter.report.tokensAfter < shortened.report.tokensAfter;
    if (retried) {
      shortened = shorter;
      attempt = await attemptWith(shorter);
    }
  }
  const { tokensBefore, tokensAfter, summarized } = shortened.report;
  context.set("details", { tokensBefore, tokensAfter, summarized, retried });
  return attempt.deliver(context, reportHeaders(shortened, retried));
}

/** Part of the conversation is not here to be read. `reason` names the field that stands for it. */
async function passUntouched(
  context: Context<Env>,
  { path, write, controller: { signal } }: Received,
  reason: string,
  { upstream }: Services,
): Promise<Response> {
  if (!upstream) {
    const message = `This server does not hold what "${reason}" refers to. Send the whole conversation, with store: false.`;
    throw new Refusal(400, "invalid_input", message);
  }
  context.set("details", { skipped: reason });
  const attempt = await forward(upstream, { method: "POST", path, ...write(undefined), repeatable: false, signal });
  return attempt.deliver(context, { "x-summarizer-skipped": reason });
}

async function send(
  services: Services,
  chat: Chat,
  { changes }: Shortened,
  listener: AnswerListener,
): Promise<Attempt> {
  const { api, caller, path, fields, controller } = chat;
  const { signal } = controller;
  if (!services.upstream) {
    const model = await services.chatModel(caller);
    return answerWithOwnModel(model, { api, fields: { ...fields, ...changes }, signal, listener });
  }
  // Tools that the provider runs may act on the world.
  const request = { method: "POST", path, ...chat.write(changes), repeatable: !chat.addsInput, signal };
  return forward(services.upstream, request, (response) => watchAnswer(response, listener));
}

function listenTo(
  { chats, monitor }: Services,
  chat: Chat,
  shortened: Shortened,
  learn: (inputTokens: number) => void,
): AnswerListener {
  const { api, caller, fields } = chat;
  const { id, noteReply } = shortened;
  const usage: Fields = {};
  let reply = "";

  /** Has the reply stored once it is whole. Half a promise would mislead, so one that breaks off is not. */
  function gatherReply(part: Fields): void {
    const { text, isLast } = api.readReply(part);
    reply += text;
    if (!isLast || !reply) return;
    noteReply?.(reply).catch((error: unknown) => monitor.log("error", "reply_not_stored", describeError(error)));
    reply = "";
  }

  return {
    read(part) {
      // A stream may report twice: Ollama's first count is an estimate, and Claude's last may leave out the cache.
      const reported = fieldsOf(fieldsOf(part.message ?? part.response ?? part).usage ?? part.usage);
      for (const [name, count] of Object.entries(reported)) if (count) usage[name] = count;
      if (fields.store === false) return;
      for (const item of api.readOutputItems?.(part) ?? []) chats.outputItems.remember(caller, id, item);
    },
    readEvery: noteReply && gatherReply,
    end: () => learn(api.readInputTokens({ usage }) ?? 0),
  };
}

function reportHeaders({ id, report }: Shortened, retried: boolean): Record<string, string> {
  const { tokensBefore, tokensAfter, summarized, warnings } = report;
  const headers: Record<string, string> = {
    "x-summarizer-chat": id,
    "x-summarizer-tokens-before": String(tokensBefore),
    "x-summarizer-tokens-after": String(tokensAfter),
  };
  if (summarized) headers["x-summarizer-summarized"] = "true";
  if (retried) headers["x-summarizer-retried"] = "true";
  if (warnings.length > 0) headers["x-summarizer-warnings"] = [...new Set(warnings.map(({ code }) => code))].join(", ");
  return headers;
}
