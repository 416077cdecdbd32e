export type Role = "user" | "assistant" | "system" | "tool";

/** What a speaker can be given. "text" keeps a transcript's `Label:` in its message, and "skip" leaves a speaker out. */
export const GIVEN_ROLES = ["user", "assistant", "system", "tool", "text", "skip"] as const;
export type GivenRole = (typeof GIVEN_ROLES)[number];

/** Names in `roles` that are no one's own. */
export const EVERYONE_ELSE = "*";
export const NO_SPEAKER = "";
export const INTERNAL_NOTE = "(internal note)";

/** The order of day, month and year in a date like 03/04/26. */
export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export type Column = "roleColumn" | "textColumn" | "conversationColumn" | "timeColumn";

export interface ReadOptions {
  /** The file's name. Its extension helps to tell the form, and errors start with it. */
  name?: string;
  encoding?: string;
  delimiter?: string;
  roleColumn?: string;
  textColumn?: string;
  /** Empty to read the rows as one conversation. */
  conversationColumn?: string;
  /** Empty to read no times. */
  timeColumn?: string;
  dateOrder?: DateOrder;
  roles?: Record<string, GivenRole>;
}

export interface Conversation {
  id?: string;
  title?: string;
  messages: object[];
  system?: string;
  tools?: unknown[];
}
