import type { BaseMessage } from "@langchain/core/messages";
import type { ISupplyDataFunctions } from "n8n-workflow";
import { SummarizerError } from "../../src/core/base/errors.js";
import type { Thread } from "../../src/core/engine/thread/thread.js";
import type { Store } from "../../src/core/state/store.js";
import type { Summarizer } from "../../src/core/summarizer.js";
import { conversationId, whoseOf } from "./conversation-id.js";

/** The thread of one item's session and user. */
export function threadFor(
  context: ISupplyDataFunctions,
  itemIndex: number,
  { summarizer, store }: { summarizer: Summarizer; store: Store },
): Thread<BaseMessage> {
  const id = conversationId(context, itemIndex);
  const { user, scope } = whoseOf(context, itemIndex);
  const thread = summarizer.thread<BaseMessage>(id, { store, user, scope });

  const prepare: typeof thread.prepare = async (options) => {
    // n8n loads a memory before it saves the first message, and only a thread that exists gets earlier notes.
    if (user && summarizer.settings.rememberUsers && !(await store.load(id))) await thread.appendAll([]);
    return thread.prepare(options);
  };

  async function eraseUser(): Promise<boolean> {
    if (user) return (await summarizer.erase({ user, scope }, { store })) > 0;
    throw new SummarizerError(
      "invalid_input",
      "Erase User on Delete is on, and User ID is empty. Nothing was deleted.",
    );
  }

  const erases = Object(context.getNodeParameter("options", itemIndex, {})).eraseUser === true;
  return { ...thread, prepare, clear: erases ? eraseUser : thread.clear };
}
