// What has been typed and is not known to be stored. Two keys may each have a thread of one id, so it is kept by both.
import { signal } from "@preact/signals";
import { access } from "../api.js";

export interface Draft {
  /** What the box holds. */
  text: string;
  /** A message that the server may or may not have stored. Sent again with its key, it is stored once. */
  unconfirmed?: { text: string; key: string } | undefined;
  /** Whether that message went back into the box, where it can be edited. */
  returned?: boolean;
}

const drafts = signal<ReadonlyMap<string, Draft>>(new Map());

export function draftOf(thread: string | undefined, apiKey = access.value.key): Draft {
  return drafts.value.get(JSON.stringify([apiKey, thread])) ?? { text: "" };
}

export function changeDraft(thread: string | undefined, changes: Partial<Draft>, apiKey = access.value.key): void {
  const draft = { ...draftOf(thread, apiKey), ...changes };
  drafts.value = new Map(drafts.value).set(JSON.stringify([apiKey, thread]), draft);
}
