import { type Fields, stringOf } from "../../core/base/fields.js";
import type { PreparedChat } from "../../core/engine/chat/prepare.js";
import type { Summarizer } from "../../core/summarizer.js";
import type { ChatRequest } from "../apis/provider-api.js";
import type { RequestOptions } from "../chats/chats.js";
import type { Resolved } from "../chats/output-items.js";
import { refuseWhenBusy } from "../common/busy.js";
import type { Overrides } from "../common/options.js";
import { withSummaryRoute } from "../common/upstream-model.js";
import type { Received } from "./received.js";
import { accountOf, summaryRouteOf } from "./summary-route.js";

const LEAST_RETRY_TOKENS = 256;

/** A request whose whole conversation is at hand. */
export interface Chat extends Received, ChatRequest, Resolved {}

export interface Shortened extends Pick<PreparedChat<object>, "id" | "report" | "noteReply"> {
  /** The fields of the request to replace. Absent when it fits as it is. */
  changes: Fields | undefined;
}

export function summarizerFor(chat: Chat, overrides?: Overrides): Summarizer {
  const { summarizers, upstream, api, caller, fields, keepThinking } = chat;
  return summarizers.forClientHistory(caller, {
    api,
    // A server with one model needs no name for it.
    model: upstream && typeof fields.model === "string" ? fields.model : "",
    account: accountOf(chat),
    settings: keepThinking ? { keepThinking, ...overrides } : overrides,
  });
}

export async function shorten(chat: Chat, summarizer: Summarizer, turn?: RequestOptions): Promise<Shortened> {
  const { chats, upstream, api, caller, fields, tools, replyTokens, controller, user, conversation, path } = chat;
  const marked = summarizer.settings.recall === "auto" ? api.spellOutCacheMark?.(fields, chat.messages) : undefined;
  const { messages } = marked ?? chat;
  const system = api.readSystem(fields, summarizer.settings.summaryRole);
  const model = stringOf(fields.model) || path.deployment;
  const given = { system, tools, replyTokens, ...turn, user, conversation, model };
  const prepared = await withSummaryRoute(summaryRouteOf(chat), () =>
    refuseWhenBusy(controller, (added) => chats.prepare(summarizer, caller, messages, { ...given, ...added })),
  );
  const { id, report, noteReply } = prepared;
  const newSystem = prepared.system === system ? undefined : prepared.system;
  const isUnchanged = newSystem === undefined && isSameList(prepared.messages, messages);
  if (upstream && isUnchanged) return { id, report, noteReply, changes: undefined };
  // The server's own model cannot look a reference up.
  const kept = upstream ? chat.restore(prepared.messages) : prepared.messages;
  return { id, report, noteReply, changes: { ...marked?.changes, ...api.writeChanges(fields, kept, newSystem) } };
}

/** There is only one retry, so it halves the messages. `compact` saves that cut, so later turns do not overflow. */
export function shortenByHalf(chat: Chat, { id, report }: Shortened): Promise<Shortened> {
  const { tokensAfter, sections } = report;
  const contextWindow = sections.system + Math.max(LEAST_RETRY_TOKENS, (tokensAfter - sections.system) >> 1);
  const summarizer = summarizerFor(chat, { contextWindow, background: false });
  return shorten(chat, summarizer, { compact: true, tools: null, replyTokens: 0, earlierChat: id });
}

function isSameList(one: object[], other: object[]): boolean {
  return one.length === other.length && one.every((message, index) => message === other[index]);
}
