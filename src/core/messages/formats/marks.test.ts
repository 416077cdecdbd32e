import type { BetaContentBlockParam, BetaMessageParam } from "@anthropic-ai/sdk/resources/beta/messages/messages";
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import type { AgentInputItem } from "@openai/agents";
import { type ModelMessage, modelMessageSchema, type ToolResultPart } from "ai";
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { ResponseInputItem } from "openai/resources/responses/responses";
import { expect, test } from "vitest";
import { canonical } from "../hash.js";
import { readEntry } from "../item.js";
import { defaultFormat, formatOf } from "./detect.js";
import type { Entry, Format } from "./format.js";

type Message =
  | BetaMessageParam
  | ResponseInputItem
  | AgentInputItem
  | ModelMessage
  | ChatCompletionMessageParam
  | AIMessage
  | HumanMessage
  | ToolMessage;

const read = (message: object): Entry => readEntry(message, 0).entry;
const formatFor = (message: object): Format => formatOf(message) ?? defaultFormat;
const claude = (...content: BetaContentBlockParam[]): BetaMessageParam => ({ role: "assistant", content });
const result = (fields: object): BetaMessageParam => ({
  role: "user",
  content: [{ type: "tool_result", tool_use_id: "a", ...fields }],
});
const output = (output: ToolResultPart["output"], toolName = "find"): ModelMessage => ({
  role: "tool",
  content: [{ type: "tool-result", toolCallId: "a", toolName, output }],
});

const tool = { type: "function", name: "refund", parameters: {}, strict: true } as const;
const reference = { type: "tool_reference", tool_name: "refund" } as const;
const loaded = [
  result({ content: [{ type: "text", text: "Found." }, reference] }),
  result({ content: [reference] }),
  output({
    type: "content",
    value: [{ type: "custom", providerOptions: { anthropic: { type: "tool-reference", toolName: "refund" } } }],
  }),
  output({ type: "json", value: { tools: [tool] } }, "tool_search"),
  new ToolMessage({ tool_call_id: "a", content: [reference] }),
];

test.each<Message>([
  ...loaded,
  { role: "system", content: [{ type: "tool_removal", tool: { type: "tool_reference", name: "refund" } }] },
  {
    role: "system",
    content: "",
    providerOptions: { anthropic: { toolChanges: [{ type: "tool_addition", toolName: "refund" }] } },
  },
  claude({
    type: "tool_search_tool_result",
    tool_use_id: "s",
    content: { type: "tool_search_tool_search_result", tool_references: [reference] },
  }),
  { type: "additional_tools", role: "developer", tools: [tool] },
  { type: "tool_search_output", tools: [tool] },
  { type: "mcp_list_tools", id: "l", server_label: "shop", tools: [{ name: "refund", input_schema: {} }] },
  {
    type: "hosted_tool_call",
    name: "mcp_list_tools",
    providerData: { type: "mcp_list_tools", tools: [{ name: "refund" }] },
  },
])("tools that are added, removed or loaded stand: %#", (message) => {
  expect(read(message).standing).toBe("tools");
});

const sdkCompaction: ModelMessage = {
  role: "assistant",
  content: [{ type: "text", text: "So far", providerOptions: { anthropic: { type: "compaction" } } }],
};

test.each<Message>([
  sdkCompaction,
  claude({ type: "compaction", content: "So far" }),
  { type: "compaction", encrypted_content: "gAAA" },
  new AIMessage({ content: [{ type: "non_standard", value: { type: "compaction", content: "So far" } }] }),
])("a provider's compaction stands: %#", (message) => {
  expect(read(message).standing).toBe("compaction");
});

test.each<Message>([
  claude({ type: "compaction", content: null }),
  claude({ type: "tool_use", id: "a", name: "find", input: { type: "tool_addition", cache_control: {} } }),
  { type: "tool_search_output", tools: [] },
  output({ type: "json", value: { tools: [{ type: "hammer" }] } }),
])("what only looks like it does not: %#", (message) => {
  const { role, parts, fragment, ...marks } = read(message);
  expect(marks).toEqual({});
});

test.each([...loaded, sdkCompaction])("an edit does not undo what stands: %#", (message) => {
  expect(formatFor(message).edit(message, () => "cut")).toBe(message);
});

const request = { id: "p", name: "refund", arguments: "{}", server_label: "shop" };
const call = { type: "function_call", name: "sales", arguments: "{}" } as const;
const caller = { type: "code_execution_20260120", tool_id: "p" } as const;
const inner = { type: "tool_use", id: "a", name: "sales", input: {}, caller } as const;
const sdkCall = { type: "tool-call", toolCallId: "a", toolName: "sales", input: {} } as const;

