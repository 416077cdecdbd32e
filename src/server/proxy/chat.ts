import { type Fields, fieldsOf } from "../../core/base/fields.js";
import type { Summarizer } from "../../core/summarizer.js";
import type { ProviderApi } from "../apis/provider-api.js";
import { readUsage } from "../apis/shared.js";
import type { Exchange } from "../common/exchange.js";
import { describeError } from "../common/monitor.js";
import { readProviderPath } from "../http/provider-path.js";
import { Refusal } from "../http/refusal.js";
import { calibrate } from "./calibrate.js";
import { type Attempt, forward } from "./forward.js";
import { answerWithOwnModel } from "./own-model.js";
import { type Received, receive } from "./received.js";
import { type Chat, type Shortened, shorten, shortenByHalf, summarizerFor } from "./shorten.js";
import { type AnswerListener, watchAnswer } from "./watch-answer.js";

/** Answers a chat request: shortens its messages, sends it on, and tries once more if the model finds it too long. */
export async function answerChat(exchange: Exchange, api: ProviderApi): Promise<void> {
  const { context, incoming, outgoing, caller, chats } = exchange;
  const path = readProviderPath(context.req.url, incoming.url ?? "");
  if (!path) return;
  const received = await receive(exchange, api, path);
  const held = api.heldUpstream?.(received.fields);
  if (held) return passUntouched(received, held);
  const request = api.readRequest(received.fields);
  const resolved = chats.outputItems.resolve(caller, request.messages);
  if (!resolved) return passUntouched(received, "item_reference");

  const chat: Chat = { ...received, ...request, ...resolved };
  const summarizer = summarizerFor(chat);
  let shortened = await shorten(chat, summarizer);
  chats.failures.watch(shortened.id, shortened.report, outgoing);
  let attempt = await send(chat, shortened, summarizer);
  let retried = false;
  if (attempt.overflow) {
    const shorter = await shortenByHalf(chat, shortened);
    retried = shorter.report.tokensAfter < shortened.report.tokensAfter;
    if (retried) {
      shortened = shorter;
      attempt = await send(chat, shorter, summarizer);
    }
  }
  const { tokensBefore, tokensAfter, summarized } = shortened.report;
  context.set("details", { tokensBefore, tokensAfter, summarized, retried });
  await attempt.deliver(outgoing, reportHeaders(shortened, retried));
}

/** Part of the conversation is not here to be read. `reason` names the field that stands for it. */
async function passUntouched(received: Received, reason: string): Promise<void> {
  const { upstream, context, outgoing, path, write, controller } = received;
  if (!upstream) {
    const message = `This server does not hold what "${reason}" refers to. Send the whole conversation, with store: false.`;
    throw new Refusal(400, "invalid_input", message);
  }
  context.set("details", { skipped: reason });
  const request = { method: "POST", path, ...write(), repeatable: false, signal: controller.signal };
  (await forward(upstream, request)).deliver(outgoing, { "x-summarizer-skipped": reason });
}

function send(chat: Chat, shortened: Shortened, summarizer: Summarizer): Promise<Attempt> {
  const { upstream, path, fields, addsInput, controller } = chat;
  const { changes } = shortened;
  const listener = listenTo(chat, shortened, summarizer);
  if (!upstream) return answerWithOwnModel(chat, { ...fields, ...changes }, listener);
  // Tools that the provider runs may act on the world.
  const request = { method: "POST", path, ...chat.write(changes), repeatable: !addsInput, signal: controller.signal };
  return forward(upstream, request, (response) => watchAnswer(response, listener));
}

function listenTo(chat: Chat, { id, report, noteReply }: Shortened, summarizer: Summarizer): AnswerListener {
  const { chats, monitor, api, caller, fields } = chat;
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
    wantsEvery: noteReply !== undefined,
    read(part) {
      if (noteReply) gatherReply(part);
      // A stream may report twice: Ollama's first count is an estimate, and Claude's last may leave out the cache.
      const reported = fieldsOf(fieldsOf(part.message ?? part.response ?? part).usage ?? part.usage);
      for (const [name, count] of Object.entries(reported)) if (count) usage[name] = count;
      if (fields.store === false) return;
      for (const item of api.readOutputItems?.(part) ?? []) chats.outputItems.remember(caller, id, item);
    },
    end: () => calibrate(summarizer, report, chat, readUsage(usage).inputTokens ?? 0),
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
