import { AIMessage, type BaseMessage, coerceMessageLikeToMessage, HumanMessage } from "@langchain/core/messages";
import type { ISupplyDataFunctions } from "n8n-workflow";
import type { Thread } from "../../src/core/engine/thread/thread.js";
import type { Store } from "../../src/core/state/store.js";
import { logged, warn } from "./log.js";
import { beginRewrite, type Restore } from "./rewrite.js";
import { withoutBrokenCalls } from "./tool-calls.js";

/** What n8n's agents, Chat Trigger, Chat node and Chat Memory Manager call on a memory. */
export interface Memory {
  memoryKey: "chat_history";
  memoryKeys: string[];
  loadMemoryVariables(): Promise<{ chat_history: BaseMessage[] }>;
  saveContext(input: { input?: unknown }, output: { output?: unknown }): Promise<void>;
  clear(): Promise<void>;
  chatHistory: {
    getMessages(): Promise<BaseMessage[]>;
    addMessage(message: BaseMessage): Promise<void>;
    addMessages(messages: BaseMessage[]): Promise<void>;
    addUserMessage(text: string): Promise<void>;
    addAIMessage(text: string): Promise<void>;
    clear(): Promise<void>;
  };
}

export function createMemory(context: ISupplyDataFunctions, thread: Thread<BaseMessage>, store: Store): Memory {
  // n8n asks for a new memory for each run of a node, so these last for one run of the Chat Memory Manager.
  let lastRead: BaseMessage[] | undefined;
  let restore: Restore | undefined;

  async function load(): Promise<{ chatHistory: BaseMessage[]; report: object }> {
    const { messages, report } = await thread.prepare({ signal: context.getExecutionCancelSignal() });
    for (const warning of report.warnings) warn(context, warning);
    // In a thread with a pin and no message yet, the record has no LangChain message to take its form from.
    return { chatHistory: withoutBrokenCalls(messages.map(coerceMessageLikeToMessage)), report };
  }

  async function add(action: string, messages: BaseMessage[]): Promise<void> {
    await logged(context, { action, messages }, async () => {
      await thread.appendAll(messages);
      return { chatHistory: messages };
    });
  }

  async function addMessage(message: BaseMessage): Promise<void> {
    await logged(context, { action: "addMessage", messages: [message] }, async () => {
      // A restored message goes straight to the store, so the cleared thread is first made its user's again.
      await thread.appendAll(restore ? [] : [message]);
      await restore?.(message);
      return { chatHistory: [message] };
    });
  }

  async function clear(): Promise<void> {
    await logged(context, { action: "clear" }, async () => {
      restore = lastRead && (await beginRewrite(store, thread.id, lastRead));
      return { cleared: await thread.clear() };
    });
  }

  return {
    memoryKey: "chat_history",
    memoryKeys: ["chat_history"],
    async loadMemoryVariables() {
      return { chat_history: (await logged(context, { action: "loadMemoryVariables" }, load)).chatHistory };
    },
    saveContext({ input }, { output }) {
      const turn = [new HumanMessage(asText(input)), new AIMessage(asText(output))];
      // Anthropic and Gemini refuse an empty message, and would do so on every later turn.
      return add(
        "saveContext",
        turn.filter(({ content }) => content !== ""),
      );
    },
    clear,
    chatHistory: {
      async getMessages() {
        const read = async () => ({ chatHistory: await thread.history() });
        lastRead = (await logged(context, { action: "getMessages" }, read)).chatHistory;
        return lastRead;
      },
      addMessage,
      addMessages: (messages) => add("addMessages", messages),
      addUserMessage: (text) => add("addMessage", [new HumanMessage(text)]),
      addAIMessage: (text) => add("addMessage", [new AIMessage(text)]),
      clear,
    },
  };
}

function asText(value: unknown): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}
