export type SampleMessage =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string | null; tool_calls?: ToolCall[] }
  | { role: "tool"; tool_call_id: string; content: string };

interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

type Line = { user: string } | { assistant: string } | { tool: string; input: object; output: object };

/** Writes a script out as OpenAI chat messages. */
export function script(system: string, lines: Line[]): SampleMessage[] {
  const turns = lines.flatMap((line, index): SampleMessage[] => {
    if ("user" in line) return [{ role: "user", content: line.user }];
    if ("assistant" in line) return [{ role: "assistant", content: line.assistant }];
    const id = `call_${index}`;
    const call: ToolCall = {
      id,
      type: "function",
      function: { name: line.tool, arguments: JSON.stringify(line.input) },
    };
    return [
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: id, content: JSON.stringify(line.output) },
    ];
  });
  return [{ role: "system", content: system }, ...turns];
}
