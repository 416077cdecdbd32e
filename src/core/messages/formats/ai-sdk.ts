import { type Fields, fieldsOf, jsonText, stringOf, withField } from "../../base/fields.js";
import { headOf } from "./define.js";
import type { Format, PartEdit, ResultStatus } from "./format.js";
import { defineMarkedFormat } from "./marks.js";
import {
  hasClaudeSignature,
  isSigned,
  offerResult,
  readOnly,
  visitBlock,
  visitCall,
  visitContent,
  visitReasoning,
  visitResult,
} from "./parts.js";
import { changesTools } from "./standing.js";

function statusOf(outputType: string): ResultStatus | undefined {
  if (outputType === "execution-denied") return "denied";
  return outputType === "error-text" || outputType === "error-json" ? "failed" : undefined;
}

function visitOutput(part: Fields, change: PartEdit): Fields {
  const output = fieldsOf(part.output);
  const type = stringOf(output.type);
  const slot = { key: "value", id: part.toolCallId, name: part.toolName, status: statusOf(type) };
  if (type === "execution-denied") {
    offerResult(`Execution denied. ${stringOf(output.reason)}`.trim(), slot, change);
    return part;
  }
  if (type === "content" && Array.isArray(output.value) && output.value.length > 0) {
    return withField(part, "output", visitResult(output, slot, change));
  }
  const wrapped = type !== "" && "value" in output;
  const value = offerResult(jsonText(wrapped ? output.value : (part.output ?? part.result)), slot, change);
  if (value === undefined || !wrapped) return part;
  return { ...part, output: { ...output, type: type.startsWith("error") ? "error-text" : "text", value } };
}

/** An approval covers the arguments that were shown, and may sign them. */
function needsApproval(call: Fields, { content }: Fields): boolean {
  const asks = (part: Fields): boolean => part.type === "tool-approval-request" && part.toolCallId === call.toolCallId;
  return Array.isArray(content) && content.some(asks);
}

function visitPart(part: Fields, message: Fields, change: PartEdit): Fields | undefined {
  switch (part.type) {
    case "reasoning":
      return visitReasoning(part, part.text, hasClaudeSignature(part.providerOptions), change);
    case "tool-call":
      return visitCall(part, { key: "input", id: part.toolCallId, name: part.toolName }, (call) => {
        const text = change(call);
        return text && !part.providerExecuted && !isSigned(part) && !needsApproval(part, message) ? text : undefined;
      });
    case "tool-result":
      // A provider parses the results of the tools that it ran itself, which sit in the assistant's message.
      return visitOutput(part, message.role === "assistant" || changesTools(part) ? readOnly(change) : change);
    case "reasoning-file":
      return visitBlock(part, readOnly(change));
    default:
      return visitBlock(part, change);
  }
}

/** `ModelMessage` of AI SDK 6 and 7, and the prompt that their middleware sees. */
export const aiSdk: Format = defineMarkedFormat({
  name: "ai-sdk",
  head: headOf,
  visit: (message, change) => visitContent(message, change, (part) => visitPart(part, message, change)),
  // Middleware's prompt takes only a list from a user, and only a string from the system.
  create: (role, text) => ({ role, content: role === "user" ? [{ type: "text", text }] : text }),
});