test.each<Message>([
  { type: "mcp_approval_request", ...request },
  { type: "hosted_tool_call", name: "refund", providerData: { type: "mcp_approval_request", ...request } },
  { role: "assistant", content: [sdkCall, { type: "tool-approval-request", approvalId: "p", toolCallId: "a" }] },
])("a request for approval defines its id: %#", (message) => {
  expect(read(message).approvals).toMatchObject([{ id: "p" }]);
  expect(read(message).refersTo).toBeUndefined();
});

test.each<Message>([
  { type: "mcp_approval_response", approval_request_id: "p", approve: true },
  { type: "mcp_call", ...request, id: "m", approval_request_id: "p" },
  {
    type: "hosted_tool_call",
    name: "mcp_approval_response",
    providerData: { approval_request_id: "p", approve: false },
  },
  { ...call, call_id: "a", caller: { type: "program", caller_id: "p" } },
  { ...call, callId: "a", caller: { type: "program", callerId: "p" } },
  claude(inner),
  new AIMessage({ content: [inner], tool_calls: [{ id: "a", name: "sales", args: {} }] }),
  {
    role: "assistant",
    content: [{ ...sdkCall, providerOptions: { anthropic: { caller: { type: caller.type, toolId: "p" } } } }],
  },
])("an approval or a program's call refers to its origin: %#", (message) => {
  expect(read(message).refersTo).toEqual(["p"]);
});

test.each<[Message, string | undefined]>([
  [result({ is_error: true }), "failed"],
  [result({ status: "failed" }), "failed"],
  [result({ status: "running" }), "running"],
  [result({ status: "completed" }), undefined],
  [claude({ type: "web_search_tool_result", tool_use_id: "a", content: [] }), undefined],
  [
    claude({
      type: "web_search_tool_result",
      tool_use_id: "a",
      content: { type: "web_search_tool_result_error", error_code: "unavailable" },
    }),
    "failed",
  ],
  [output({ type: "error-text", value: "No" }), "failed"],
  [output({ type: "execution-denied" }), "denied"],
  [{ type: "function_call_output", call_id: "a", output: "", status: "in_progress" }, "running"],
  [{ type: "apply_patch_call_output", call_id: "a", status: "failed" }, "failed"],
  [{ type: "function_call_result", callId: "a", name: "find", output: "aborted", status: "incomplete" }, "failed"],
  [{ type: "mcp_call", ...request, id: "a", error: "Down" }, "failed"],
  [{ type: "image_generation_call", id: "a", result: null, status: "in_progress" }, undefined],
  [new ToolMessage({ tool_call_id: "a", content: "No", status: "error" }), "failed"],
  [
    new AIMessage({ content: [{ type: "server_tool_call_result", toolCallId: "a", status: "error", output: {} }] }),
    "failed",
  ],
])("a result names its call and how it went: %#", (message, status) => {
  const results = read(message).parts.filter((part) => part.type === "result");
  expect(results.map((part) => [part.id, part.status])).toEqual([["a", status]]);
});

test.each<[Message, true | undefined]>([
  [{ role: "system", content: "Be brief.", clear_at: "next_user_message" }, true],
  [{ role: "system", content: "Be brief.", providerOptions: { anthropic: { clearAt: "next_user_message" } } }, true],
  [{ role: "system", content: "Be brief.", clear_at: "never" }, undefined],
])("a system message may expire: %#", (message, expires) => {
  expect(read(message).expires).toBe(expires);
});

const byPlace = {
  type: "page_location",
  cited_text: "x",
  document_index: 0,
  document_title: null,
  start_page_number: 1,
  end_page_number: 2,
} as const;
const byUrl = {
  type: "url_citation",
  cited_text: "x",
  encrypted_index: "kept",
  title: null,
  url: "u",
} as const;
const citations: any[] = [byPlace, { ...byUrl, type: "web_search_result_location", url: "gone" }, byUrl];

test.each<Message>([
  claude({ type: "text", text: "It says so.", citations }),
  {
    role: "assistant",
    content: [{ type: "text", text: "It says so.", providerOptions: { anthropic: { citations } } }],
  },
  new AIMessage({ content: [{ type: "text", text: "It says so.", annotations: citations }] }),
])("citations by place can be dropped, and the others stay: %#", (message) => {
  const dropped = formatFor(message).dropCitations?.(message) ?? {};
  expect(read(message).cites).toBe(true);
  const asides = ['citation: {"cited_text":"x","url":"u"}'];
  expect(read(dropped)).toEqual({ role: "assistant", parts: [{ type: "text", text: "It says so." }], asides });
  expect(JSON.stringify(dropped)).toContain("kept");
  expect(JSON.stringify(dropped)).not.toMatch(/document_index|gone/);
  expect(Object.getPrototypeOf(dropped)).toBe(Object.getPrototypeOf(message));
  expect(formatFor(message).dropCitations?.(dropped)).toBe(dropped);
});

