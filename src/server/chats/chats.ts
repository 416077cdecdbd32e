import { type ChatDescription, describeChat } from "../../engine/chat/describe.js";
import type { ChatOptions, PreparedChat } from "../../engine/chat/prepare.js";
import type { Correction } from "../../engine/correct.js";
import type { ChatFilter, ChatStore } from "../../state/chat-store.js";
import type { Store } from "../../state/store.js";
import type { Summarizer } from "../../summarizer.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import { type ChatInput, LastInputs } from "./inputs.js";
import { OutputItems } from "./output-items.js";
import { isTwin, storeFor, type UnderWay } from "./under-way.js";

/** A longer one might not fit in the URL that erases it. */
export const LONGEST_USER = 1024;
const LONGEST_MODEL = 256;

export interface RequestOptions extends Omit<ChatOptions, "scope"> {
  /** For a request that is prepared a second time: the chat that it was given the first time. */
  earlierChat?: string;
}

type Page = Parameters<ChatStore["list"]>[1];

/** The conversations of the proxy and of `/v1/prepare`. A caller reaches only its own. */
export class CallersChats {
  readonly outputItems = new OutputItems();
  readonly #store: Store;
  readonly #withoutModel: Summarizer;
  readonly #inputs: LastInputs | undefined;
  readonly #running = new Set<UnderWay>();

  constructor(store: Store, withoutModel: Summarizer, { inspect }: { inspect?: boolean }) {
    this.#store = store;
    this.#withoutModel = withoutModel;
    this.#inputs = inspect ? new LastInputs() : undefined;
  }

  async prepare<Message extends object>(
    summarizer: Summarizer,
    caller: Caller,
    messages: readonly Message[],
    { user, model, earlierChat, ...turn }: RequestOptions,
  ): Promise<PreparedChat<Message>> {
    if (user && user.length > LONGEST_USER) {
      throw new Refusal(400, "invalid_input", `The user's id is over ${LONGEST_USER} characters. Send a hash of it.`);
    }
    const names = { scope: caller.id, user: user || null, model: model?.slice(0, LONGEST_MODEL) || null };
    const request: UnderWay = { scope: names.scope, user: names.user, messages, isErased: false };
    this.#running.add(request);
    try {
      if (earlierChat && !(await this.#store.chats?.load(earlierChat))) request.isErased = true;
      const prepared = await summarizer.chats(storeFor(request, this.#store)).prepare(messages, { ...turn, ...names });
      const input = { system: prepared.system, messages: prepared.messages, tools: turn.tools ?? undefined };
      if (request.isErased) {
        // If it was the first to name the chat's user, the erasure did not find that chat.
        await this.erase(caller, { id: prepared.id });
        this.#forget([prepared.id]);
      } else this.#inputs?.set(prepared.id, input, prepared.report);
      return prepared;
    } finally {
      this.#running.delete(request);
    }
  }

  /** `next` is the `after` of the next page, if there is one. */
  async list(
    caller: Caller,
    { user, after, limit }: Page & Pick<ChatFilter, "user">,
  ): Promise<{ chats: ChatDescription[]; next: Page["after"] }> {
    const found = (await this.#store.chats?.list({ scope: caller.id, user }, { after, limit: limit + 1 })) ?? [];
    const chats: ChatDescription[] = [];
    for (const { id } of found.slice(0, limit)) {
      const chat = await this.#store.chats?.load(id);
      if (chat) chats.push(describeChat(chat));
    }
    return { chats, next: found.length > limit ? found[limit - 1] : undefined };
  }

  async get(caller: Caller, id: string): Promise<ChatDescription & { input: ChatInput | undefined }> {
    const chat = await this.#store.chats?.load(id);
    if (chat?.scope !== caller.id) throw notFound();
    const described = describeChat(chat);
    return { ...described, input: this.#inputs?.get(id, described.report) };
  }

  async correct(caller: Caller, id: string, correction: Correction): Promise<void> {
    if (!(await this.#withoutModel.chats(this.#store).correct({ scope: caller.id, id }, correction))) throw notFound();
  }

  /** Returns their number. */
  async erase(caller: Caller, which: { id: string } | { user: string }): Promise<number> {
    for (const request of this.#running) {
      request.isErased ||= "user" in which && request.scope === caller.id && request.user === which.user;
    }
    const ids = await this.#withoutModel.chats(this.#store).erase({ ...which, scope: caller.id });
    this.#forget(ids);
    return ids.length;
  }

  /** Drops what this process holds of chats that have expired, or that another server has erased. */
  async sweep(): Promise<void> {
    const gone: string[] = [];
    for (const id of new Set([...(this.#inputs?.ids() ?? []), ...this.outputItems.chats()])) {
      if (!(await this.#store.chats?.load(id))) gone.push(id);
    }
    this.#forget(gone);
  }

  #forget(ids: string[]): void {
    this.outputItems.erase(ids);
    for (const id of ids) this.#inputs?.delete(id);
    const affected = [...this.#running].filter(({ chat }) => chat !== undefined && ids.includes(chat));
    for (const request of this.#running) request.isErased ||= affected.some((other) => isTwin(request, other));
  }
}

function notFound(): Refusal {
  return new Refusal(404, "chat_not_found", "This key has no such chat. GET /v1/chats lists those that it has.");
}
