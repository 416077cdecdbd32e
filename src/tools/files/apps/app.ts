import type { Fields } from "../../../core/base/fields.js";
import type { Conversation } from "../common/conversation.js";
import type { Said } from "../records/record.js";

export type { Said };

export interface Chat extends Pick<Conversation, "system" | "tools"> {
  id?: unknown;
  title?: unknown;
  said: Said[];
}

/**
 * Maps an app's records for the general reader. They are the lines of JSON Lines, the entries of a list, or the rows of
 * a table. Each is a message, or holds whole chats, or they are a log that only makes sense together.
 */
export type App = {
  name: string;
  /** Whether only this app writes such a record. One is enough for the app to be given them all. */
  wrote(record: Fields): boolean;
} & ({ message(record: Fields): Said } | { chats(record: Fields): Chat[] } | { log(records: Fields[]): Chat[] });

/** A speaker who answers to both a name and an id. */
export function nameWithId(name: unknown, id: unknown): string {
  return name && id && name !== id ? `${name} (${id})` : String(name || id || "");
}
