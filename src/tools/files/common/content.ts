// Writes what the messages of an export hold: texts, files that it only names, calls and their results.

import { decodeHTML } from "entities/decode";
import { type Fields, fieldsOf, jsonText, stringOf } from "../../../core/base/fields.js";
import { objectsIn } from "./values.js";

/** Stands for a file that the export names but does not hold. */
export function attachment(name: unknown, kind = "attachment"): string {
  return stringOf(name) ? `[${kind}: ${name}]` : `[${kind}]`;
}

export function joinLines(texts: unknown[]): string {
  return texts.map(stringOf).filter(Boolean).join("\n");
}

/** The words of a piece of HTML, with its line breaks and the addresses of its links. */
export function fromHtml(html: unknown): string {
  const text = stringOf(html)
    .replace(/<a\s[^<>]*?href="([^"]+)"[^<>]*>(?!\1)([^<]*)<\/a>/gi, "$2 ($1)")
    .replace(/<img\b[^<>]*>/gi, attachment("", "image"))
    .replace(/<(br|\/(p|div|li|tr|td|h\d))\b[^<>]*>/gi, "\n")
    .replace(/<\/?[a-z\d][^<>@]*>/gi, "");
  const lines = decodeHTML(text).split("\n");
  return joinLines(lines.map((line) => line.trim()));
}

/** A call as an OpenAI chat message holds it. */
export function toolCall(id: unknown, name: unknown, args: unknown): Fields {
  return { id, type: "function", function: { name, arguments: jsonText(args ?? {}) } };
}

export type Calls = ReturnType<typeof pairedCalls>;

/** Pairs one conversation's calls with their results, for the exports that give them no ids. */
export function pairedCalls() {
  const made: { id: string; name: string }[] = [];
  const answered = new Set<object | undefined>();
  return {
    call(name: string, args: unknown, given?: unknown): Fields {
      made.push({ id: stringOf(given) || `call_${made.length + 1}`, name });
      return toolCall(made.at(-1)?.id, name, args);
    },
    /** The tool message for a result. With no id, it answers the oldest open call to its tool, or else the last one. */
    answer(content: string, name?: string, given?: unknown): Fields {
      const fitting = made.filter((call) => (given ? call.id === given : !name || call.name === name));
      const call = fitting.find((one) => !answered.has(one)) ?? fitting.at(-1);
      answered.add(call);
      return { role: "tool", ...(call ? { tool_call_id: call.id } : name && { name }), content };
    },
  };
}

/** LangChain keeps a message's calls as `{name, args}`, or as OpenAI's under `additional_kwargs`. */
export function callsOf({ tool_calls, invalid_tool_calls, additional_kwargs }: Fields): Fields[] {
  const own = [...objectsIn(tool_calls), ...objectsIn(invalid_tool_calls)];
  const calls = own.length > 0 ? own : objectsIn(fieldsOf(additional_kwargs).tool_calls);
  return calls.map((call) => (call.function ? call : toolCall(call.id, call.name, call.args ?? call.arguments)));
}
