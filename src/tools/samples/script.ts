export type SampleMessage = Untimed & { createdAt?: string };

type Untimed =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string | null; tool_calls?: ToolCall[] }
  | { role: "tool"; tool_call_id: string; content: string };

interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

type Turn = { user: string } | { assistant: string } | { tool: string; input: object; output: object };
/** `at` starts a sitting: the turns after it carry that time. */
type Line = Turn | { at: string };

/** Writes a script out as OpenAI chat messages. */
export function script(system: string, lines: Line[]): SampleMessage[] {
  const messages: SampleMessage[] = [{ role: "system", content: system }];
  let time = {};
  for (const line of lines) {
    if ("at" in line) time = { createdAt: line.at };
    else messages.push(...messagesOf(line, `call_${messages.length}`).map((message) => ({ ...message, ...time })));
  }
  return messages;
}

function messagesOf(turn: Turn, id: string): Untimed[] {
  if ("user" in turn) return [{ role: "user", content: turn.user }];
  if ("assistant" in turn) return [{ role: "assistant", content: turn.assistant }];
  const call: ToolCall = { id, type: "function", function: { name: turn.tool, arguments: JSON.stringify(turn.input) } };
  return [
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: id, content: JSON.stringify(turn.output) },
  ];
}
