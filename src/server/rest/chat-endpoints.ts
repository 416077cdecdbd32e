import type { z } from "zod";
import type { ChatDescription } from "../../core/engine/chat/describe.js";
import { refuseWhenBusy } from "../common/busy.js";
import type { Exchange } from "../common/exchange.js";
import { CONVERSATION_HEADER, headerText, USER_HEADER } from "../http/headers.js";
import * as schemas from "./chat-schemas.js";
import { type Endpoint, endpoint } from "./endpoint.js";
import { correction, deleted } from "./schemas.js";

function show({ summary, record, report, updatedAt, ...rest }: ChatDescription): z.infer<typeof schemas.chat> {
  const time = new Date(updatedAt).toISOString();
  return { ...rest, updatedAt: time, summary: summary ?? null, record: record ?? null, report: report ?? null };
}

async function showOne({ chats, caller, id }: Exchange & { id: string }): Promise<z.infer<typeof schemas.inspected>> {
  const { input = null, ...chat } = await chats.get(caller, id);
  return { ...show(chat), input };
}

function readCursor(cursor: string): { updatedAt: number; id: string } {
  const [time, id = ""] = cursor.split(".");
  return { updatedAt: Number(time), id };
}

export const CHAT_ENDPOINTS: Record<string, Endpoint> = {
  prepare: endpoint({
    method: "post",
    path: "/v1/prepare",
    summary: "Fit a conversation that you keep into the budget",
    body: schemas.list,
    headers: schemas.listHeaders,
    result: schemas.prepared,
    async run({ body: { messages: given, ...turn }, headers, caller, chats, controller, summarizers }) {
      const summarizer = summarizers.forClientHistory(caller, { model: turn.model });
      const user = turn.user || headerText(headers[USER_HEADER]);
      const conversation = headerText(headers[CONVERSATION_HEADER]);
      const { id, messages, system, report } = await refuseWhenBusy(controller, (options) =>
        chats.prepare(summarizer, caller, given, { ...turn, ...options, user, conversation }),
      );
      return { chat: id, messages, system, report };
    },
  }),
  listChats: endpoint({
    method: "get",
    path: "/v1/chats",
    summary: "List the conversations of the proxy and /v1/prepare, newest first",
    query: schemas.chatsQuery,
    result: schemas.chats,
    async run({ query: { user, after, limit }, caller, chats }) {
      const page = await chats.list(caller, { user, after: after ? readCursor(after) : undefined, limit });
      return { chats: page.chats.map(show), next: page.next ? `${page.next.updatedAt}.${page.next.id}` : null };
    },
  }),
  deleteUsersChats: endpoint({
    method: "delete",
    path: "/v1/chats",
    summary: "Erase all the chats of one user",
    query: schemas.userQuery,
    result: schemas.erased,
    run: async ({ query, caller, chats }) => ({ deleted: await chats.erase(caller, query) }),
  }),
  getChat: endpoint({
    method: "get",
    path: "/v1/chats/:id",
    summary: "Read a chat's summary, record and last report",
    result: schemas.inspected,
    run: showOne,
  }),
  deleteChat: endpoint({
    method: "delete",
    path: "/v1/chats/:id",
    summary: "Erase a chat from the store and the caches",
    result: deleted,
    run: async ({ id, caller, chats }) => ({ deleted: (await chats.erase(caller, { id })) > 0 }),
  }),
  correctChat: endpoint({
    method: "post",
    path: "/v1/chats/:id/correct",
    summary: "Replace a chat's summary, or remove or pin facts: all of it, or none",
    body: correction,
    result: schemas.inspected,
    async run(input) {
      await input.chats.correct(input.caller, input.id, input.body);
      return showOne(input);
    },
  }),
};
