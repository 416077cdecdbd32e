// A scripted order tracker behind all three APIs, which refuses what their providers refuse. It uses nothing from src/.
import { mockUpstream, sendEvents } from "./mock-upstream.js";
import { brokenRules } from "./provider-rules.js";
import { blocksOf, type FormatName, read, sizeOf } from "./wire.js";

export const ANSWER = ["It has left the warehouse, ", "and arrives on Monday."];

/** It looks up the order that the last message names, and answers once it has the result. */
export function replyTo(isResult: boolean, last: string, note?: string): { texts?: string[]; input?: string } {
  return isResult ? { texts: ANSWER } : { input: JSON.stringify({ order: last.match(/ORD-\d+/g)?.at(-1), note }) };
}

function chatEvents({ texts, input }, id, tokens) {
  const chunk = (delta, finish_reason: unknown = null) => ({ id, choices: [{ index: 0, delta, finish_reason }] });
  const call = { index: 0, id, type: "function", function: { name: "find", arguments: input } };
  return [
    chunk({ role: "assistant" }),
    ...(texts?.map((content) => chunk({ content })) ?? [chunk({ tool_calls: [call] })]),
    { ...chunk({}, texts ? "stop" : "tool_calls"), usage: { prompt_tokens: tokens, completion_tokens: 9 } },
    "[DONE]",
  ];
}

function anthropicEvents({ texts, input }, id, tokens) {
  const usage = { input_tokens: 3, cache_read_input_tokens: tokens - 3, output_tokens: 1 };
  const content_block = texts ? { type: "text", text: "" } : { type: "tool_use", id, name: "find", input: {} };
  const deltas = texts?.map((text) => ({ type: "text_delta", text })) ?? [
    { type: "input_json_delta", partial_json: input },
  ];
  return [
    { type: "message_start", message: { id, role: "assistant", content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: texts ? "end_turn" : "tool_use" }, usage: { output_tokens: 9 } },
    { type: "message_stop" },
  ];
}

function outputOf({ texts, input }, id) {
  const content = [{ type: "output_text", text: texts?.join(""), annotations: [] }];
  const said = texts
    ? { type: "message", id: `msg_${id}`, role: "assistant", content }
    : { type: "function_call", id: `fc_${id}`, call_id: id, name: "find", arguments: input };
  return [
    { type: "reasoning", id: `rs_${id}`, summary: [] },
    { ...said, status: "completed" },
  ];
}

function responsesEvents(reply, id, tokens) {
  const head = { id: `resp_${id}`, object: "response", created_at: 1, model: "m" };
  const usage = { input_tokens: tokens, output_tokens: 9, total_tokens: tokens + 9 };
  const output = outputOf(reply, id);
  const itemEvents = (item, output_index) => {
    const at = { item_id: item.id, output_index, content_index: 0 };
    const empty = { message: { content: [] }, function_call: { arguments: "" } }[item.type];
    const deltas = {
      message: [
        { type: "response.content_part.added", ...at, part: { type: "output_text", text: "", annotations: [] } },
        ...(reply.texts ?? []).map((delta) => ({ type: "response.output_text.delta", ...at, delta })),
      ],
      function_call: [{ type: "response.function_call_arguments.delta", ...at, delta: reply.input }],
    };
    return [
      { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
      ...(deltas[item.type] ?? []),
      { type: "response.output_item.done", output_index, item },
    ];
  };
  return [
    { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
    ...output.flatMap(itemEvents),
    { type: "response.completed", response: { ...head, status: "completed", output, usage } },
  ].map((event, sequence_number) => ({ ...event, sequence_number }));
}

const EVENTS = { "openai-chat": chatEvents, "openai-responses": responsesEvents, anthropic: anthropicEvents };

function formatOf(url: string): FormatName {
  if (url.includes("/messages")) return "anthropic";
  return url.includes("/responses") ? "openai-responses" : "openai-chat";
}

/** A stored reasoning item and what it produced are sent together or not at all. */
function partsReasoning(items): boolean {
  const isReasoningFor = (item, next) => /^rs_/.test(item?.id) && next?.id?.endsWith(item.id.slice(2));
  return items.some((item, at) => /^(msg|fc)_/.test(item.id) && !isReasoningFor(items[at - 1], item));
}

/** Streams every reply. `refused` lists the reasons for each 400 that it gave. `note` is a further argument of each call. */
export async function strictProvider({ contextWindow, note }: { contextWindow: number; note?: string }) {
  const refused: string[] = [];
  const stored = new Map<string, object>();
  let calls = 0;
  const upstream = await mockUpstream(({ url, summary, body }, response) => {
    if (summary) return;
    const format = formatOf(url);
    const lookUp = (item) => (item.type === "item_reference" ? stored.get(item.id) : item);
    const request = { system: body.system ?? body.instructions, messages: (body.messages ?? body.input).map(lookUp) };
    const tokens = sizeOf(format, request);
    const faults = [
      ...brokenRules(format, request),
      ...(partsReasoning(request.messages) ? ["an item came without its reasoning"] : []),
      ...(tokens > contextWindow ? [`${tokens} tokens are over the limit`] : []),
    ];
    refused.push(...faults);
    if (faults.length > 0) return response.writeHead(400).end(JSON.stringify({ error: { message: faults.join() } }));

    const last = read(format, request).slice(-1);
    const reply = {
      texts: undefined,
      input: undefined,
      ...replyTo(blocksOf(last, "result").length > 0, JSON.stringify(last), note),
    };
    const id = `call_${calls++}`;
    if (body.store !== false) for (const item of outputOf(reply, id)) stored.set(item.id, item);
    return sendEvents(response, EVENTS[format](reply, id, tokens));
  });
  return { ...upstream, refused };
}
