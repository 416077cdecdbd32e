import { type Fields, fieldsOf, isFields } from "../../../core/base/fields.js";
import type { Conversation } from "./conversation.js";
import { fold, names } from "./names.js";
import { fail } from "./problem.js";
import { unwrap } from "./values.js";

const LISTS = names(`messages input contents conversation conversations history
  mensajes conversacion conversaciones historial`);
const SYSTEM = names("system systemprompt systeminstruction instructions sistema instrucciones");

/** The keys under which an object holds its messages. A message has none, though a call may have an `input`. */
export function listKeys(value: unknown): string[] {
  if (!isFields(value) || ("role" in value && "content" in value)) return [];
  const isList = (key: string) => Array.isArray(value[key]) && LISTS.has(fold(key));
  const isShort = (key: string) =>
    (key === "input" && typeof value.input === "string" && !value.type) ||
    (key === "contents" && (isContent(value.contents) || (typeof value.contents === "string" && isRequest(value))));
  const keys = Object.keys(value).filter((key) => isList(key) || isShort(key));
  // A reply kept beside the request would be left out.
  return keys.length > 0 && value.output ? [...keys, "output"] : keys;
}

const isContent = (value: unknown): value is Fields => isFields(value) && "parts" in value;
const isRequest = (value: Fields): boolean => !("role" in value) && ("model" in value || "config" in value);

/** The messages under one of `listKeys`. Gemini also takes strings, and a content or a part without its list. */
export function listUnder(value: Fields, key: string): unknown[] {
  const list = [value[key]].flat();
  if (key !== "contents") return typeof value[key] === "string" ? [{ role: "user", content: value[key] }] : list;
  if (list.length > 0 && list.every((text) => typeof text === "string"))
    return [{ role: "user", parts: list.map((text) => ({ text })) }];
  return list.map((one) => (isContent(one) && isFields(one.parts) ? { ...one, parts: [one.parts] } : one));
}

/** What a request, or any object around a list of messages, says of them all. */
export function readEnvelope(value: Fields): Pick<Conversation, "system" | "tools"> {
  // Google's SDK takes the system instruction and the tools under `config`, and Bedrock its tools under `toolConfig`.
  const fields = { ...fieldsOf(value.config), ...fieldsOf(value.toolConfig), ...value };
  const field = (known: Set<string>) => Object.entries(fields).find(([key]) => known.has(fold(key)))?.[1];
  const [system, tools] = [systemText(field(SYSTEM)), unwrap(field(names("tools")))];
  return { ...(system && { system }), ...(Array.isArray(tools) && { tools }) };
}

/** A string, text blocks, Bedrock's guarded text, or Gemini's parts. */
export function systemText(given: unknown): string {
  const blocks = [fieldsOf(given).parts ?? given ?? []].flat();
  const texts = blocks
    .filter((block) => !isFields(block) || Object.keys(block).some((key) => key !== "cachePoint"))
    .map((block) => fieldsOf(fieldsOf(block).guardContent).text ?? block)
    .map((block) => (isFields(block) ? (block.text ?? block.content) : block));
  if (texts.some((text) => typeof text !== "string")) fail("badSystem");
  return texts.join("\n\n");
}
