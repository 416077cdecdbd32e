import { z } from "zod";
import type { ChatDescription } from "../../core/engine/chat/describe.js";
import { LONGEST_USER } from "../../core/engine/users/ticket.js";
import { refuseWhenBusy } from "../common/busy.js";
import type { Exchange } from "../common/exchange.js";
import { CONVERSATION_HEADER, headerText, userOf } from "../http/headers.js";
import { type Endpoint, endpoint } from "./endpoint.js";
import * as schemas from "./schemas.js";

const user = z
  .string("Name one user, as ?user=ID")
  .min(1, "Name one user, as ?user=ID")
  .max(LONGEST_USER)
  .describe("The customer, as their requests name them.");
const cursor = z.string().regex(/^\d{1,15}\.\w{1,128}$/, "Pass the next of the page before");

function show({ summary, record, report, updatedAt, ...rest }: ChatDescription): z.infer<typeof schemas.chat> {
  const time = new Date(updatedAt).toISOString();
  return { ...rest, updatedAt: time, summary: summary ?? null, record: record ?? null, report: report ?? null };
}

async function showOne({ chats, caller, id }: Exchange & { id: string }): Promise<z.infer<typeof schemas.inspected>> {
  const { input = null, ...chat } = await chats.get(caller, id);
  return { ...show(chat), input };
}

function readCursor(text: string): { updatedAt: number; id: string } {
  const [time, id = ""] = text.split(".");
  return { updatedAt: Number(time), id };
}

export const CHAT_ENDPOINTS: Record<string, Endpoint> = {
  prepare: endpoint({
    method: "post",
    path: "/v1/prepare",
    summary: "Fit a conversation that you keep into the budget",
    body: schemas.turn.extend({
      messages: schemas.messages,
      user: z.string().optional().describe("The customer, by whom /v1/chats finds and erases the conversation."),
    }),
    headers: z.object({
      [CONVERSATION_HEADER]: z.string().optional().describe("Your own name for the conversation."),
      ...schemas.userHeaders.shape,
    }),
    result: schemas.prepared.extend({ chat: z.string().describe("Its id in /v1/chats.") }),
    async run({ body: { messages: given, ...turn }, headers, caller, chats, controller, summarizers }) {
      const summarizer = summarizers.forClientHistory(caller, { model: turn.model });
      const user = userOf(turn.user, headers);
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
    query: z.strictObject({ user: user.optional(), after: cursor.optional(), limit: schemas.limit.default(20) }),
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
    query: z.strictObject({ user }),
    result: z.object({ deleted: schemas.count.describe("The number of chats.") }),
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
    result: schemas.deleted,
    run: async ({ id, caller, chats }) => ({ deleted: (await chats.erase(caller, { id })) > 0 }),
  }),
  correctChat: endpoint({
    method: "post",
    path: "/v1/chats/:id/correct",
    summary: "Replace a chat's summary, or remove or pin facts: all of it, or none",
    body: schemas.correction,
    result: schemas.inspected,
    async run(input) {
      await input.chats.correct(input.caller, input.id, input.body);
      return showOne(input);
    },
  }),
};
