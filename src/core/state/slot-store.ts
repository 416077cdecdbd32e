/** What is remembered of a conversation that a client keeps and resends. */
export interface StoredSlot {
  /** Like the scope, up to 256 characters of well-formed Unicode, without NUL. It does not start with "#". */
  id: string;
  /** The caller or tenant that it belongs to. */
  scope: string;
  /** The customer, as the client names them. */
  user: string | null;
  /** Goes up with each `commit`. */
  revision: number;
  /** What is known of its last request, as JSON. It holds no message text. */
  activity: string;
  /** The time of its last request, in milliseconds since 1970. */
  updatedAt: number;
}

export interface LoadedSlot extends StoredSlot {
  /** The summarizer's state as JSON, or null before it has one. */
  state: string | null;
}

/** What a `commit` writes. `scope` and `user` replace the slot's, and what is left out stays as it is. */
export interface SlotChange extends Pick<StoredSlot, "id" | "scope" | "user"> {
  /** The revision that was loaded, or `undefined` for a new slot, which comes with a `request`. */
  revision: number | undefined;
  state?: string | undefined;
  /** Sets `updatedAt` too. `marks` are the hashes by which the slot is found, and replace those that it had. */
  request?: { activity: string; marks: string[] } | undefined;
}

/** All of a scope's slots, or one of them, or those of one user. With both, a slot must match both. */
export interface SlotFilter {
  scope: string;
  id?: string | undefined;
  user?: string | undefined;
}

/** Each method is atomic. */
export interface SlotStore {
  /**
   * The slots that have any of these marks, each once, newest first. Of those that share one, the 8 that took it last.
   * A slot that keeps a mark through a commit does not take it again.
   */
  find(marks: string[]): Promise<StoredSlot[]>;
  load(id: string): Promise<LoadedSlot | undefined>;
  /**
   * `startedAt` is when the work began, in milliseconds since 1970. Nothing is written if an erasure since then covers
   * the slot (`"erased"`), or else if `revision` is not the slot's own (`"conflict"`). An erasure covers its scope, user
   * or id, and the ids that it removed. One by id also covers each new slot with the same user as the one that it removed,
   * or like it with none, since a request under way would bring the conversation back under another id.
   */
  commit(change: SlotChange, startedAt: number): Promise<"saved" | "conflict" | "erased">;
  /** Newest first and then by id, from the one past `after`. */
  list(
    filter: SlotFilter,
    page: { after?: Pick<StoredSlot, "updatedAt" | "id">; limit: number },
  ): Promise<StoredSlot[]>;
  /** Removes them, notes the time for `commit`, and returns what they held. Work that begins afterwards is accepted. */
  erase(filter: SlotFilter): Promise<LoadedSlot[]>;
}
