import { type Fields, fieldsOf, jsonText, mapList, readableText, stringOf, withField } from "../../base/fields.js";
import { visitAnthropicBlock } from "./anthropic.js";
import { headOf } from "./define.js";
import type { Entry, Format, PartEdit, ResultStatus } from "./format.js";
import { defineMarkedFormat } from "./marks.js";
import {
  isClaudeSignature,
  isSigned,
  offerResult,
  readOnly,
  visitCall,
  visitContent,
  visitReasoning,
  visitResult,
  withArguments,
} from "./parts.js";

type MessageClass = new (fields: Fields) => object;

let classes: Partial<Record<string, MessageClass>> = {};
let loading: Promise<void> | undefined;

/** Loads LangChain's message classes if they are installed. Never throws. */
export async function loadLangChain(): Promise<void> {
  // Bundlers do not follow a name in a variable, so they build without the package.
  const name = "@langchain/core/messages";
  loading ??= import(/* webpackIgnore: true */ /* @vite-ignore */ name).then(
    (loaded) => {
      classes = loaded;
    },
    () => undefined,
  );
  await loading;
}

/** An instance of the named class, once `loadLangChain` has found it. */
export function instantiate(className: string, fields: Fields): object | undefined {
  const Class = classes[className];
  return Class && new Class(fields);
}

const roles = new Map<unknown, unknown>([
  ["human", "user"],
  ["ai", "assistant"],
]);

function head(message: Fields): Entry {
  if (message.type === "constructor")
    throw new Error("it is a serialized LangChain message: revive it with coerceMessageLikeToMessage");
  if (message.type === "remove") throw new Error("it is a RemoveMessage, which belongs in a state update");
  const type = typeof message._getType === "function" ? message._getType() : message.type;
  const role = type === "generic" ? message.role : (type ?? message.role);
  return headOf(message, roles.get(role) ?? role);
}

/** The content blocks that repeat an entry of `tool_calls`, each with the key of its arguments. */
const callBlocks = new Map<unknown, string>([
  ["tool_use", "input"],
  ["tool_call", "args"],
  ["tool_call_chunk", "args"],
]);

function statusOf(result: Fields): ResultStatus | undefined {
  return result.status === "error" ? "failed" : undefined;
}

function visitBlock(block: Fields, message: Fields, change: PartEdit): Fields | undefined {
  // Gemini signs its thinking too, but does not bind it.
  const claude = !stringOf(fieldsOf(message.response_metadata).model_provider).startsWith("google");
  switch (block.type) {
    case "thinking":
    case "reasoning": {
      const signed = isClaudeSignature(block.signature ?? fieldsOf(block.extras).signature);
      return visitReasoning(block, block.reasoning ?? block.thinking ?? block.text, claude && signed, change);
    }
    case "reasoning_content": {
      const { text, signature } = fieldsOf(block.reasoningText);
      return visitReasoning(block, text, Boolean(signature ?? block.redactedContent), change);
    }
    case "non_standard":
      if (fieldsOf(block.value).type === "redacted_thinking") return visitReasoning(block, "", true, change);
      break;
    case "tool_call":
      return visitCall(block, { key: "args", id: block.id, name: block.name }, change);
    case "server_tool_call":
      return visitCall(block, { key: "args", id: block.id, name: block.name }, readOnly(change));
    case "server_tool_call_result":
      offerResult(readableText(block.output), { id: block.toolCallId, status: statusOf(block) }, change);
      return block;
  }
  return visitAnthropicBlock(block, change);
}

function repeats(copy: Fields, call: Fields): boolean {
  return call.id ? copy.id === call.id : !copy.id && copy.name === call.name;
}

/** Clients send a call from any of the places where LangChain repeats it, so all of them get the new arguments. */
function withCallRepeated(message: Fields, call: Fields): Fields {
  const text = jsonText(call.args);
  const update = (holder: Fields, key: string, edit: (copy: Fields) => Fields): Fields =>
    Array.isArray(holder[key])
      ? withField(
          holder,
          key,
          mapList(holder[key], key, (copy) => (repeats(copy, call) ? edit(copy) : copy)),
        )
      : holder;
  let next = update(message, "content", (block) => {
    const key = callBlocks.get(block.type);
    return key ? withArguments(block, key, text) : block;
  });
  next = update(next, "tool_call_chunks", (chunk) => withArguments(chunk, "args", text));
  const raw = update(fieldsOf(next.additional_kwargs), "tool_calls", (copy) =>
    copy.function ? { ...copy, function: { ...fieldsOf(copy.function), arguments: text } } : copy,
  );
  return next.additional_kwargs ? withField(next, "additional_kwargs", raw) : next;
}

function visit(message: Fields, change: PartEdit): Fields {
  if (head(message).role === "tool") {
    const slot = { key: "content", id: message.tool_call_id, name: message.name, status: statusOf(message) };
    return visitResult(message, slot, change);
  }
  const extra = fieldsOf(message.additional_kwargs);
  if (stringOf(extra.reasoning_content)) change({ type: "reasoning", text: stringOf(extra.reasoning_content) });
  const calls = Array.isArray(message.tool_calls) ? message.tool_calls.map(fieldsOf) : [];
  let next = visitContent(message, change, (block) => {
    const repeated = block.functionCall || (callBlocks.has(block.type) && calls.some((call) => repeats(block, call)));
    return repeated && calls.length > 0 ? block : visitBlock(block, message, change);
  });
  const signatures = fieldsOf(extra.__gemini_function_call_thought_signatures__);
  const edited = mapList(message.tool_calls, "tool_calls", (call) => {
    const signed = isSigned(call) || Object.hasOwn(signatures, stringOf(call.id));
    const visited = visitCall(call, { key: "args", id: call.id, name: call.name }, signed ? readOnly(change) : change);
    if (visited !== call) next = withCallRepeated(next, visited);
    return visited;
  });
  mapList(message.invalid_tool_calls, "invalid_tool_calls", (call) =>
    visitCall(call, { key: "args", id: call.id, name: call.name || "unknown" }, readOnly(change)),
  );
  return withField(next, "tool_calls", edited);
}

/** `toJSON` writes the keys of `lc_kwargs`, so it must hold every changed field and none of the old content. */
function restore(copy: Fields, original: Fields): object {
  if (original.lc_kwargs) {
    const changed = Object.entries(copy).filter(([key, value]) => value !== original[key]);
    const { contentBlocks, ...given } = fieldsOf(original.lc_kwargs);
    const blocks = contentBlocks ? { content: copy.content, response_metadata: copy.response_metadata } : {};
    copy.lc_kwargs = { ...given, ...blocks, ...Object.fromEntries(changed) };
  }
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(original));
}

/** LangChain's message instances, known by their shape so that LangChain need not be installed. */
export const langchain: Format = defineMarkedFormat({
  name: "langchain",
  head,
  visit,
  restore,
  create: (role, content) =>
    instantiate({ user: "HumanMessage", system: "SystemMessage", assistant: "AIMessage" }[role], { content }) ?? {
      role,
      content,
    },
});
