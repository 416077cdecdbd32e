import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";

/**
 * Leaves out tool calls that lack a result, and results that lack a call. Providers refuse both, and the Chat Memory
 * Manager makes them when it deletes the last few messages.
 */
export function withoutBrokenCalls(messages: BaseMessage[]): BaseMessage[] {
  return messages.flatMap((message, index) => {
    if (ToolMessage.isInstance(message)) return [];
    const calls = callIds(message);
    let end = index + 1;
    while (ToolMessage.isInstance(messages[end])) end++;
    const results = messages.slice(index + 1, end).filter(ToolMessage.isInstance);
    const answered = calls.every((id) => results.some((result) => result.tool_call_id === id));
    return answered ? [message, ...results.filter((result) => calls.includes(result.tool_call_id))] : [];
  });
}

function callIds(message: BaseMessage): unknown[] {
  if (!AIMessage.isInstance(message)) return [];
  // After Claude's thinking, n8n writes the call as a content block only.
  const blocks = Array.isArray(message.content) ? message.content.filter(({ type }) => type === "tool_use") : [];
  return [...(message.tool_calls ?? []), ...blocks].map(({ id }) => id);
}
