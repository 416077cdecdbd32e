import { type Fields, fieldsOf } from "../../core/base/fields.js";
import { Lru } from "../../core/base/lru.js";
import type { Caller } from "../http/caller.js";

const MOST_CHARACTERS = 32_000_000;
const MOST_ERASED = 10_000;

/** A conversation with the items that it refers to written out. */
export interface Resolved {
  messages: object[];
  /** Puts the client's own references back in place of the items that are still there unchanged. */
  restore(messages: object[]): object[];
}

/**
 * What models lately answered through the Responses API. A client may send an answer back as only its id, as the AI SDK
 * does by default, and a summary that could not read it would lose all that the assistant said.
 */
export class OutputItems {
  readonly #items = new Lru<{ chat: string; item: Fields }>(MOST_CHARACTERS);
  /** When each was erased. An answer may still be on its way then, and a named chat may start again under its id. */
  readonly #erased = new Lru<number>(MOST_ERASED);

  remember(caller: Caller, chat: string, item: Fields): void {
    if (typeof item.id !== "string" || (this.#erased.peek(chat) ?? 0) >= caller.arrivedAt) return;
    const key = keyOf(caller, item.id);
    this.#items.set(key, { chat, item }, key.length + JSON.stringify(item).length);
  }

  /** The chat of each item. */
  chats(): string[] {
    return Array.from(this.#items.entries(), ([, { chat }]) => chat);
  }

  erase(chats: string[]): void {
    const erased = new Set(chats);
    for (const chat of erased) this.#erased.set(chat, Date.now());
    for (const [key, { chat }] of this.#items.entries()) if (erased.has(chat)) this.#items.delete(key);
  }

  /** Gives nothing when a reference is to an item that is not known. */
  resolve(caller: Caller, given: object[]): Resolved | undefined {
    const references = new Map<object, object>();
    const messages: object[] = [];
    for (const message of given) {
      const item = isReference(message) ? this.#items.get(keyOf(caller, fieldsOf(message).id))?.item : message;
      if (item === undefined) return undefined;
      references.set(item, message);
      messages.push(item);
    }
    return { messages, restore: (kept) => kept.map((message) => references.get(message) ?? message) };
  }
}

/** The API lets a reference leave its type out. */
function isReference(message: object): boolean {
  const { type, id, role } = fieldsOf(message);
  return typeof id === "string" && (type ?? role ?? "item_reference") === "item_reference";
}

function keyOf(caller: Caller, id: unknown): string {
  return `${caller.id} ${id}`;
}
