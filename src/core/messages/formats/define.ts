import { type Fields, fieldsOf, isFields, kindOf } from "../../base/fields.js";
import { asidesOf } from "./asides.js";
import type { Entry, Format } from "./format.js";
import { isText, type Visit } from "./parts.js";

export interface Definition {
  name: Format["name"];
  /** The entry, its parts still empty. */
  head(message: Fields): Entry;
  visit: Visit;
  /** The `type` of a text part in a user's message. */
  textType?: string;
  create?: Format["create"];
  /** Turns the plain copy of a changed message into what the caller gave. */
  restore?(copy: Fields, original: Fields): object;
}

const roles = new Map<unknown, Entry["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

export function headOf(message: Fields, given: unknown = message.role): Entry {
  if (Array.isArray(message.parts) && !Array.isArray(message.content) && given !== "model" && !message.content) {
    throw new Error("it has parts and no content: pass AI SDK UI messages through convertToModelMessages first");
  }
  if (given === undefined || given === null) throw new Error("it has no role");
  const role = roles.get(given);
  if (!role) {
    const shown = typeof given === "string" ? JSON.stringify(given.slice(0, 40)) : kindOf(given);
    throw new Error(`its role is ${shown}: use system, developer, user, assistant or tool`);
  }
  const { name } = message;
  return role !== "tool" && typeof name === "string" && name ? { role, parts: [], name } : { role, parts: [] };
}

/** The rest of `whole` without `text` and the line breaks that joined them, if `text` is on that side. */
export function strip(whole: string, text: string, side: "start" | "end"): string | undefined {
  for (const gap of ["\n\n", "\n", ""]) {
    const length = text.length + gap.length;
    if (side === "start" && whole.startsWith(text + gap)) return whole.slice(length);
    if (side === "end" && whole.endsWith(gap + text)) return whole.slice(0, whole.length - length);
  }
  return undefined;
}

export function restored(copy: Fields, original: object, { restore }: Definition): object {
  return copy === original || !restore ? copy : restore(copy, fieldsOf(original));
}

/** Builds a format from its one walk over a message. */
export function defineFormat(definition: Definition): Format {
  const { name, head, visit, textType = "text", create } = definition;
  const finish = (copy: Fields, original: object): object => restored(copy, original, definition);

  function read(message: object): Entry {
    if (!isFields(message)) throw new Error(`it must be an object, not ${kindOf(message)}`);
    const entry = head(message);
    visit(message, (part) => void entry.parts.push(part));
    // A list that was pushed to has spare room, which is a sixth of a long backlog's memory.
    entry.parts = entry.parts.slice();
    const asides = asidesOf(message, entry.parts);
    if (asides.length > 0) entry.asides = asides;
    if (entry.role === "user" && entry.parts.some((part) => part.type === "result")) {
      const { name: _speaker, ...unnamed } = entry;
      return { ...unnamed, role: "tool" };
    }
    return entry;
  }

  return {
    name,
    read,
    edit(message, change) {
      const edited = visit(fieldsOf(message), change);
      if (!edited || edited === message) return edited;
      const copy = finish(edited, message);
      return read(copy).parts.length > 0 ? copy : undefined;
    },
    addText(message, text, side) {
      const { content } = fieldsOf(message);
      const pieces = Array.isArray(content)
        ? content.toSpliced(side === "start" ? 0 : content.length, 0, { type: textType, text })
        : (side === "start" ? [text, content] : [content, text]).join("\n\n");
      return finish({ ...message, content: pieces }, message);
    },
    removeText(message, text, side) {
      const { content } = fieldsOf(message);
      const blocks: unknown[] = Array.isArray(content) ? content : [{ type: "text", text: content }];
      const index = side === "start" ? 0 : blocks.length - 1;
      const block = blocks[index];
      if (!isText(block)) return message;
      const rest = strip(block.text, text, side);
      if (rest === undefined) return message;
      const kept = block.text === text ? blocks.toSpliced(index, 1) : blocks.with(index, { ...block, text: rest });
      if (kept.length === 0) return undefined;
      return finish({ ...message, content: Array.isArray(content) ? kept : rest }, message);
    },
    create: create ?? ((role, content) => ({ role, content })),
  };
}
