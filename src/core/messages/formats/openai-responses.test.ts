import { protocol } from "@openai/agents";
import type { ResponseInputItem } from "openai/resources/responses/responses";
import { expect, test } from "vitest";
import { base64, edit, read } from "../../../../test/support/format-probe.js";

const status = "completed";
const ids = { id: "i", call_id: "a", status } as const;

test.each<[ResponseInputItem, ResponseInputItem]>([
  [
    { type: "function_call", ...ids, name: "f", arguments: '{"q":"ask"}' },
    { type: "function_call_output", call_id: "a", output: "answer" },
  ],
  [
    { type: "custom_tool_call", call_id: "a", name: "f", input: "ask" },
    { type: "custom_tool_call_output", call_id: "a", output: [{ type: "input_text", text: "answer" }] },
  ],
  [
    { type: "shell_call", ...ids, action: { commands: ["ask"] } },
    {
      type: "shell_call_output",
      call_id: "a",
      output: [{ stdout: "answer", stderr: "", outcome: { type: "exit", exit_code: 0 } }],
    },
  ],
  [
    { type: "local_shell_call", ...ids, action: { type: "exec", command: ["ask"], env: {} } },
    { type: "local_shell_call_output", id: "a", output: "answer" },
  ],
  [
    { type: "apply_patch_call", ...ids, operation: { type: "delete_file", path: "ask" } },
    { type: "apply_patch_call_output", ...ids, output: "answer" },
  ],
  [
    { type: "program", id: "i", call_id: "a", code: "ask", fingerprint: "x" },
    { type: "program_output", ...ids, result: "answer" },
  ],
])("a call and its output share an id, and the output shortens: %#", (call, output) => {
  expect(read(call)).toMatchObject({
    role: "assistant",
    fragment: true,
    parts: [{ type: "call", id: "a", text: expect.stringContaining("ask") }],
  });
  expect(read(output)).toMatchObject({
    role: "tool",
    parts: [{ type: "result", id: "a", text: expect.stringContaining("answer") }],
  });
  const { text } = read(edit(output, "result", "cut")).parts[0];
  expect(text).toContain("cut");
  expect(text).not.toContain("answer");
});

test.each([
  { type: "mcp_call", id: "i", name: "f", server_label: "s", arguments: "ask", output: "answer" },
  { type: "code_interpreter_call", id: "i", code: "ask", outputs: [{ type: "logs", logs: "answer" }] },
  {
    type: "hosted_tool_call",
    id: "i",
    name: "file_search_call",
    providerData: { type: "file_search_call", queries: ["ask"], results: [{ text: "answer" }] },
  },
])("a hosted $type holds its own result", (item) => {
  expect(read(item)).toMatchObject({
    role: "assistant",
    fragment: true,
    parts: [
      { type: "call", id: "i", text: expect.stringContaining("ask") },
      { type: "result", id: "i", text: expect.stringContaining("answer") },
    ],
  });
  expect(edit(item, "call", "{}")).toBe(item);
});

test.each([
  { type: "image_generation_call", id: "i", status, result: base64 },
  { type: "hosted_tool_call", name: "image_generation_call", output: base64 },
  {
    type: "computer_call_output",
    call_id: "a",
    output: { type: "computer_screenshot", image_url: `data:image/png;base64,${base64}` },
  },
  { type: "computer_call_result", callId: "a", output: { type: "computer_screenshot", data: base64 } },
])("the image of $type is media, and stays", (item) => {
  expect(read(item).parts.slice(-2)).toMatchObject([
    { type: "result", text: "" },
    { type: "media", kind: "image", text: "" },
  ]);
  expect(edit(item, "media", "[image]")).toBe(item);
});

test.each([
  [{ type: "mcp_approval_request", id: "p", name: "f", arguments: "{}", server_label: "s" }, "assistant"],
  [{ type: "mcp_approval_response", approval_request_id: "p", approve: true }, "tool"],
  [{ type: "hosted_tool_call", name: "mcp_approval_response", providerData: { approve: true } }, "tool"],
  [{ type: "item_reference", id: "i" }, "assistant"],
  [{ id: "i" }, "assistant"],
  [{ type: "compaction", encrypted_content: base64 }, "assistant"],
])("%o is opaque", (item, role) => {
  expect(read(item)).toMatchObject({ role, parts: [{ type: "other", text: expect.not.stringContaining(base64) }] });
});

test("reasoning is a fragment that stays", () => {
  const item: ResponseInputItem = {
    type: "reasoning",
    id: "r",
    summary: [{ type: "summary_text", text: "hm" }],
    encrypted_content: base64,
  };
  expect(read(item)).toEqual({ role: "assistant", fragment: true, parts: [{ type: "reasoning", text: "hm" }] });
  expect(edit(item, "reasoning", null)).toBe(item);
});

test.each([
  ["answer"],
  [{ type: "text", text: "answer" }],
  [{ type: "image", image: { data: new Uint8Array(9) } }],
  [
    [
      { type: "input_text", text: "answer" },
      { type: "input_image", image: base64 },
    ],
  ],
])("an edited result passes the Agents SDK's schema: %#", (output) => {
  const item = { type: "function_call_result", callId: "a", name: "f", status, output };
  const edited = edit(edit(item, "media", "[image]"), "result", "cut");
  expect(read(edited).parts).toEqual([{ type: "result", id: "a", name: "f", text: "cut" }]);
  expect(protocol.ModelItem.safeParse(edited).success).toBe(true);
});
