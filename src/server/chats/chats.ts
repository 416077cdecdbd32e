import type { Chats } from "../../engine/chat/chats.js";
import { type ChatDescription, describeChat } from "../../engine/chat/describe.js";
import type { ChatOptions, PreparedChat } from "../../engine/chat/prepare.js";
import type { Correction } from "../../engine/correct.js";
import type { SlotFilter, SlotStore } from "../../state/slot-store.js";
import type { Store } from "../../state/store.js";
import type { Summarizer } from "../../summarizer.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import { LastFailures } from "./failures.js";
import { type ChatInput, LastInputs } from "./inputs.js";
import { OutputItems } from "./output-items.js";

/** A longer one might not fit in the URL that erases it. */
export const LONGEST_USER = 1024;
const LONGEST_MODEL = 256;

export type RequestOptions = Omit<ChatOptions, "scope" | "startedAt">;

type Page = Parameters<SlotStore["list"]>[1];

/** The conversations of the proxy and of `/v1/prepare`. A caller reaches only its own. */
export class CallersChats {
  readonly outputItems = new OutputItems();
  readonly failures = new LastFailures();
  readonly #store: Store;
  readonly #chats: Chats;
  readonly #inputs: LastInputs | undefined;

  constructor(store: Store, withoutModel: Summarizer, { inspect }: { inspect?: boolean }) {
    this.#store = store;
    this.#chats = withoutModel.chats(store);
    this.#inputs = inspect ? new LastInputs() : undefined;
  }

  async prepare<Message extends object>(
    summarizer: Summarizer,
    caller: Caller,
    messages: readonly Message[],
    turn: RequestOptions,
  ): Promise<PreparedChat<Message>> {
    for (const [whose, id] of Object.entries({ user: turn.user, conversation: turn.conversation })) {
      if (!id || id.length <= LONGEST_USER) continue;
      const message = `The ${whose}'s id is over ${LONGEST_USER} characters. Send a hash of it.`;
      throw new Refusal(400, "invalid_input", message);
    }
    const options = {
      ...turn,
      model: turn.model?.slice(0, LONGEST_MODEL),
      scope: caller.id,
      startedAt: caller.arrivedAt,
    };
    const prepared = await summarizer.chats(this.#store).prepare(messages, options);
    const input = { system: prepared.system, messages: prepared.messages, tools: turn.tools ?? undefined };
    if (prepared.isErased) this.#forget([prepared.id]);
    else this.#inputs?.set(prepared.id, input, prepared.report);
    return prepared;
  }

  /** `next` is the `after` of the next page, if there is one. */
  async list(
    caller: Caller,
    { user, after, limit }: Page & Pick<SlotFilter, "user">,
  ): Promise<{ chats: ChatDescription[]; next: Page["after"] }> {
    const found = await this.#store.slots.list({ scope: caller.id, user }, { after, limit: limit + 1 });
    const chats: ChatDescription[] = [];
    for (const { id } of found.slice(0, limit)) {
      const chat = await this.#store.slots.load(id);
      if (chat) chats.push(describeChat(chat));
    }
    return { chats, next: found.length > limit ? found[limit - 1] : undefined };
  }

  async get(caller: Caller, id: string): Promise<ChatDescription & { input: ChatInput | undefined }> {
    const chat = await this.#store.slots.load(id);
    if (chat?.scope !== caller.id) throw notFound();
    const described = describeChat(chat);
    return { ...described, input: this.#inputs?.get(id, described.report) };
  }

  async correct(caller: Caller, id: string, correction: Correction): Promise<void> {
    const chat = { scope: caller.id, id, startedAt: caller.arrivedAt };
    if (!(await this.#chats.correct(chat, correction))) throw notFound();
  }

  /** Returns their number. */
  async erase(caller: Caller, which: { id: string } | { user: string }): Promise<number> {
    const ids = await this.#chats.erase({ ...which, scope: caller.id });
    this.#forget(ids);
    return ids.length;
  }

  /** Drops what this process holds of chats that have expired, or that another server has erased. */
  async sweep(): Promise<void> {
    const gone: string[] = [];
    for (const id of new Set([...(this.#inputs?.ids() ?? []), ...this.outputItems.chats()])) {
      if (!(await this.#store.slots.load(id))) gone.push(id);
    }
    this.#forget(gone);
  }

  #forget(ids: string[]): void {
    this.outputItems.erase(ids);
    for (const id of ids) this.#inputs?.delete(id);
  }
}

function notFound(): Refusal {
  return new Refusal(404, "chat_not_found", "This key has no such chat. GET /v1/chats lists those that it has.");
}
