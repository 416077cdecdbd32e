// Langfuse: a downloaded trace, the API's traces and observations, or an export of either table. A session's traces
// are one conversation.

import { type Fields, fieldsOf, isFields, jsonText, stringOf } from "../../../core/base/fields.js";
import { groupBy } from "../../../core/base/group-by.js";
import { objectsIn } from "../common/values.js";
import type { App, Chat } from "./app.js";
import { type Call, keyOf, readCall } from "./langfuse-call.js";

/** The Python SDK writes these keys in snake case. */
const traceOf = (record: Fields): unknown => record.traceId ?? record.trace_id;
const timeOf = (record: Fields): unknown => record.startTime ?? record.start_time ?? record.timestamp;
const byTime = (one: Fields, other: Fields): number =>
  Date.parse(stringOf(timeOf(one))) - Date.parse(stringOf(timeOf(other))) || 0;

const isObservation = (one: Fields): boolean =>
  traceOf(one) !== undefined && "type" in one && ("startTime" in one || ("start_time" in one && "input" in one));
function isRecord(one: Fields): boolean {
  if (isObservation(one) || (isFields(one.trace) && Array.isArray(one.observations))) return true;
  const hasSession = ("sessionId" in one || "session_id" in one) && "tags" in one;
  return "input" in one && "timestamp" in one && ("observations" in one || hasSession);
}

export const langfuse: App = {
  name: "Langfuse",
  wrote: (record) => isRecord(record) || objectsIn(record.data ?? record.traces).some(isRecord),
  log(pages) {
    const listed = pages.flatMap((page) => objectsIn(page.data ?? page.traces ?? [page]));
    const records = listed.map((record) => ({ ...fieldsOf(record.trace), ...record }));
    const byTrace = groupBy(records, (record) => (isObservation(record) ? traceOf(record) : (record.id ?? record)));
    const traces = [...byTrace].map(([id, own]): Fields => {
      const { sessionId, session_id } = own[0];
      const trace = own.find((one) => !isObservation(one)) ?? { id, sessionId, session_id, timestamp: timeOf(own[0]) };
      return { ...trace, observations: own.flatMap((one) => (isObservation(one) ? one : objectsIn(one.observations))) };
    });
    const sessions = groupBy(traces.sort(byTime), (trace) => trace.sessionId || trace.session_id || trace.id || trace);
    return [...sessions].map(([id, own]) => readSession({ id, said: [] }, own));
  },
};

function readSession(chat: Chat, traces: Fields[]): Chat {
  const known = new Set<string>();
  for (const trace of traces) {
    const { input, output, system, tools } = mainCall(trace, chat);
    // Each call repeats the history. What is new comes after the last reply that an earlier trace gave.
    const asked = input.findLastIndex(isRequest);
    const from = input.findLastIndex((one, index) => index < asked && !isRequest(one) && known.has(keyOf(one))) + 1;
    const isFirst = known.size === 0;
    for (const [index, value] of [...input, ...output].entries()) {
      if (index < from || (!isFirst && (value.role === "system" || value.role === "developer"))) continue;
      chat.said.push({ value, time: index >= asked && trace.timestamp });
      known.add(keyOf(value));
    }
    chat.system ||= system;
    chat.tools ??= tools;
  }
  return chat;
}

/** The tool results of Anthropic, Bedrock and Gemini are the user's messages too. */
function isRequest({ role, type, content, parts }: Fields): boolean {
  const isResult = (block: Fields) =>
    block.type === "tool_result" || block.toolResult || block.functionResponse || block.function_response;
  return (role === "user" || type === "human") && !objectsIn(content ?? parts).some(isResult);
}

/** Where the provider keeps the history, a call holds only what is new, and the request is in an earlier one. */
function withRequest(call: Call, earlier: Call[], whole: Call): Call {
  if (call.input.some(isRequest)) return call;
  const from = earlier.findLastIndex(({ input }) => input.some(isRequest));
  const steps = from < 0 ? [{ ...whole, output: [] }] : earlier.slice(from);
  const all = [...steps.flatMap(({ input, output }) => [...input, ...output]), ...call.input];
  const input = [...new Map(all.map((message) => [jsonText(message), message])).values()];
  return call === whole ? call : { ...call, input };
}

/** The generation that gave the trace's answer, or else the one with the most messages, or else the trace itself. */
function mainCall(trace: Fields, chat: Chat): Call {
  const whole = readCall(trace);
  const generations = objectsIn(trace.observations).filter(({ type, input }) => type === "GENERATION" && input);
  const answerOf = ({ output }: Call): string => keyOf({ ...output.at(-1), role: "assistant" });
  const calls = generations.sort(byTime).map(readCall);
  const answering = calls.filter((call) => whole.output.length > 0 && answerOf(call) === answerOf(whole));
  const candidates = answering.length > 0 ? answering : calls;
  const found = candidates.toSorted((one, other) => one.input.length - other.input.length).at(-1) ?? whole;
  const main = withRequest(found, calls.slice(0, calls.indexOf(found)), whole);
  const seen = new Set(main.input.map(keyOf));
  const others = calls.filter(({ input }) => !input.every((message) => seen.has(keyOf(message))));
  chat.said.push(...others.map(() => ({ leftOut: "otherCalls" as const })));
  return main;
}
