// ShareGPT's `{from, value}` turns, with the calls and observations of LLaMA-Factory's dialect. Without those, they are
// read like any other messages.
import { type Fields, fieldsOf, isFields, jsonText, stringOf } from "../../base/fields.js";
import { at, unwrap } from "../common/item.js";
import { readMessage } from "../common/json-message.js";
import { fail } from "../common/problem.js";
import { pairedCalls } from "../common/tool-calls.js";
import type { App } from "./app.js";

const kindOf = ({ from, role }: Fields): unknown => from ?? role;
const isCall = (turn: Fields): boolean => kindOf(turn) === "function_call";
const isResult = (turn: Fields): boolean => kindOf(turn) === "observation";

export const shareGpt: App = {
  name: "ShareGPT",
  wrote: (turn) => isCall(turn) || isResult(turn),
  read(items, reading) {
    const calls = pairedCalls();
    let made = 0;
    const messages = items.flatMap<Fields>((item) => {
      const turn = fieldsOf(item.value);
      const value = turn.value ?? turn.content;
      if (isCall(turn)) {
        const { thought, list } = at(item, () => readCalls(value));
        made = list.length;
        const tool_calls = list.map((call) => calls.call(stringOf(call.name), call.arguments ?? call.parameters));
        return { role: "assistant", content: thought || null, tool_calls };
      }
      if (!isResult(turn) && turn.from !== "tool") return readMessage(item, reading);
      // Calls that were made together are answered by one list.
      const parsed = unwrap(value);
      const results = made > 1 && Array.isArray(parsed) && parsed.length === made ? parsed : [value];
      return results.map((result) => calls.answer(jsonText(result)));
    });
    return [{ messages }];
  },
};

function readCalls(value: unknown): { thought?: string; list: Fields[] } {
  const [, thought, rest] = /^\s*(<think>.*?<\/think>)(.*)$/s.exec(stringOf(value)) ?? [];
  const list = [unwrap(rest ?? value)].flat();
  const isNamed = (call: unknown): call is Fields => isFields(call) && Boolean(stringOf(call.name));
  return list.length > 0 && list.every(isNamed) ? { thought, list } : fail("badCall");
}
