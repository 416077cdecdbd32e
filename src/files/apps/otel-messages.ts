// The messages of OpenTelemetry's GenAI conventions, which Langfuse keeps as they are: `{role, parts: [{type, …}]}`.
import { type Fields, jsonText } from "../../base/fields.js";
import { toolCall } from "../common/tool-calls.js";
import { attachment, joinLines, objectsIn } from "./app.js";

const UNSAID = /^(reasoning|thinking|tool_call|tool_call_response)$/;

export function isOtelMessage({ parts, content }: Fields): boolean {
  return content === undefined && objectsIn(parts).some(({ type }) => typeof type === "string");
}

/** OpenAI chat messages: one for each tool result, and one for the text and the calls. */
export function fromOtelMessage({ role, parts }: Fields): Fields[] {
  const all = objectsIn(parts);
  const ofType = (wanted: string): Fields[] => all.filter(({ type }) => type === wanted);
  // Pydantic AI writes `result` for `response`, and Microsoft's Agent Framework a list for an id.
  const results = ofType("tool_call_response").map(({ id, response, result }) => ({
    role: "tool",
    tool_call_id: jsonText(id),
    content: jsonText(response ?? result),
  }));
  const calls = ofType("tool_call").map((call) => toolCall(jsonText(call.id), call.name, call.arguments));
  const said = all.filter(({ type }) => !UNSAID.test(String(type)));
  const content = joinLines(
    said.map((part) => (part.type === "text" ? (part.content ?? part.text) : attachment(part.uri ?? part.url))),
  );
  if (calls.length > 0) return [...results, { role, content: content || null, tool_calls: calls }];
  return content ? [...results, { role, content }] : results;
}