test.each<Message>([
  { role: "user", content: [{ type: "document", source: { type: "text", media_type: "text/plain", data: "Policy" } }] },
  result({
    content: [{ type: "search_result", source: "s", title: "t", content: [{ type: "text", text: "Policy" }] }],
  }),
  { role: "user", content: [{ type: "file", mediaType: "application/pdf", data: "https://example.com/a.pdf" }] },
])("documents and search results can be cited: %#", (message) => {
  expect(read(message).citable).toBe(true);
});

const cache_control = { type: "ephemeral", ttl: "1h" } as const;
const explicit = { mode: "explicit" } as const;
const sdkMarked: ModelMessage = {
  role: "user",
  content: "Hi",
  providerOptions: { anthropic: { cacheControl: cache_control } },
};

test.each<Message>([
  result({ content: "ok", cache_control }),
  { role: "user", content: [{ type: "text", text: "Hi", prompt_cache_breakpoint: explicit }] },
  { role: "user", content: [{ type: "input_text", text: "Hi", prompt_cache_breakpoint: explicit }] },
  { role: "user", content: [{ type: "input_text", text: "Hi", promptCacheBreakpoint: explicit }] },
  sdkMarked,
  { role: "user", content: "Hi", providerOptions: { bedrock: { cachePoint: { type: "default" } } } },
  new HumanMessage({ content: [{ type: "text", text: "Hi", cache_control }] }),
])("a cache mark moves to new text, which can still be taken out: %#", (message) => {
  const format = formatFor(message);
  const { cacheMark = {} } = read(message);
  const question = format.create("user", "And now?");
  const joined = format.addText(question, "Record", "start");
  for (const plain of [format.create("user", "Record"), joined]) {
    const marked = format.markCache?.(plain, "Record", cacheMark) ?? {};
    expect(read(marked).cacheMark).toEqual(cacheMark);
    expect(read(marked).parts[0]).toEqual({ type: "text", text: "Record" });
    expect(read(plain).cacheMark).toBeUndefined();
    const rest = format.removeText(marked, "Record", "start");
    expect(rest && canonical(read(rest))).toBe(plain === joined ? canonical(read(question)) : undefined);
  }
});

test("the AI SDK's system message stays a string when it is marked", () => {
  const marked = defaultFormat.markCache?.(
    { role: "system", content: "Record" },
    "Record",
    read(sdkMarked).cacheMark ?? {},
  );
  expect(modelMessageSchema.parse(marked)).toEqual({ ...sdkMarked, role: "system", content: "Record" });
});

test.each<Message>([
  { role: "system", output_config: { effort: "low" } },
  { role: "system", content: [] },
  { role: "user", content: "" },
  { role: "user", content: [] },
  { role: "assistant" },
  { role: "assistant", content: null, refusal: null, audio: null, function_call: null },
  new AIMessage({ content: [] }),
])("a valid message may say nothing: %#", (message) => {
  expect(read(message).parts).toEqual([]);
});

test.each<Message>([
  { role: "function", name: "find", content: null },
  { id: "msg_1", type: null },
  { type: "compaction_trigger" },
  { type: "reasoning", id: "r", summary: [] },
  { type: "code_interpreter_call", id: "c", code: null, container_id: "k", outputs: null, status: "completed" },
  { type: "tool_search_call", call_id: null, arguments: null },
  { type: "shell_call_output", call_id: "a", output: [] },
  { type: "unknown", providerData: {} },
  { role: "user", content: [{ type: "input_file" }, { type: "input_image" }] },
  claude({ type: "fallback", from: { model: "a" }, to: { model: "b" } }),
  output({ type: "content", value: [] }),
  new AIMessage({
    content: [{ type: "tool_call_chunk" }, { type: "server_tool_call_chunk" }, { type: "invalid_tool_call" }],
  }),
])("a valid message with the least that its type asks for is read: %#", (message) => {
  expect(read(message).parts.length).toBeGreaterThan(0);
});

test("a system message with nothing in it is still a mistake", () => {
  expect(() => read({ role: "system", content: undefined })).toThrow("its content must be a string");
});
