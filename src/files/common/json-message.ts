import { type Fields, isFields, jsonText, withField } from "../../base/fields.js";
import { candidates, pickedColumns, requireColumn } from "./columns.js";
import { wrapsMessages } from "./envelope.js";
import { at, type Item, placeOf } from "./item.js";
import { fold, statedRole } from "./names.js";
import { fail, quote, quoteAll } from "./problem.js";
import type { Reading } from "./reading.js";
import { timeFields } from "./time-columns.js";
import { toolCall } from "./tool-calls.js";

const NATIVE_ROLE = /^(system|developer|user|assistant|tool|function)$/;
const RESPONSES_ITEM = /^(reasoning|item_reference|compaction|mcp_\w+|\w+_(call|output|result))$/;
const BODY_KEYS = ["content", "tool_calls", "function_call", "refusal", "audio"];

/** A message, and the name that its role will be settled from if it needs one. */
type Read = [message: Fields, speaker?: string];

/** Returns a message in one of the library's formats as it is, and any other as an OpenAI chat message. */
export function readMessage(item: Item, reading: Reading): Fields {
  const { value } = item;
  const place = placeOf(item);
  const [message, name] = at(item, () => convert(isFields(value) ? value : fail("notMessage"), reading));
  if (name !== undefined) reading.spoken.push({ message, name, place });
  const texts = timeFields(value as Fields, reading.options);
  if (texts.length > 0) reading.stamps.push({ message, texts, place });
  return message;
}

function convert(value: Fields, reading: Reading): Read {
  const { roleColumn, textColumn, roles = {} } = reading.options;
  const { role, type } = value;
  const named = roleColumn || textColumn;
  if (typeof role === "string" && !named && BODY_KEYS.some((key) => key in value)) {
    const native = NATIVE_ROLE.test(role) && !Object.keys(roles).some((given) => fold(given) === role);
    return native ? [value] : [{ ...value }, role];
  }
  const isGemini =
    Array.isArray(value.parts) &&
    !value.parts.some((part) => part?.type) &&
    (role === undefined ? Object.keys(value).length === 1 : /^(user|model|function|tool)$/.test(fold(String(role))));
  // Vertex AI also takes "USER" and "MODEL".
  if (isGemini && !named && !("text" in value)) return [withField(value, "role", role && fold(String(role)))];
  if (role === undefined && typeof type === "string" && RESPONSES_ITEM.test(type)) return [value];
  if (type === "additional_tools" || Object.keys(value).join() === "id") return [value];
  return fromLangChain(value, reading) ?? fromColumns(value, reading);
}

/** Reads `{lc, id, kwargs}` from toJSON, `{type, data}` from a message store, and `{type, content}` from a dump. */
function fromLangChain(value: Fields, { options }: Reading): Read | undefined {
  const constructed = "lc" in value && Array.isArray(value.id) ? value.id.at(-1) : undefined;
  const type = String(constructed ?? value.type).replace(/Message(Chunk)?$/, "");
  const fields = [value.kwargs, value.data].find(isFields) ?? value;
  if (!/^(human|ai|system|tool|chat|generic)$/i.test(type) || !("content" in fields)) return undefined;
  if (fields === value && candidates(Object.keys(value), "roleColumn", options).length > 0) return undefined;
  const { content, id, name, tool_call_id, tool_calls, invalid_tool_calls, additional_kwargs } = fields;
  const given = [tool_calls, invalid_tool_calls].flat().filter(isFields);
  const calls = given.map((call) => toolCall(call.id, call.name, call.args));
  const rawCalls = isFields(additional_kwargs) ? additional_kwargs.tool_calls : undefined;
  const optional = Object.entries({ id, name, tool_call_id, tool_calls: calls.length > 0 ? calls : rawCalls });
  // Claude's calls appear twice: in tool_calls, and as blocks of the content.
  const isCall = (part: unknown) => calls.length > 0 && isFields(part) && /^tool_(use|call)$/.test(String(part.type));
  const speaker = typeof fields.role === "string" ? fields.role : type;
  const message = {
    role: statedRole(speaker),
    content: Array.isArray(content) ? content.filter((part) => !isCall(part)) : content,
    ...Object.fromEntries(optional.filter(([, field]) => field)),
  };
  return [message, speaker];
}

function fromColumns(value: Fields, reading: Reading): Read {
  const { options } = reading;
  const keys = Object.keys(value);
  const picked = pickedColumns(keys, options);
  // No choice of keys makes a message of an object that has too few values, or that wraps a list.
  const plain = keys.filter((key) => typeof value[key] !== "object");
  const wraps = Object.values(value).some((field) => Array.isArray(field) && field.some(isFields));
  if (!picked.roleColumn && !picked.textColumn && (wraps || plain.length < 2 || wrapsMessages(value)))
    fail("unknownJson", [quoteAll(keys)]);
  if (reading.headings.length === 0) Object.assign(reading, { headings: keys, columns: picked });

  const speaker = value[requireColumn(keys, "roleColumn", options)] ?? "";
  const name = isFields(speaker) ? (speaker.role ?? speaker.name ?? speaker.id ?? speaker) : speaker;
  const key = requireColumn(keys, "textColumn", options);
  const content = typeof value[key] === "number" ? String(value[key]) : value[key];
  const tools = Object.entries(value).filter(([name]) => name === "tool_calls" || name === "tool_call_id");
  if (typeof content !== "string" && !Array.isArray(content) && !value.tool_calls)
    fail("noText", [quote(key)], { setting: plain.length > 1 ? "textColumn" : undefined });
  return [{ role: statedRole(jsonText(name)), content, ...Object.fromEntries(tools) }, jsonText(name)];
}
