import { unreadableIn } from "../messages/formats/unreadable.js";
import type { Item } from "../messages/item.js";
import type { Window } from "../plan/window.js";
import { type Digest, hasBacklog, numberAt } from "../state/checkpoint.js";
import type { Conversation } from "../state/conversation.js";
import { type Context, isPastReadingLimit, MAX_READ_TOKENS } from "../summary/message-text.js";

/**
 * Names what `outputMessagesKey: "messages"` deletes on this turn and the summary model has not read. It goes by the
 * messages, so it does not matter when or where the summary was written.
 */
export async function warnOfDeletedUnread(
  window: Window,
  context: Context & { conversation: Conversation },
): Promise<void> {
  const { settings, conversation, log } = context;
  const { digest } = window;
  if (settings.outputMessagesKey !== "messages" || hasBacklog(digest) || digest.firstKept === 0) return;
  for (const item of await readLeaving(window, conversation)) {
    const unread = await unreadIn(item, digest, context);
    if (unread.length === 0) continue;
    const index = item.position + conversation.system.length;
    log.warn(
      "deleted_unread",
      `Message ${index} is deleted, and the summary model has not read this of it: ${unread.join(", ")}. ` +
        'Keep a copy, or use outputMessagesKey "llm_input_messages".',
    );
  }
}

/** The messages before the cut that the history still has, and that are not sent again after the record. */
async function readLeaving({ digest, view, originals }: Window, conversation: Conversation): Promise<Item[]> {
  const last = conversation.checkpoint;
  // The turn that made this view has already deleted what it covers.
  if (conversation.replaced && view === last?.view) return [];
  const before = await conversation.read([[0, digest.firstKept]]);
  const skipped = new Set(originals.map(({ position }) => position));
  // A thread's store keeps some messages that have left its history, for their words or their cache mark.
  if (last && before.length < digest.firstKept) {
    const { asked, added, standing } = last.view.repeats;
    for (const position of [...added, ...last.digest.held.marked]) {
      const hadLeft = position < last.digest.firstUnread && ![...asked, ...standing].includes(position);
      if (hadLeft) skipped.add(position);
    }
  }
  return before.filter(({ position }) => !skipped.has(position));
}

async function unreadIn(item: Item, digest: Digest, context: Context): Promise<string[]> {
  const names = unreadableIn(item.message, item.entry);
  if (digest.authorship?.refused?.includes(numberAt(digest, item.position)))
    return ["its text, which the model refused", ...names];
  if (context.settings.model === "extractive") {
    return item.entry.parts.some((part) => "contents" in part) ? ["a text file", ...names] : names;
  }
  const isCut = await isPastReadingLimit(item, context);
  return isCut ? [`its text past the limit of ${MAX_READ_TOKENS} tokens`, ...names] : names;
}
