import type { ProviderApi } from "../apis/provider-api.js";
import type { Answerable } from "../chats/chats.js";
import { describeError, type Monitor } from "../common/monitor.js";
import type { AnswerListener } from "./watch-answer.js";

/** Gathers a reply's text, and has it stored once it is whole. Half a promise would mislead, so one that breaks off is not. */
export function replyReader(
  api: ProviderApi,
  { noteReply }: Answerable,
  monitor: Monitor,
): AnswerListener["readEvery"] {
  if (!noteReply) return undefined;
  let reply = "";
  return (part) => {
    const { text, isLast } = api.readReply(part);
    reply += text;
    if (!isLast || !reply) return;
    noteReply(reply).catch((error: unknown) => monitor.log("error", "reply_not_stored", describeError(error)));
    reply = "";
  };
}
