import { z } from "zod";
import type { Fields } from "../../core/base/fields.js";
import { storedSummary } from "../../core/engine/stored-summary.js";
import { decodeMessages } from "../../core/messages/formats/codec.js";
import type { StoredThread } from "../../core/state/store.js";
import { refuseWhenBusy } from "../common/busy.js";
import { listCallersThreads, loadThread, storedId } from "../common/thread-ids.js";
import { userOf } from "../http/headers.js";
import { CHAT_ENDPOINTS } from "./chat-endpoints.js";
import { type Endpoint, endpoint } from "./endpoint.js";
import * as schemas from "./schemas.js";
import { appendOrImport, timesOf } from "./thread-export.js";

function toListItem({ id, length, updatedAt }: StoredThread): { id: string; length: number; updatedAt: string } {
  return { id, length, updatedAt: new Date(updatedAt).toISOString() };
}

function describe(thread: StoredThread, id: string): z.infer<typeof schemas.described> {
  const { summary = null, ...rest } = storedSummary(thread);
  return { ...toListItem(thread), id, summary, ...rest };
}

export const ENDPOINTS: Record<string, Endpoint> = {
  ...CHAT_ENDPOINTS,
  deleteUser: endpoint({
    method: "delete",
    path: "/v1/users/:id",
    summary: "Erase a user's threads and chats, and all that is remembered of them",
    query: z.strictObject({}),
    result: z.object({ deleted: z.int().min(0).describe("The number of threads and chats.") }),
    run: async ({ id, caller, chats }) => ({ deleted: await chats.eraseUser(caller, id) }),
  }),
  brief: endpoint({
    method: "post",
    path: "/v1/brief",
    summary: "Brief a person on a conversation that you keep",
    body: schemas.briefing.extend({ messages: schemas.messages, user: schemas.user }),
    headers: schemas.userHeaders,
    result: schemas.brief,
    run({ body: { messages, model, focus, user }, headers, caller, controller, summarizers }) {
      const summarizer = summarizers.forClientHistory(caller, { model });
      const given = { focus, scope: caller.id, user: userOf(user, headers) };
      return refuseWhenBusy(controller, (options) => summarizer.brief(messages, { ...given, ...options }));
    },
  }),
  listThreads: endpoint({
    method: "get",
    path: "/v1/threads",
    summary: "List your threads, in order of id",
    query: z.object({ after: z.string().optional(), limit: schemas.limit.default(100) }),
    result: z.object({ threads: z.array(schemas.thread), next: schemas.next }),
    async run({ query: { after, limit }, caller, store }) {
      const found = await listCallersThreads(store, caller, { after, limit: limit + 1 });
      const threads = found.slice(0, limit).map(toListItem);
      return { threads, next: found.length > limit ? (threads.at(-1)?.id ?? null) : null };
    },
  }),
  getThread: endpoint({
    method: "get",
    path: "/v1/threads/:id",
    summary: "Read a thread's length, summary and facts",
    result: schemas.described,
    run: async ({ id, caller, store }) => describe(await loadThread(store, caller, id), id),
  }),
  deleteThread: endpoint({
    method: "delete",
    path: "/v1/threads/:id",
    summary: "Delete a thread's messages, summaries, facts and index, and what later conversations carried from it",
    result: schemas.deleted,
    run: async ({ id, caller, chats }) => ({ deleted: await chats.eraseThread(caller, storedId(caller, id)) }),
  }),
  appendMessages: endpoint({
    method: "post",
    path: "/v1/threads/:id/messages",
    summary: "Append messages, creating the thread if need be",
    // An export may be posted as it is.
    body: z.strictObject({
      ...schemas.exported.partial().shape,
      messages: schemas.messages.min(1),
      user: schemas.user,
    }),
    headers: z.object({
      "idempotency-key": z.string().min(1).max(256).optional().describe("A retry with the same key is stored once."),
      ...schemas.userHeaders.shape,
    }),
    result: schemas.appended,
    run: ({ body, headers, id, ...exchange }) =>
      appendOrImport(exchange, id, { ...body, user: userOf(body.user, headers), key: headers["idempotency-key"] }),
  }),
  readMessages: endpoint({
    method: "get",
    path: "/v1/threads/:id/messages",
    summary: "Read one page of a thread's stored messages",
    query: z.object({ from: z.coerce.number().int().min(0).default(0), limit: schemas.limit.default(100) }),
    result: schemas.page,
    async run({ query: { from, limit }, id, caller, store }) {
      const { id: storeId, length } = await loadThread(store, caller, id);
      const rows = await store.read(storeId, [[from, Math.min(length, from + limit)]]);
      const decoded = await decodeMessages(rows.map(({ json }) => json));
      const messages = rows.map(({ position }, at) => ({ position, message: decoded[at] as Fields }));
      return { messages, length, next: from + limit < length ? from + limit : null };
    },
  }),
  prepareThread: endpoint({
    method: "post",
    path: "/v1/threads/:id/prepare",
    summary: "Get what to send to the model now",
    body: schemas.turn.extend({ user: schemas.user }),
    headers: schemas.userHeaders,
    result: schemas.prepared,
    async run({ body: { model, user, ...turn }, headers, caller, controller, id, store, summarizers }) {
      const { id: storeId } = await loadThread(store, caller, id);
      const place = { store, scope: caller.id, user: userOf(user, headers) };
      const thread = summarizers.get(caller, { model }).thread<Fields>(storeId, place).since(caller.arrivedAt);
      return refuseWhenBusy(controller, (options) => thread.prepare({ ...turn, ...options }));
    },
  }),
  briefThread: endpoint({
    method: "post",
    path: "/v1/threads/:id/brief",
    summary: "Brief a person on the whole thread. The agent's window does not change",
    body: schemas.briefing,
    result: schemas.brief,
    async run({ body: { model, focus }, caller, controller, id, store, summarizers }) {
      const { id: storeId } = await loadThread(store, caller, id);
      const thread = summarizers.get(caller, { model }).thread(storeId, { store });
      return refuseWhenBusy(controller, (options) => thread.brief({ focus, ...options }));
    },
  }),
  correctThread: endpoint({
    method: "post",
    path: "/v1/threads/:id/correct",
    summary: "Replace a thread's summary, or remove or pin facts: all of it, or none",
    body: schemas.correction,
    result: schemas.described,
    async run({ body, caller, id, store, summarizers }) {
      const { id: storeId } = await loadThread(store, caller, id);
      await summarizers.withoutModel.thread(storeId, { store }).since(caller.arrivedAt).correct(body);
      return describe(await loadThread(store, caller, id), id);
    },
  }),
  searchThread: endpoint({
    method: "post",
    path: "/v1/threads/:id/search",
    summary: "Find the messages that best match a query",
    body: z.strictObject({ query: z.string().min(1).max(10_000), maxTokens: schemas.count.min(1).optional() }),
    result: schemas.found,
    async run({ body: { query, maxTokens }, id, caller, store, summarizers }) {
      const { id: storeId } = await loadThread(store, caller, id);
      return summarizers.withoutModel.thread(storeId, { store }).search(query, { maxTokens });
    },
  }),
  exportThread: endpoint({
    method: "get",
    path: "/v1/threads/:id/export",
    summary: "Export a whole thread, with its summary and facts",
    result: schemas.exported,
    async run({ id, caller, store, summarizers }) {
      const thread = await loadThread(store, caller, id);
      const messages = await summarizers.withoutModel.thread<Fields>(thread.id, { store }).history();
      return { ...describe(thread, id), messages, times: await timesOf(store, thread) };
    },
  }),
};
