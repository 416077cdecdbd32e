import { describe, expect, test } from "vitest";
import { readFile, warningsOn } from "../../../../test/support/read-file.js";

describe("ChatGPT", () => {
  const node = (parent, role, content, more = {}) => ({
    parent,
    message: { author: { role, name: role === "tool" ? "python" : null }, create_time: 1772447520.5, content, ...more },
  });
  const text = (...parts) => ({ content_type: "text", parts });
  const mapping = {
    root: { parent: null, message: null },
    a: node("root", "user", { content_type: "user_editable_context", user_instructions: "Sé breve" }),
    b: node("a", "user", text({ content_type: "image_asset_pointer" }, "¿Cuánto suma?")),
    old: node("b", "assistant", text("No sé")),
    c: node("b", "assistant", { content_type: "thoughts", thoughts: [{ content: "…" }] }),
    d: node("c", "assistant", { content_type: "code", text: "2+2" }, { id: "d", recipient: "python" }),
    e: node("d", "tool", { content_type: "execution_output", text: "4" }),
    f: node("e", "assistant", text("Son 4.")),
  };
  const said = [["user: [image]\n¿Cuánto suma?", "call d python 2+2", "result d 4", "assistant: Son 4."]];

  test("follows the branch on screen, with its calls and custom instructions", async () => {
    const file = readFile([{ id: "x", title: "Suma", current_node: "f", mapping }]);
    expect(file).toMatchObject({
      conversations: [{ id: "x", title: "Suma", system: "Sé breve" }],
      said,
      times: Array(4).fill("2026-03-02T10:32:00.500Z"),
      notices: [expect.stringContaining("regenerated or undone are left out (1)")],
    });
    expect(await warningsOn(file)).toEqual([]);
  });

  test("reads an older export, whose root has no message and whose instructions are metadata", () => {
    const metadata = { user_context_message_data: { about_model_message: "Sé breve" } };
    const mapping = {
      a: {},
      b: { parent: "a", message: { author: { role: "system" }, content: { parts: [""] }, metadata } },
      c: { parent: "b", message: { author: { role: "user" }, content: { parts: ["Hola"] } } },
    };
    expect(readFile({ mapping })).toMatchObject({ conversations: [{ system: "Sé breve" }], said: [["user: Hola"]] });
  });

  test("says that it left out content of a kind that it cannot read", () => {
    const e = node("d", "tool", { content_type: "citable_code_output", output_str: "4" });
    const { notices } = readFile({ current_node: "f", mapping: { ...mapping, e } });
    expect(notices).toContainEqual(expect.stringContaining("records of an unknown kind are left out (1)"));
  });

  test("takes the latest branch when none is named, and ends on a tree with a loop", () => {
    expect(readFile({ mapping }).said).toEqual(said);
    expect(readFile({ current_node: "a", mapping: { a: node("a", "user", text("Hola")) } }).said).toEqual([
      ["user: Hola"],
    ]);
  });

  test("gives the library a result with no call and a call with no result that it can take", async () => {
    const { b, d, e, f } = mapping;
    const odd = { b, e: { ...e, parent: "b" }, d: { ...d, parent: "e" }, f: { ...f, parent: "d" } };
    expect(await warningsOn(readFile({ mapping: odd }))).toEqual([]);
  });
});

test("reads Claude's export, with a reply split at its calls", async () => {
  const created_at = "2026-03-02T10:32:00.123456Z";
  const attachments = [{ file_name: "a.txt", extracted_content: "A-17" }];
  const content = [
    { type: "thinking", thinking: "…" },
    { type: "text", text: "Miro." },
    { type: "tool_use", name: "find", input: { id: 17 } },
    { type: "tool_result", name: "find", content: [{ type: "text", text: "sent" }] },
    { type: "text", text: "Salió." },
  ];
  const chat_messages = [
    { uuid: "1", parent_message_uuid: "0", sender: "human", text: "¿Y esto?", attachments, created_at },
    { uuid: "2", parent_message_uuid: "1", sender: "assistant", text: "No sé", created_at },
    { uuid: "3", parent_message_uuid: "1", sender: "assistant", text: "Miro. Salió.", content, created_at },
  ];
  const file = readFile([
    { uuid: "x", name: "Pedido", chat_messages },
    { uuid: "y", chat_messages: [] },
  ]);
  expect(file.said).toEqual([
    [
      "user: ¿Y esto?\n[attachment: a.txt]\nA-17",
      "assistant: Miro.",
      'call call_1 find {"id":17}',
      "result call_1 sent",
      "assistant: Salió.",
    ],
  ]);
  expect(file.times).toEqual(Array(4).fill(created_at));
  expect(await warningsOn(file)).toEqual([]);
});

