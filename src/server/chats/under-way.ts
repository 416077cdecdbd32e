import { isDeepStrictEqual } from "node:util";
import type { ChatStore } from "../../state/chat-store.js";
import type { Store } from "../../state/store.js";

/** A request that is being prepared. */
export interface UnderWay {
  scope: string;
  user: string | null;
  messages: readonly object[];
  /** The chat that it last read. */
  chat?: string;
  /** Its conversation was erased after it arrived. */
  isErased: boolean;
}

/** A client that repeats a slow request has the second wait for the first, before it has found their chat. */
export function isTwin(one: UnderWay, other: UnderWay): boolean {
  return one.scope === other.scope && one.user === other.user && isDeepStrictEqual(one.messages, other.messages);
}

/** The store as one request uses it: once its conversation is erased, it cannot start that anew. */
export function storeFor(request: UnderWay, store: Store): Store {
  const { chats } = store;
  if (!chats) return store;
  const guarded: ChatStore = {
    async create(chat, state) {
      if (request.isErased) return;
      await chats.create(chat, state);
      if (request.isErased) await chats.delete({ scope: chat.scope, id: chat.id });
    },
    load(id) {
      request.chat = id;
      return chats.load(id);
    },
    find: chats.find.bind(chats),
    visit: chats.visit.bind(chats),
    commit: chats.commit.bind(chats),
    list: chats.list.bind(chats),
    delete: chats.delete.bind(chats),
  };
  return { ...store, chats: guarded };
}
