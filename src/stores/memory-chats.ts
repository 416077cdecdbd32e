import type { ChatFilter, ChatStore, ChatVisit, StoredChat } from "../state/chat-store.js";
import { byCodePoint, CHATS_PER_MARK } from "./shared.js";

/** The characters of chats to keep. */
const CAPACITY = 32_000_000;
/** What a chat or a mark takes beside its text, in characters. */
const OVERHEAD = 200;

interface Entry {
  chat: StoredChat;
  marks: string[];
  state: string | null;
}

type Place = Pick<StoredChat, "updatedAt" | "id">;

/** Forgets the chats whose last request is oldest once they outgrow its capacity. */
export class MemoryChats implements ChatStore {
  /** In order of their last request. */
  readonly #entries = new Map<string, Entry>();
  /** The chats that have each mark, in the order that they took it. */
  readonly #marked = new Map<string, Entry[]>();
  #weight = 0;

  async find(marks: string[]): Promise<StoredChat[]> {
    const found = new Set(marks.flatMap((mark) => this.#marked.get(mark)?.slice(-CHATS_PER_MARK) ?? []));
    return [...found].map(({ chat }) => ({ ...chat })).sort(newestFirst);
  }

  async load(id: string): ReturnType<ChatStore["load"]> {
    const entry = this.#entries.get(id);
    return entry && { ...entry.chat, state: entry.state };
  }

  async create(chat: Pick<StoredChat, "id" | "scope"> & ChatVisit, state: string | null): Promise<void> {
    const { id, scope, user, activity, marks } = chat;
    this.#add({ chat: { id, scope, user, revision: 0, activity, updatedAt: Date.now() }, marks, state });
  }

  async visit(id: string, { user, activity, marks }: ChatVisit): Promise<boolean> {
    const entry = this.#entries.get(id);
    if (!entry || (entry.chat.user !== null && entry.chat.user !== user)) return false;
    this.#remove(entry);
    this.#add({ chat: { ...entry.chat, user, activity, updatedAt: Date.now() }, marks, state: entry.state });
    return true;
  }

  async commit({ id, revision }: Pick<StoredChat, "id" | "revision">, state: string): Promise<boolean> {
    const entry = this.#entries.get(id);
    if (!entry || entry.chat.revision !== revision) return false;
    this.#weight += state.length - (entry.state?.length ?? 0);
    entry.state = state;
    entry.chat.revision++;
    this.#trim(entry);
    return true;
  }

  async list(filter: ChatFilter, { after, limit }: { after?: Place; limit: number }): Promise<StoredChat[]> {
    return this.#select(filter)
      .map(({ chat }) => ({ ...chat }))
      .filter((chat) => !after || newestFirst(after, chat) < 0)
      .sort(newestFirst)
      .slice(0, limit);
  }

  async delete(filter: ChatFilter): Promise<string[]> {
    const entries = this.#select(filter);
    for (const entry of entries) this.#remove(entry);
    return entries.map(({ chat }) => chat.id);
  }

  expire(before: number): number {
    const old = [...this.#entries.values()].filter(({ chat }) => chat.updatedAt < before);
    for (const entry of old) this.#remove(entry);
    return old.length;
  }

  #select({ scope, id, user }: ChatFilter): Entry[] {
    return [...this.#entries.values()].filter(
      ({ chat }) =>
        chat.scope === scope && (id === undefined || chat.id === id) && (user === undefined || chat.user === user),
    );
  }

  #add({ chat, marks, state }: Entry): void {
    const entry = { chat, marks: [...new Set(marks)], state };
    this.#entries.set(chat.id, entry);
    for (const mark of entry.marks) {
      const sharing = this.#marked.get(mark) ?? [];
      this.#marked.set(mark, sharing);
      sharing.push(entry);
    }
    this.#weight += weigh(entry);
    this.#trim(entry);
  }

  #remove(entry: Entry): void {
    this.#entries.delete(entry.chat.id);
    for (const mark of entry.marks) {
      const sharing = this.#marked.get(mark) ?? [];
      sharing.splice(sharing.indexOf(entry), 1);
      if (sharing.length === 0) this.#marked.delete(mark);
    }
    this.#weight -= weigh(entry);
  }

  #trim(spared: Entry): void {
    for (const oldest of this.#entries.values()) {
      if (this.#weight <= CAPACITY) return;
      if (oldest !== spared) this.#remove(oldest);
    }
  }
}

function weigh({ chat, marks, state }: Entry): number {
  const own = OVERHEAD + chat.activity.length + (chat.user?.length ?? 0) + (state?.length ?? 0);
  return marks.reduce((sum, mark) => sum + OVERHEAD + mark.length, own);
}

function newestFirst(a: Place, b: Place): number {
  return b.updatedAt - a.updatedAt || byCodePoint(a.id, b.id);
}
