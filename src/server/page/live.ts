// The conversations of the proxy.
import { z } from "zod";
import { type Exchange, readQuery } from "../common/exchange.js";
import { linesOf } from "./lines.js";

const CHATS = z.object({ user: z.string().optional(), limit: z.coerce.number().int().min(1).max(1000) });

export async function listChats(exchange: Exchange) {
  const { chats, caller } = exchange;
  const found = await chats.list(caller, readQuery(CHATS, exchange));
  const listed = found.chats.map((chat) => ({ ...chat, failure: chats.failures.of(chat) }));
  return { chats: listed, more: Boolean(found.next) };
}

export async function readChat({ chats, caller, context, options }: Exchange) {
  const { input, ...chat } = await chats.get(caller, context.req.query("id") ?? "");
  const held: "kept" | "gone" | "off" = input ? "kept" : options.inspect ? "gone" : "off";
  return { ...chat, input: held, failure: chats.failures.of(chat) };
}

/** A chat is asked for again every few seconds, so its input, which may be large, has a route of its own. */
export async function readChatInput({ chats, caller, context, summarizers }: Exchange) {
  const { input } = await chats.get(caller, context.req.query("id") ?? "");
  const { messages = [], ...beside } = input ?? {};
  const system = input?.system === undefined ? [] : [{ role: "system", content: input.system }];
  return {
    // These have no positions: a message's place in the input is not its place in the conversation.
    lines: linesOf([...system, ...messages], summarizers.withoutModel.settings, []),
    /** The messages as they were sent, after the system prompt and the tools if those went beside them. */
    exact: [...(Object.keys(beside).length > 0 ? [beside] : []), ...messages],
  };
}
