import { type Fields, jsonText, stringOf } from "../../base/fields.js";

/** A call as an OpenAI chat message holds it. */
export function toolCall(id: unknown, name: unknown, args: unknown): Fields {
  return { id, type: "function", function: { name, arguments: jsonText(args ?? {}) } };
}

interface Calls {
  call(name: string, args: unknown, id?: unknown): Fields;
  /** The tool message for a result. With no id, it answers the oldest open call to its tool, or else the last one. */
  answer(content: string, name?: string, id?: unknown): Fields;
}

/** Pairs one conversation's calls with their results, for the exports that give them no ids. */
export function pairedCalls(): Calls {
  let open: { id: string; name: string }[] = [];
  let last: { id: string; name: string } | undefined;
  let count = 0;
  return {
    call(name, args, given) {
      const id = stringOf(given) || `call_${++count}`;
      open.push({ id, name });
      return toolCall(id, name, args);
    },
    answer(content, name, given) {
      const fits = (call: { id: string; name: string }) => (given ? call.id === given : !name || call.name === name);
      const call = open.find(fits) ?? (last && fits(last) ? last : undefined);
      open = open.filter((other) => other !== call);
      last = call;
      return { role: "tool", ...(call ? { tool_call_id: call.id } : name && { name }), content };
    },
  };
}
