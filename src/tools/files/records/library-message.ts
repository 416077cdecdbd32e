import { type Fields, isFields, withField } from "../../../core/base/fields.js";
import type { Layout } from "../common/columns.js";
import { callsOf } from "../common/content.js";
import type { ReadOptions } from "../common/conversation.js";
import { fold } from "../common/names.js";
import type { Entry } from "../common/reading.js";

const NATIVE_ROLE = /^(system|developer|user|assistant|tool|function)$/;
const RESPONSES_ITEM = /^(reasoning|item_reference|compaction|mcp_\w+|\w+_(call|output|result))$/;
const BODY_KEYS = ["content", "tool_calls", "function_call", "refusal", "audio"];

type Read = Pick<Entry, "message" | "name">;

/** Returns a message in one of the library's formats as it is, and LangChain's as an OpenAI chat message. */
export function readLibraryMessage(value: Fields, layout: Layout, options: ReadOptions): Read | undefined {
  const { role, type } = value;
  const named = options.roleColumn || options.textColumn;
  if (typeof role === "string" && !named && BODY_KEYS.some((key) => key in value)) {
    const native = NATIVE_ROLE.test(role) && !Object.keys(options.roles ?? {}).some((given) => fold(given) === role);
    return native ? { message: value } : { message: { ...value }, name: role };
  }
  const isGemini =
    Array.isArray(value.parts) &&
    !value.parts.some((part) => part?.type) &&
    (role === undefined ? Object.keys(value).length === 1 : /^(user|model|function|tool)$/.test(fold(String(role))));
  // Vertex AI also takes "USER" and "MODEL".
  if (isGemini && !named && !("text" in value))
    return { message: withField(value, "role", role && fold(String(role))) };
  if (role === undefined && typeof type === "string" && RESPONSES_ITEM.test(type)) return { message: value };
  if (type === "additional_tools" || Object.keys(value).join() === "id") return { message: value };
  return fromLangChain(value, layout);
}

/** Reads `{lc, id, kwargs}` from toJSON, `{type, data}` from a message store, and `{type, content}` from a dump. */
function fromLangChain(value: Fields, layout: Layout): Read | undefined {
  const constructed = "lc" in value && Array.isArray(value.id) ? value.id.at(-1) : undefined;
  const type = String(constructed ?? value.type).replace(/Message(Chunk)?$/, "");
  const fields = [value.kwargs, value.data].find(isFields) ?? value;
  if (!/^(human|ai|system|tool|chat|generic)$/i.test(type) || !("content" in fields)) return undefined;
  if (fields === value && layout.roleColumn.some((key) => key !== "name")) return undefined;
  const { content, id, name, tool_call_id } = fields;
  const calls = callsOf(fields);
  const optional = Object.entries({ id, name, tool_call_id, tool_calls: calls.length > 0 && calls });
  // Claude's calls appear twice: in tool_calls, and as blocks of the content.
  const isCall = (part: unknown) => calls.length > 0 && isFields(part) && /^tool_(use|call)$/.test(String(part.type));
  const speaker = typeof fields.role === "string" ? fields.role : type;
  const said = Array.isArray(content) ? content.filter((part) => !isCall(part)) : content;
  const extras = Object.fromEntries(optional.filter(([, field]) => field));
  return { message: { role: speaker, content: said, ...extras }, name: speaker };
}
