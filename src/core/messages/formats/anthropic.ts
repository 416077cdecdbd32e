import { type Fields, fieldsOf, readableText, stringOf, withField } from "../../base/fields.js";
import { headOf } from "./define.js";
import type { Format, PartEdit, ResultStatus } from "./format.js";
import { defineMarkedFormat } from "./marks.js";
import { sizeOfFileIn } from "./media.js";
import { offerResult, readOnly, visitBlock, visitCall, visitContent, visitResult } from "./parts.js";

function statusOf(result: Fields): ResultStatus | undefined {
  if (result.status === "running" || result.status === "failed") return result.status;
  const serverError = stringOf(fieldsOf(result.content).type).endsWith("_tool_result_error");
  return result.is_error === true || serverError ? "failed" : undefined;
}

export function visitAnthropicBlock(block: Fields, change: PartEdit): Fields | undefined {
  const type = stringOf(block.type);
  if (type.endsWith("tool_use")) {
    const slot = { key: "input", id: block.id, name: block.name };
    return visitCall(block, slot, type === "server_tool_use" ? readOnly(change) : change);
  }
  if (type === "tool_result" || type === "mcp_tool_result") {
    return visitResult(block, { key: "content", id: block.tool_use_id, status: statusOf(block) }, change);
  }
  if (type.endsWith("_tool_result")) {
    // A server tool's result has a fixed shape and is partly encrypted.
    const slot = { id: block.tool_use_id, status: statusOf(block), size: sizeOfFileIn(block) };
    offerResult(readableText(block.content), slot, change);
    return block;
  }
  if (type === "search_result") {
    change({ type: "other", text: `${stringOf(block.title)} ${stringOf(block.source)}` });
    return visitContent(block, change);
  }
  if (type === "document" && fieldsOf(block.source).type === "content") {
    return withField(block, "source", visitContent(fieldsOf(block.source), change));
  }
  return visitBlock(block, change);
}

/** Anthropic Messages. */
export const anthropic: Format = defineMarkedFormat({
  name: "anthropic",
  head: headOf,
  visit: (message, change) => visitContent(message, change, visitAnthropicBlock),
});
