import type { Chats } from "../../core/engine/chat/chats.js";
import { type ChatDescription, describeChat } from "../../core/engine/chat/describe.js";
import type { ChatOptions, PreparedChat } from "../../core/engine/chat/prepare.js";
import type { Correction } from "../../core/engine/correct.js";
import { LONGEST_USER, loadTicket, ticketId } from "../../core/engine/users/ticket.js";
import { hashText } from "../../core/messages/hash.js";
import type { ChatActivity } from "../../core/state/activity.js";
import type { SlotFilter, SlotStore } from "../../core/state/slot-store.js";
import type { Store } from "../../core/state/store.js";
import type { Summarizer } from "../../core/summarizer.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import { LastFailures } from "./failures.js";
import { type ChatInput, LastInputs } from "./inputs.js";
import { OutputItems } from "./output-items.js";
import { ReplyOrder } from "./reply-order.js";

const LONGEST_MODEL = 256;
/** Of an erased user's chats, the newest leave this process at once. Any others are left to `sweep`. */
const MOST_FORGOTTEN = 10_000;

export type RequestOptions = Omit<ChatOptions, "scope" | "startedAt">;

type Page = Parameters<SlotStore["list"]>[1];

/** The conversations of the proxy and of `/v1/prepare`. A caller reaches only its own. */
export class CallersChats {
  readonly outputItems = new OutputItems();
  readonly failures = new LastFailures();
  readonly #store: Store;
  readonly #summarizer: Summarizer;
  readonly #chats: Chats;
  readonly #order = new ReplyOrder();
  readonly #inputs: LastInputs | undefined;

  constructor(store: Store, withoutModel: Summarizer, { inspect }: { inspect?: boolean }) {
    this.#store = store;
    this.#summarizer = withoutModel;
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
    const whose = turn.user ? keyOf(caller, turn.user) : undefined;
    const isRemembered = whose !== undefined && summarizer.settings.rememberUsers;
    const run = async (): Promise<PreparedChat<Message>> => {
      const { noteReply, ...prepared } = await summarizer.chats(this.#store).prepare(messages, options);
      if (!noteReply || !whose) return prepared;
      return { ...prepared, noteReply: (text) => this.#order.reply(whose, () => noteReply(text)) };
    };
    const prepared = await (isRemembered ? this.#order.request(whose, run) : run());
    const input = { system: prepared.system, messages: prepared.messages, tools: turn.tools ?? undefined };
    if (prepared.isErased) this.#forget([prepared.id]);
    else this.#inputs?.set(prepared.id, input, prepared.report, { whose, arrivedAt: caller.arrivedAt });
    return prepared;
  }

  /** Resolves once the replies that have ended are stored. */
  idle(): Promise<void> {
    return this.#order.idle();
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
    const user = "user" in which ? which.user : (await this.#store.slots.load(which.id))?.user;
    const ids = await this.#chats.erase({ ...which, scope: caller.id });
    this.#forget(ids);
    if (ids.length > 0) this.#forgetInputs(caller, user);
    return ids.length;
  }

  /** Takes the store's id. Returns whether there was such a thread. */
  async eraseThread(caller: Caller, id: string): Promise<boolean> {
    const ticket = await loadTicket(this.#store.slots, ticketId("thread", id));
    const existed = await this.#summarizer.thread(id, { store: this.#store }).clear();
    this.#forgetInputs(caller, ticket?.user);
    return existed;
  }

  /** Returns the number of their threads and chats. */
  async eraseUser(caller: Caller, user: string): Promise<number> {
    const whose = { scope: caller.id, user };
    const chats = await this.#store.slots.list(whose, { limit: MOST_FORGOTTEN });
    const count = await this.#summarizer.erase(whose, { store: this.#store });
    this.#forget(chats.map(({ id }) => id));
    this.#forgetInputs(caller, user);
    // A chat that one of theirs went on from may have gone with it.
    await this.sweep(chats.flatMap(({ activity }) => (JSON.parse(activity) as ChatActivity).parent?.id ?? []));
    return count;
  }

  /** Drops what this process holds of chats that have expired, or that another server has erased. */
  async sweep(among: string[] = [...(this.#inputs?.ids() ?? []), ...this.outputItems.chats()]): Promise<void> {
    const gone: string[] = [];
    for (const id of new Set(among)) {
      if (!(await this.#store.slots.load(id))) gone.push(id);
    }
    this.#forget(gone);
  }

  /** Any input of a user's may show notes that were carried from the conversation that has gone. */
  #forgetInputs(caller: Caller, user: string | null | undefined): void {
    if (user) this.#inputs?.deleteAllOf(keyOf(caller, user));
  }

  #forget(ids: string[]): void {
    this.outputItems.erase(ids);
    for (const id of ids) this.#inputs?.delete(id);
  }
}

/** A hash, since it outlasts the user's erasure. */
function keyOf(caller: Caller, user: string): string {
  return hashText(JSON.stringify([caller.id, user]));
}

function notFound(): Refusal {
  return new Refusal(404, "chat_not_found", "This key has no such chat. GET /v1/chats lists those that it has.");
}