test("reads AI Studio's chunks, without thoughts and unsent input", () => {
  const chunks = [
    { role: "user", driveImage: { id: "d1" }, createTime: "2026-03-02T10:32:00Z" },
    { role: "user", text: "¿Cuánto suma?" },
    { role: "model", text: "…", isThought: true },
    { role: "model", executableCode: { language: "PYTHON", code: "2+2" } },
    { role: "model", codeExecutionResult: { outcome: "OUTCOME_OK", output: "4" } },
    { role: "model", text: "Son 4.", parts: [{ text: "Son" }, { text: " 4." }] },
  ];
  const chunkedPrompt = { chunks, pendingInputs: [{ role: "user", text: "Y" }] };
  const { conversations, said, times } = readFile({ systemInstruction: { text: "Sé breve" }, chunkedPrompt });
  expect([conversations[0].system, times[0]]).toEqual(["Sé breve", "2026-03-02T10:32:00Z"]);
  expect(said).toEqual([
    ["user: [image: d1]", "user: ¿Cuánto suma?", "call - code_execution 2+2", "result - 4", "assistant: Son 4."],
  ]);
});

describe("ShareGPT", () => {
  const turns = (value) => [
    { from: "human", value: "¿1 y 2?" },
    { from: "function_call", value },
    { from: "observation", value: '["sent", {"lost": true}]' },
    { from: "gpt", value: "Uno salió." },
  ];

  test("pairs calls that were made together with their results", () => {
    const calls = JSON.stringify([1, 2].map((id) => ({ name: "find", arguments: { id } })));
    expect(readFile([{ system: "Sé breve", tools: '[{"name": "find"}]', conversations: turns(calls) }])).toMatchObject({
      conversations: [{ system: "Sé breve", tools: [{ name: "find" }] }],
      said: [
        [
          "user: ¿1 y 2?",
          'call call_1 find {"id":1}',
          'call call_2 find {"id":2}',
          "result call_1 sent",
          'result call_2 {"lost":true}',
          "assistant: Uno salió.",
        ],
      ],
    });
  });

  test("names a call that is not JSON", () => {
    expect(() => readFile({ conversations: turns("find(1)") })).toThrow(/^Line 7, item 2: the tool call is not JSON/);
  });
});

test("reads the system prompt and tools of Gemini's and Bedrock's requests", () => {
  const tools = [{ name: "find" }];
  const parts = [{ text: "Sé breve" }];
  const contents = [{ parts: [{ text: "Hola" }] }];
  const expected = { conversations: [{ system: "Sé breve", tools }], said: [["user: Hola"]] };
  expect(readFile({ system_instruction: { parts }, tools, contents })).toMatchObject(expected);
  expect(readFile({ config: { systemInstruction: "Sé breve", tools }, contents })).toMatchObject(expected);
  for (const short of ["Hola", ["Hola"], { role: "USER", parts: { text: "Hola" } }])
    expect(readFile({ config: { systemInstruction: "Sé breve", tools }, contents: short })).toMatchObject(expected);
  const messages = [{ role: "user", content: [{ text: "Hola" }] }];
  const guarded = [{ guardContent: { text: parts[0] } }];
  expect(readFile({ system: guarded, toolConfig: { tools }, messages })).toMatchObject(expected);
  const system = [...parts, { cachePoint: { type: "default" } }];
  expect(readFile({ system, toolConfig: { tools }, messages })).toMatchObject(expected);
});

describe("LibreChat", () => {
  const turn = (messageId, parentMessageId, text, more = {}) => {
    const isCreatedByUser = parentMessageId === "0";
    return { messageId, parentMessageId, isCreatedByUser, sender: isCreatedByUser ? "User" : "Guía", text, ...more };
  };
  const content = [
    { type: "think", think: "…" },
    { type: "tool_call", tool_call: { id: "a", name: "find", args: { id: 17 }, output: "sent" } },
    { type: "text", text: "Salió." },
  ];
  const [asked, ...answers] = [turn("1", "0", "¿Y el 17?"), turn("2", "1", "No sé"), turn("3", "1", "", { content })];

  test.each([
    ["flat", { messages: [asked, ...answers] }],
    ["nested", { conversationId: "c", messagesTree: [{ ...asked, children: answers }] }],
  ])("reads the last branch of a %s export, with its calls", async (_name, content) => {
    const file = readFile(content);
    expect(file).toMatchObject({
      said: [["user: ¿Y el 17?", 'call a find {"id":17}', "result a sent", "assistant: Salió."]],
      notices: [expect.stringContaining("undone are left out (1)")],
    });
    expect(await warningsOn(file)).toEqual([]);
  });

  test("reads a long nested chat", () => {
    let tree = [];
    for (let id = 1000; id > 0; id--) tree = [turn(`${id}`, `${id - 1}`, "a", { children: tree })];
    expect(readFile(JSON.stringify({ messagesTree: tree })).said[0]).toHaveLength(1000);
  });
});
