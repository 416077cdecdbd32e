// Tables and data sets whose every record is a model's message, in a dialect of its own.
import { type Fields, isFields, jsonText, stringOf } from "../../../core/base/fields.js";
import { pairedCalls } from "../common/content.js";
import { fail } from "../common/problem.js";
import { objectsIn, unwrap } from "../common/values.js";
import type { App, Said } from "./app.js";

/** A spreadsheet's user may have retyped the headings in capitals. */
function cell(row: Fields, heading: string): unknown {
  return row[Object.keys(row).find((key) => key.trim().toLowerCase() === heading) ?? heading];
}

/** The table of Postgres Chat Memory, n8n_chat_histories: id, session_id, and a LangChain message as JSON. */
export const n8n: App = {
  name: "n8n",
  wrote(row) {
    const message = "role" in row ? undefined : unwrap(cell(row, "message"));
    if (!isFields(message) || !("content" in message || "data" in message || "kwargs" in message)) return false;
    return /^(human|ai|system|tool|constructor)$/.test(String(message.type));
  },
  log(rows) {
    // A table has no order of its own, and editors often export the newest row first.
    const ordered = rows.toSorted((one, other) => Number(cell(one, "id")) - Number(cell(other, "id")) || 0);
    const said = ordered.map((record) => {
      const message = unwrap(cell(record, "message"));
      if (!isFields(message)) fail("badJson", ['in the "message" cell'], { record });
      return { record, value: { ...record, data: message, ...message } };
    });
    return [{ said }];
  },
};

/** `{from, value}` turns with LLaMA-Factory's calls and observations. Without those, they need no mapping. */
export const shareGpt: App = {
  name: "ShareGPT",
  wrote: ({ from, role }) => /^(function_call|observation)$/.test(String(from ?? role)),
  log(turns) {
    const calls = pairedCalls();
    let made: Fields[] = [];
    const said = turns.flatMap((record): Said[] => {
      const [kind, text] = [record.from ?? record.role, record.value ?? record.content];
      if (kind === "observation" || record.from === "tool") {
        // Calls that were made together are answered by one list.
        const parsed = unwrap(text);
        const results = made.length > 1 && Array.isArray(parsed) && parsed.length === made.length ? parsed : [text];
        return results.map((result) => ({ record, value: calls.answer(jsonText(result)) }));
      }
      if (kind !== "function_call") return [{ record }];
      const [, thought = null, rest = text] = /^\s*(<think>.*?<\/think>)(.*)$/s.exec(stringOf(text)) ?? [];
      made = objectsIn([unwrap(rest)].flat());
      if (made.length === 0 || !made.every(({ name }) => stringOf(name))) fail("badCall", [], { record });
      const tool_calls = made.map((call) => calls.call(stringOf(call.name), call.arguments ?? call.parameters));
      return [{ record, value: { role: "assistant", content: thought, tool_calls } }];
    });
    return [{ said }];
  },
};
