/** A conversation that a client keeps and resends, as the server's store knows it. */
export interface StoredChat {
  /** Random, and never used again, so that work begun before a delete cannot land after it. */
  id: string;
  /** The caller that it belongs to. */
  scope: string;
  /** The customer, as the client names them. */
  user: string | null;
  /** Goes up each time that its state is written. */
  revision: number;
  /** What is known of its last request, as JSON. It holds no message text. */
  activity: string;
  /** The time of its last request, in milliseconds since 1970. */
  updatedAt: number;
}

/** A request of a chat. */
export interface ChatVisit extends Pick<StoredChat, "user" | "activity"> {
  /** The hashes by which its next request finds it. They replace those that it had. */
  marks: string[];
}

/** All of a scope's chats, or one of them, or those of one user. */
export interface ChatFilter {
  scope: string;
  id?: string | undefined;
  user?: string | undefined;
}

/** Where the proxy keeps conversations. The built-in stores have one. Each method is atomic. */
export interface ChatStore {
  /** The chats that have any of these marks, each once. Of those that share one mark, the 8 that took it last. */
  find(marks: string[]): Promise<StoredChat[]>;
  /** With the summarizer's state as JSON, or null before it has one. */
  load(id: string): Promise<(StoredChat & { state: string | null }) | undefined>;
  /** Its revision is 0. */
  create(chat: Pick<StoredChat, "id" | "scope"> & ChatVisit, state: string | null): Promise<void>;
  /** Notes a request, and its time. Returns false, and stores nothing, if the chat is gone or is another user's. */
  visit(id: string, visit: ChatVisit): Promise<boolean>;
  /** Saves the state if the chat is there and `revision` still holds; else returns false. */
  commit(chat: Pick<StoredChat, "id" | "revision">, state: string): Promise<boolean>;
  /** Newest first and then by id, from the one past `after`. */
  list(
    filter: ChatFilter,
    page: { after?: Pick<StoredChat, "updatedAt" | "id">; limit: number },
  ): Promise<StoredChat[]>;
  /** Removes all that is held for them, and returns their ids. */
  delete(filter: ChatFilter): Promise<string[]>;
}
