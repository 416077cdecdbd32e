// Langfuse: a downloaded trace, the API's traces and observations, or an export of either table. A session's traces
// are one conversation.
import { type Fields, fieldsOf, isFields, jsonText, stringOf } from "../../base/fields.js";
import type { Conversation } from "../common/conversation.js";
import { at, entriesOf, type Item, placeOf } from "../common/item.js";
import { readMessage } from "../common/json-message.js";
import { leaveOut, type Reading, stamp } from "../common/reading.js";
import { type App, heading, objectsIn } from "./app.js";
import { type Call, keyOf, readCall } from "./langfuse-call.js";

interface Trace {
  item: Item;
  fields: Fields;
  generations: Fields[];
}

/** The Python SDK writes these keys in snake case. */
function camelCased(record: Fields): Fields {
  const { session_id, trace_id, start_time } = record;
  if (!("input" in record)) return record;
  return {
    ...(session_id !== undefined && { sessionId: session_id }),
    ...(trace_id !== undefined && { traceId: trace_id, startTime: start_time }),
    ...record,
  };
}

const isObservation = (record: Fields): boolean =>
  "traceId" in record && record.startTime !== undefined && "type" in record;
const isTrace = (record: Fields): boolean =>
  (isFields(record.trace) && Array.isArray(record.observations)) ||
  ("input" in record &&
    "timestamp" in record &&
    ("observations" in record || ("sessionId" in record && "tags" in record)));
const isRecord = (record: Fields): boolean => isTrace(camelCased(record)) || isObservation(camelCased(record));
const startOf = ({ startTime, timestamp }: Fields): number => Date.parse(stringOf(startTime ?? timestamp));
const byStart = (one: Fields, other: Fields): number => startOf(one) - startOf(other) || 0;

export const langfuse: App = {
  name: "Langfuse",
  wrote: (record) => isRecord(record) || objectsIn(record.data ?? record.traces).some(isRecord),
  read(items, reading) {
    const sessions = new Map<unknown, Trace[]>();
    for (const trace of tracesIn(items, reading).toSorted((one, other) => byStart(one.fields, other.fields))) {
      const id = trace.fields.sessionId || trace.fields.id || trace;
      if (!sessions.get(id)?.push(trace)) sessions.set(id, [trace]);
    }
    return [...sessions].map(([id, traces]) => ({ ...heading({ id }), ...readSession(traces, reading) }));
  },
};

function tracesIn(items: Item[], reading: Reading): Trace[] {
  const traces = new Map<unknown, Trace>();
  for (const page of items) {
    if (Number(fieldsOf(fieldsOf(page.value).meta).totalPages) > 1)
      reading.notices.push({ code: "morePages", values: [] });
    const listed = [...entriesOf(page, "data"), ...entriesOf(page, "traces")];
    for (const item of listed.length > 0 ? listed : [page]) {
      const record = camelCased(fieldsOf(item.value));
      const alone = isObservation(record);
      const own = { id: record.traceId, sessionId: record.sessionId, timestamp: record.startTime };
      const fields = alone ? own : fieldsOf(record.trace ?? record);
      const trace: Trace = traces.get(fields.id ?? item) ?? { item, fields, generations: [] };
      if (!alone) trace.fields = fields;
      const observations = alone ? [record] : objectsIn(record.observations ?? fieldsOf(record.trace).observations);
      trace.generations.push(
        ...observations.map(camelCased).filter(({ type, input }) => type === "GENERATION" && input),
      );
      traces.set(fields.id ?? item, trace);
    }
  }
  return [...traces.values()];
}

function readSession(traces: Trace[], reading: Reading): Conversation {
  const conversation: Conversation = { messages: [] };
  const known = new Set<string>();
  for (const trace of traces) {
    const { item, fields } = trace;
    const { input, output, system, tools } = at(item, () => mainCall(trace, reading));
    // Each call repeats the history. What is new comes after the last reply that an earlier trace gave.
    const asked = input.findLastIndex(isRequest);
    const from = input.findLastIndex((one, index) => index < asked && !isRequest(one) && known.has(keyOf(one))) + 1;
    const isFirst = conversation.messages.length === 0;
    for (const [index, value] of [...input, ...output].entries()) {
      if (index < from || (!isFirst && (value.role === "system" || value.role === "developer"))) continue;
      const message = readMessage({ ...item, value }, reading);
      if (index >= asked) stamp(reading, message, fields.timestamp, placeOf(item));
      conversation.messages.push(message);
      known.add(keyOf(value));
    }
    if (system) conversation.system ??= system;
    if (tools) conversation.tools ??= tools;
  }
  return conversation;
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
function mainCall({ item, fields, generations }: Trace, reading: Reading): Call {
  const whole = readCall(fields);
  const answerOf = ({ output }: Call): string => keyOf({ ...output.at(-1), role: "assistant" });
  const calls = generations.toSorted(byStart).map(readCall);
  const answering = calls.filter((call) => whole.output.length > 0 && answerOf(call) === answerOf(whole));
  const longest = (answering.length > 0 ? answering : calls).toSorted(
    (one, other) => one.input.length - other.input.length,
  );
  const found = longest.at(-1) ?? whole;
  const main = withRequest(found, calls.slice(0, calls.indexOf(found)), whole);
  const seen = new Set(main.input.map(keyOf));
  const others = calls.filter(({ input }) => !input.every((message) => seen.has(keyOf(message))));
  leaveOut(reading, "otherCalls", others.length, placeOf(item));
  return main;
}
