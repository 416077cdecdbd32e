import { type Fields, fieldsOf, isFields, jsonText, readableText, stringOf, withField } from "../../base/fields.js";
import { headOf } from "./define.js";
import type { Entry, Format, PartEdit, ResultStatus } from "./format.js";
import { defineMarkedFormat } from "./marks.js";
import {
  hasClaudeSignature,
  isSigned,
  offerResult,
  readOnly,
  visitBlock,
  visitCall,
  visitContent,
  visitOther,
  visitReasoning,
  visitResult,
} from "./parts.js";
import { isUpdateItem } from "./updates.js";

/** Calls that a later item answers. The provider runs the other kinds, and each holds its own result. */
const answeredLater = /^((function|custom_tool|computer|shell|local_shell|apply_patch|tool_search)_call|program)$/;
const argumentKeys = ["arguments", "input", "action", "actions", "operation", "code", "queries"];

function kindOfItem(item: Fields): "message" | "reasoning" | "call" | "result" | "approval" | "other" {
  const type = stringOf(item.type);
  if (type === "message" || (item.role !== undefined && type !== "additional_tools")) return "message";
  if (type === "reasoning") return type;
  // The Agents SDK wraps approvals as hosted calls.
  const inner = type === "hosted_tool_call" ? (fieldsOf(item.providerData).type ?? item.name) : type;
  if (inner === "mcp_approval_response") return "approval";
  if (inner === "mcp_approval_request" || inner === "mcp_list_tools") return "other";
  if (type.endsWith("_call") || type === "program") return "call";
  if (type.endsWith("_output") || type.endsWith("_call_result")) return "result";
  return "content" in item ? "message" : "other";
}

function head(item: Fields): Entry {
  const kind = kindOfItem(item);
  if (kind === "message") return headOf(item);
  if (isUpdateItem(item)) return { role: "system", parts: [] };
  if (kind === "result" || kind === "approval") return { role: "tool", parts: [] };
  return { role: "assistant", parts: [], fragment: true };
}

function statusOf(item: Fields): ResultStatus | undefined {
  const status = item.status ?? fieldsOf(item.providerData).status;
  if (status === "failed" || status === "incomplete" || item.error) return "failed";
  // A call that the provider ran gets no later result, whatever its status says.
  return status === "in_progress" && kindOfItem(item) === "result" ? "running" : undefined;
}

function visitCallItem(item: Fields, change: PartEdit): Fields {
  const type = stringOf(item.type);
  const named = type === "function_call" || type === "custom_tool_call";
  // The Agents SDK moves most fields of a hosted call into `providerData`.
  const body = type === "hosted_tool_call" ? { ...item, ...fieldsOf(item.providerData) } : item;
  const slot = {
    key: argumentKeys.find((key) => body[key] !== undefined) ?? "arguments",
    id: item.call_id ?? item.callId ?? (answeredLater.test(type) ? undefined : item.id),
    name: named ? item.name : (item.name ?? type.replace(/_call$/, "")),
    status: statusOf(body),
  };
  if (named && !isSigned(item)) return visitCall(item, slot, change);
  visitCall(body, slot, readOnly(change));
  if (answeredLater.test(type)) return item;
  if (type === "image_generation_call" || item.name === "image_generation_call") {
    offerResult("", slot, change);
    change({ type: "media", text: "", kind: "image" });
    return item;
  }
  if (typeof item.output === "string") return visitResult(item, { ...slot, key: "output" }, change);
  offerResult(readableText(body.results ?? body.outputs ?? body.error ?? ""), slot, change);
  return item;
}

function visitResultItem(item: Fields, change: PartEdit): Fields {
  const { type, output } = item;
  // A local shell's output names its call in `id`.
  const id = item.call_id ?? item.callId ?? (type === "local_shell_call_output" ? item.id : undefined);
  const slot = {
    key: type === "program_output" && "result" in item ? "result" : "output",
    id,
    name: item.name,
    status: statusOf(item),
  };
  if (type === "shell_call_output" && Array.isArray(output)) {
    const stdout = offerResult(jsonText(output), slot, change);
    if (stdout === undefined || output.length === 0) return item;
    return { ...item, output: [{ ...fieldsOf(output.at(-1)), stdout, stderr: "" }] };
  }
  if (type === "tool_search_output") {
    offerResult(readableText(item.tools), slot, change);
    return item;
  }
  if (!isFields(output) || !/^(text|image|file|computer_screenshot)$/.test(stringOf(output.type))) {
    return visitResult(item, slot, change, "input_text");
  }
  // One block in place of a list: a screenshot, which must stay one, or an output of the Agents SDK.
  const list = { output: [output] };
  const visited = visitResult(list, slot, output.type === "computer_screenshot" ? readOnly(change) : change).output;
  if (visited === list.output || !Array.isArray(visited) || !visited.every((block) => block.type === "text"))
    return item;
  return withField(item, "output", { ...visited[0], text: visited.map(readableText).join("\n") });
}

function visit(item: Fields, change: PartEdit): Fields | undefined {
  switch (kindOfItem(item)) {
    case "message": {
      const textType = item.role === "assistant" ? "output_text" : "input_text";
      return visitContent(item, change, (block) => visitBlock(block, change, textType));
    }
    case "reasoning": {
      const texts = [item.summary, item.content, item.rawContent].flat().map((block) => stringOf(fieldsOf(block).text));
      const text = [...new Set(texts)].filter(Boolean).join("\n");
      return visitReasoning(item, text, hasClaudeSignature(item.providerData), change);
    }
    case "call":
      return visitCallItem(item, change);
    case "result":
      return visitResultItem(item, change);
    default:
      return visitOther(item, change);
  }
}

/** Items of the OpenAI Responses API, and the OpenAI Agents SDK's dialect of them. */
export const openaiResponses: Format = defineMarkedFormat({
  name: "openai-responses",
  head,
  visit,
  textType: "input_text",
});
