import { type Fields, fieldsOf, mapList, stringOf, withField } from "../../base/fields.js";
import { headOf } from "./define.js";
import type { Format, PartEdit } from "./format.js";
import { defineMarkedFormat } from "./marks.js";
import {
  isClaudeSignature,
  isSigned,
  readOnly,
  visitBlock,
  visitCall,
  visitContent,
  visitReasoning,
  visitResult,
  visitText,
} from "./parts.js";

function visitToolCall(call: Fields, change: PartEdit): Fields {
  const [field, key] = call.custom ? ["custom", "input"] : ["function", "arguments"];
  const body = fieldsOf(call[field]);
  const slot = { key, id: call.id, name: body.name };
  return withField(call, field, visitCall(body, slot, isSigned(call) ? readOnly(change) : change));
}

/** One of OpenRouter's `reasoning_details`, whose `format` names the provider. */
function visitDetail(detail: Fields, change: PartEdit): Fields | undefined {
  const bound = detail.format ? stringOf(detail.format).startsWith("anthropic") : isClaudeSignature(detail.signature);
  return visitReasoning(detail, detail.text ?? detail.summary, bound, change);
}

/** LiteLLM and OpenRouter repeat the text of their blocks in a plain field, which counts once and goes with them. */
function visitThinking(message: Fields, change: PartEdit): Fields {
  for (const [key, visit] of [
    ["thinking_blocks", visitBlock],
    ["reasoning_details", visitDetail],
  ] as const) {
    const blocks = message[key];
    if (!Array.isArray(blocks) || blocks.length === 0) continue;
    const kept = mapList(blocks, key, (block) => visit(block, change));
    if (kept === blocks) return message;
    const { reasoning, reasoning_content, thinking_blocks, reasoning_details, ...rest } = message;
    return Array.isArray(kept) && kept.length > 0 ? { ...rest, [key]: kept } : rest;
  }
  const text = stringOf(message.reasoning_content) || stringOf(message.reasoning);
  if (text) change({ type: "reasoning", text });
  return message;
}

function visit(message: Fields, change: PartEdit): Fields {
  const { role } = message;
  if (role === "tool" || role === "function") {
    return visitResult(message, { key: "content", id: message.tool_call_id, name: message.name }, change);
  }
  if (role !== "assistant") return visitContent(message, change);
  let next = visitThinking(message, change);
  if (next.content !== undefined && next.content !== null) next = visitContent(next, change);
  if (next.refusal) next = visitText(next, "refusal", change);
  if (next.audio) {
    const { transcript } = fieldsOf(next.audio);
    if (transcript) change({ type: "other", text: stringOf(transcript) });
    const text = change({ type: "media", text: "", kind: "audio" });
    if (typeof text === "string") {
      const { audio, ...rest } = next;
      next = fieldsOf(openaiChat.addText({ ...rest, content: rest.content || [] }, text, "end"));
    }
  }
  if (next.function_call) {
    const call = fieldsOf(next.function_call);
    next = withField(
      next,
      "function_call",
      visitCall(call, { key: "arguments", id: undefined, name: call.name }, change),
    );
  }
  return withField(
    next,
    "tool_calls",
    mapList(next.tool_calls, "tool_calls", (call) => visitToolCall(call, change)),
  );
}

/** OpenAI Chat Completions, with the fields that compatible servers add. */
export const openaiChat: Format = defineMarkedFormat({ name: "openai-chat", head: headOf, visit });
