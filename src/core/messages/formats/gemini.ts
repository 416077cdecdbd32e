// The `contents` of Gemini's generateContent. The API takes each key in camelCase and in snake_case.
import { type Fields, fieldsOf, jsonText, mapList, readableText, stringOf, withField } from "../../base/fields.js";
import { headOf } from "./define.js";
import type { Entry, Format, Part, PartEdit } from "./format.js";
import { defineKeyedFormat, keysOf, kindOfBlock, listOf, mediaPart, objectAt } from "./keyed.js";
import { isSigned, offerResult, readOnly, visitCall, visitReasoning, visitText } from "./parts.js";

const PARTS = [
  ...["text", "functionCall", "functionResponse", "inlineData", "fileData"],
  ...["executableCode", "codeExecutionResult", "toolCall", "toolResponse"],
];
/** Keys that say something about a part, and may be all that a streamed part has. */
const aboutPart = /^(thought|thoughtSignature|mediaResolution|mediaProcessing|audioTranscription|\w+Metadata)$/;
/** Keys under which SDKs and their docs put all that a function returned. */
const wrapper = /^(output|result|content|error)$/;
const CODE_TOOL = "code_execution";

function camelCase(key: string): string {
  return key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** A copy for reading: its keys are in camelCase, and those that are not set are left out. */
function camelCased(fields: Fields): Fields {
  return Object.fromEntries(keysOf(fields).map((key) => [camelCase(key), fields[key]]));
}

function mediaOf(file: Fields): Part {
  const { mimeType, displayName, fileUri, data } = camelCased(file);
  return mediaPart({ mediaType: stringOf(mimeType), name: displayName, address: fileUri, data });
}

/** A response must stay an object, so new text goes under the key that held the old, or one that the API names. */
function visitResponse(result: Fields, change: PartEdit): Fields {
  const response = fieldsOf(result.response);
  const [first = "", ...others] = Object.keys(response);
  const key = others.length === 0 && wrapper.test(first) ? first : undefined;
  const status = response.error ? "failed" : camelCased(result).willContinue ? "running" : undefined;
  const whole = jsonText(key ? response[key] : result.response);
  const text = offerResult(whole, { id: result.id, name: result.name, status }, change);
  // These parts can only be media, so no text can take the place of one.
  for (const part of listOf(result.parts).map(camelCased)) change(mediaOf(fieldsOf(part.inlineData ?? part.fileData)));
  if (text === undefined) return result;
  return { ...result, response: { [status === "failed" ? "error" : key && key !== "error" ? key : "output"]: text } };
}

/** Shows a call that Google ran, or its result. They go back as they came. */
function showServerPart(kind: string, value: Fields, change: PartEdit): void {
  const { id, code, output, outcome, toolType, args, response } = camelCased(value);
  const name = stringOf(toolType).toLowerCase() || "server_tool";
  if (kind === "executableCode") visitCall({ code }, { key: "code", id, name: CODE_TOOL }, change);
  else if (kind === "toolCall") visitCall({ args }, { key: "args", id, name }, change);
  else if (kind === "toolResponse") offerResult(readableText(response), { id, name }, change);
  else {
    const failed = /FAILED|DEADLINE_EXCEEDED/i.test(stringOf(outcome));
    offerResult(stringOf(output), { id, name: CODE_TOOL, status: failed ? "failed" : undefined }, change);
  }
}

function visitPart(part: Fields, edit: PartEdit): Fields | undefined {
  const change = isSigned(part) ? readOnly(edit) : edit;
  const fields = camelCased(part);
  if (Object.keys(fields).every((key) => aboutPart.test(key))) {
    const text = stringOf(fieldsOf(fields.audioTranscription).text);
    if (text) change({ type: "text", text });
    return part;
  }
  const kind = kindOfBlock(fields, PARTS, "Gemini part");
  // A signature covers its own part and not what came before, so a summary leaves thoughts valid.
  if (kind === "text")
    return part.thought ? visitReasoning(part, part.text, false, change) : visitText(part, kind, change);
  const key = keysOf(part).find((given) => camelCase(given) === kind) ?? kind;
  const value = objectAt(part, key);
  if (kind === "functionCall") {
    return withField(part, key, visitCall(value, { key: "args", id: value.id, name: value.name }, change));
  }
  if (kind === "functionResponse") return withField(part, key, visitResponse(value, change));
  if (kind === "inlineData" || kind === "fileData") {
    const text = change(mediaOf(value));
    return typeof text === "string" ? { text } : part;
  }
  showServerPart(kind, value, readOnly(change));
  return part;
}

function head(message: Fields): Entry {
  // Results may also come from "function" or "tool", and a system instruction from "system".
  const role = message.role || "user";
  if (typeof role !== "string" || !/^(user|model|function|tool|system)$/.test(role)) {
    throw new Error(`it has Gemini's parts and the role ${jsonText(role).slice(0, 40)}: use user or model`);
  }
  const entry = headOf({ name: message.name }, role === "model" ? "assistant" : role);
  // The SDK's chats keep each chunk of a streamed reply as a content of its own, so calls and their thought may be apart.
  const isPiece = (part: Fields): boolean => typeof part.text !== "string" || !part.text || Boolean(part.thought);
  if (role === "model" && listOf(message.parts).some(isPiece)) entry.fragment = true;
  return entry;
}

export const gemini: Format = defineKeyedFormat("parts", {
  name: "gemini",
  head,
  visit(message, change) {
    const visited = mapList(message.parts, "parts", (part) => visitPart(part, change));
    return withField(message, "parts", visited);
  },
  create: (role, text) => ({ role: role === "assistant" ? "model" : role, parts: [{ text }] }),
});
