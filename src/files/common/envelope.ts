import { type Fields, fieldsOf, isFields } from "../../base/fields.js";
import { findColumn } from "./columns.js";
import type { Conversation, ReadOptions } from "./conversation.js";
import { idOf, unwrap } from "./item.js";
import { fold, names } from "./names.js";
import { fail } from "./problem.js";

const LISTS = names(`messages input contents conversation conversations history
  mensajes conversacion conversaciones historial`);
const SYSTEM = names("system systemprompt systeminstruction instructions sistema instrucciones");

/** The keys under which an object holds its messages. A message has none, though a call may have an `input`. */
export function listKeys(value: unknown): string[] {
  if (!isFields(value) || ("role" in value && "content" in value)) return [];
  const isList = (key: string) => Array.isArray(value[key]) && LISTS.has(fold(key));
  const keys = Object.keys(value).filter(
    (key) => isList(key) || (key === "input" && typeof value[key] === "string" && !value.type),
  );
  // A reply kept beside the request would be left out.
  return keys.length > 0 && value.output ? [...keys, "output"] : keys;
}

/** What a request, or any object around a list of messages, says of them all. */
export function readEnvelope(value: Fields, listKey: string, options: ReadOptions): Omit<Conversation, "messages"> {
  const keys = Object.keys(value).filter((key) => key !== listKey && typeof value[key] !== "object");
  const id = idOf(value[findColumn(keys, "conversationColumn", options) ?? "id"]);
  // Google's SDK takes the system instruction and the tools under `config`, and Bedrock its tools under `toolConfig`.
  const fields = { ...fieldsOf(value.config), ...fieldsOf(value.toolConfig), ...value };
  const field = (known: Set<string>) => Object.entries(fields).find(([key]) => known.has(fold(key)))?.[1];
  const [system, tools] = [systemText(field(SYSTEM)), unwrap(field(names("tools")))];
  return { ...(id && { id }), ...(system && { system }), ...(Array.isArray(tools) && { tools }) };
}

/** A string, text blocks, or Gemini's parts. */
export function systemText(given: unknown): string {
  const blocks = [fieldsOf(given).parts ?? given ?? []].flat();
  const texts = blocks
    .filter((block) => !isFields(block) || Object.keys(block).some((key) => key !== "cachePoint"))
    .map((block) => (isFields(block) ? (block.text ?? block.content) : block));
  if (texts.some((text) => typeof text !== "string")) fail("badSystem");
  return texts.join("\n\n");
}
