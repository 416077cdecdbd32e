// The input and output of a Langfuse trace or generation. Each integration logs them in its own shape.
import { type Fields, fieldsOf, isFields, jsonText, readableText, stringOf } from "../../../core/base/fields.js";
import { attachment, callsOf, joinLines, toolCall } from "../common/content.js";
import type { Conversation } from "../common/conversation.js";
import { listKeys, listUnder, readEnvelope } from "../common/envelope.js";
import { statedRole } from "../common/names.js";
import { objectsIn, unwrap } from "../common/values.js";

export interface Call extends Pick<Conversation, "system" | "tools"> {
  input: Fields[];
  output: Fields[];
}

const MESSAGE_TYPE = /^(human|ai|system|tool|constructor|message|reasoning|\w+_(call|output))$/;

const isMessage = (value: unknown): value is Fields =>
  isFields(value) && ("role" in value || MESSAGE_TYPE.test(String(value.type)));
const areMessages = (list: unknown): list is Fields[] =>
  Array.isArray(list) && list.length > 0 && list.every(isMessage);
const isOtelMessage = ({ parts, content }: Fields): boolean =>
  content === undefined && objectsIn(parts).some(({ type }) => typeof type === "string");
/** LangChain's integration logs each tool's definition as a tool message. */
const isDefinition = ({ role, content, tool_call_id }: Fields): boolean =>
  role === "tool" && !tool_call_id && isFields(content) && ("function" in content || "input_schema" in content);

/** A message's role and text, by which it is known again in a later call's history. */
export function keyOf({ role, type, content, parts }: Fields): string {
  const speaker = String(role ?? type);
  return `${statedRole(speaker) ?? speaker}: ${[content ?? parts ?? []].flat().map(readableText).join("")}`;
}

export function readCall(record: Fields): Call {
  const given = unwrap(record.input);
  const [key] = listKeys(given);
  const { system, tools } = key ? readEnvelope(fieldsOf(given)) : {};
  const all = messagesIn(key ? listUnder(fieldsOf(given), key) : given, "user");
  const input = all.filter((message) => !isDefinition(message));
  const definitions = all.filter(isDefinition).map(({ content }) => content);

  const answer = unwrap(record.output);
  const { messages, choices, candidates, output, instructions } = fieldsOf(answer);
  const reply = messages ?? objectsIn(choices)[0]?.message ?? objectsIn(candidates)[0]?.content ?? output ?? answer;
  // A graph returns its whole state, which begins with its input.
  const replies = messagesIn(reply, "assistant");
  const asked = replies.findLastIndex(({ role, type }) => role === "user" || type === "human");
  const from = areMessages(messages) ? asked + 1 : 0;
  return {
    // A response of the Responses API repeats its request's instructions.
    system: system ?? (output ? stringOf(instructions) : undefined),
    tools: tools ?? (definitions.length > 0 ? definitions : undefined),
    input: from > 0 ? replies.slice(0, from) : input,
    output: replies.slice(from),
  };
}

function messagesIn(value: unknown, role: "user" | "assistant"): Fields[] {
  if (value === undefined || value === null || value === "") return [];
  const list = [value].flat();
  if (areMessages(list))
    return list.flatMap((one) => (isOtelMessage(one) ? fromOtelMessage(one) : [withOpenAiCalls(one)]));
  const fields = fieldsOf(value);
  // Bedrock's reply is under `message`, and Google's ADK has `new_message` and `content`.
  const inner = [fields.message, fields.new_message, fields.content].find((one) => "role" in fieldsOf(one));
  if (inner) return messagesIn(inner, role);
  if ("content" in fields || "tool_calls" in fields) return [withOpenAiCalls({ role, content: null, ...fields })];
  // The AI SDK logs a step that only calls tools as the list of its calls.
  const calls = objectsIn(list).filter(({ toolName }) => toolName);
  // A function's only argument, as in `{question: "…"}`, is what was said.
  const [only, ...others] = Object.values(fields);
  if (calls.length === 0) return [{ role, content: (others.length === 0 && stringOf(only)) || jsonText(value) }];
  const tool_calls = calls.map((call) => toolCall(call.toolCallId, call.toolName, call.input ?? call.args));
  return [{ role, content: null, tool_calls }];
}

function withOpenAiCalls(message: Fields): Fields {
  const { additional_kwargs: _extra, tool_calls: _own, ...rest } = message;
  const tool_calls = callsOf(message);
  return "role" in message ? { ...rest, ...(tool_calls.length > 0 && { tool_calls }) } : message;
}

/** `{role, parts: [{type, …}]}` of OpenTelemetry's conventions: one message for each result, and one for the rest. */
function fromOtelMessage({ role, parts }: Fields): Fields[] {
  const all = objectsIn(parts);
  const ofType = (wanted: string): Fields[] => all.filter(({ type }) => type === wanted);
  // Pydantic AI writes `result` for `response`, and Microsoft's Agent Framework a list for an id.
  const results = ofType("tool_call_response").map(({ id, response, result }) => {
    return { role: "tool", tool_call_id: jsonText(id), content: jsonText(response ?? result) };
  });
  const calls = ofType("tool_call").map((call) => toolCall(jsonText(call.id), call.name, call.arguments));
  const said = all.filter(({ type }) => !/^(reasoning|thinking|tool_call|tool_call_response)$/.test(String(type)));
  const texts = said.map((one) => (one.type === "text" ? (one.content ?? one.text) : attachment(one.uri ?? one.url)));
  const content = joinLines(texts);
  if (calls.length > 0) return [...results, { role, content: content || null, tool_calls: calls }];
  return content ? [...results, { role, content }] : results;
}
