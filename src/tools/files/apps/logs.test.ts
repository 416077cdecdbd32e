import { describe, expect, test } from "vitest";
import { jsonLines, readFile, warningsOn } from "../../../../test/support/read-file.js";

const timestamp = "2026-03-02T10:32:00.000Z";

describe("Claude Code", () => {
  const record = (uuid, parentUuid, role, content, more = {}, id = undefined) => ({
    ...{ type: role, uuid, parentUuid, sessionId: "s", timestamp, ...more },
    message: { role, content, id },
  });
  const call = (id) => [{ type: "tool_use", id, name: "Read", input: {} }];
  const result = (id) => [{ type: "tool_result", tool_use_id: id, content: id.toUpperCase() }];
  const log = [
    { type: "file-history-snapshot", messageId: "1" },
    record("1", null, "user", "Lee los dos"),
    record("2", "1", "assistant", call("a"), {}, "m1"),
    record("3", "2", "user", result("a")),
    record("4", "2", "assistant", call("b"), {}, "m1"),
    record("side", null, "user", "Busca", { isSidechain: true }),
    record("5", "4", "user", result("b")),
    record("undone", "5", "user", "Bórralos"),
    {
      type: "system",
      subtype: "compact_boundary",
      uuid: "6",
      parentUuid: null,
      logicalParentUuid: "5",
      sessionId: "s",
    },
    record("7", "6", "user", "Resumen", { isCompactSummary: true }),
    {
      type: "attachment",
      uuid: "8",
      parentUuid: "7",
      sessionId: "s",
      attachment: { type: "queued_command", prompt: "¿Ya?" },
    },
    record("9", "8", "assistant", [{ type: "text", text: "Leídos." }], {}, "m2"),
  ];

  test("follows the last branch across a compaction, with calls that were made together", async () => {
    const file = readFile(jsonLines(log));
    expect(file.said).toEqual([
      [
        "user: Lee los dos",
        "call a Read {}",
        "call b Read {}",
        "result a A",
        "result b B",
        "user: ¿Ya?",
        "assistant: Leídos.",
      ],
    ]);
    expect(file.times).toEqual([timestamp, timestamp, timestamp, undefined, timestamp]);
    expect(file.notices).toEqual([expect.stringMatching(/^Line 8: .*undone are left out \(1\)/)]);
    expect(await warningsOn(file)).toEqual([]);
  });

  test("keeps sessions apart, and reads a subagent's own file", () => {
    const other = record("x", null, "user", "Otra", { sessionId: "t" });
    expect(readFile(jsonLines([...log, other])).conversations.map(({ id }) => id)).toEqual(["s", "t"]);
    expect(readFile(jsonLines([log[5]])).said).toEqual([["user: Busca"]]);
  });
});

test("reads Codex's items once, without the turns that were rolled back", async () => {
  const item = (payload) => ({ timestamp, type: "response_item", payload });
  const asks = (text) => item({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  const meta = { type: "session_meta", payload: { id: "s", base_instructions: { text: "Sé breve" } } };
  const file = readFile(
    jsonLines([
      meta,
      asks("Lista"),
      { type: "event_msg", payload: { type: "user_message", message: "Lista" } },
      item({ type: "ghost_snapshot" }),
      item({ type: "custom_tool_call", call_id: "a", name: "shell", input: "ls" }),
      item({ type: "custom_tool_call_output", call_id: "a", output: "a.txt" }),
      asks("Bórralo"),
      asks("<environment_context></environment_context>"),
      { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } },
      { type: "compacted", payload: { message: "Resumen" } },
      meta,
      asks("Gracias"),
    ]),
  );
  expect(file).toMatchObject({
    conversations: [{ id: "s", system: "Sé breve" }],
    said: [["user: Lista", "call a shell ls", "result a a.txt", "user: Gracias"]],
    times: Array(4).fill(timestamp),
  });
  expect(await warningsOn(file)).toEqual([]);
});

test.each([
  ["Codex", { type: "message_v2", payload: { role: "user", content: "Y el 18" } }],
  ["Codex", { type: "response_item", payload: { type: "utterance", text: "Y el 18" } }],
  ["Codex", { role: "user", content: "Y el 18" }],
  ["Claude Code", { role: "user", content: "Y el 18" }],
  ["Claude Code", { type: "human", message: { role: "user", content: "Y el 18" } }],
])("says that it left out a line that is not %s's: %j", (app, stray) => {
  const message = { role: "user", content: "El 17" };
  const lines = {
    Codex: [
      { id: "s", timestamp, instructions: null },
      { type: "response_item", payload: { type: "message", ...message } },
      ...["turn_context", "event_msg", "compacted"].map((type) => ({ type, payload: {} })),
    ],
    "Claude Code": [{ type: "user", message }, { type: "summary" }, { type: "system", content: "Hook ran" }],
  }[app];
  expect(readFile(jsonLines([...lines, stray]))).toMatchObject({
    said: [["user: El 17"]],
    notices: [`Line ${lines.length + 1}: records of an unknown kind are left out (1), so messages may be missing.`],
  });
});

describe("Langfuse", () => {
  const say = (role, content) => ({ role, content });
  const generation = (input, output, second) => ({
    ...{ type: "GENERATION", traceId: "t", startTime: `2026-03-02T10:32:0${second}Z` },
    ...{ input: JSON.stringify(input), output: JSON.stringify(output) },
  });
  const opening = [say("system", "Sé breve"), say("user", "¿Y el 17?")];
  const calling = { ...say("assistant", ""), tool_calls: [{ id: "a", name: "find", args: { id: 17 } }] };
  const answered = [...opening, calling, { ...say("tool", "sent"), tool_call_id: "a" }];
  const definition = say("tool", { type: "function", function: { name: "find" } });
  const observations = [
    generation([...answered, definition], say("assistant", "Salió."), 2),
    generation(opening, calling, 1),
    generation([say("user", "Clasifica: ¿Y el 17?")], "pedido", 3),
  ];
  const first = { id: "t", sessionId: "s", timestamp, tags: [], input: '"¿Y el 17?"', output: '"Salió."' };
  const said = ["system: Sé breve", "user: ¿Y el 17?", 'call a find {"id":17}', "result a sent", "assistant: Salió."];

  test.each([
    ["a downloaded trace", { trace: first, observations }],
    ["the API's trace", { ...first, observations }],
    ["a page of observations", { data: observations }],
  ])("reads the main call of %s", async (_name, content) => {
    const file = readFile(content);
    expect(file).toMatchObject({
      conversations: [{ tools: [definition.content] }],
      said: [said],
      notices: [expect.stringContaining("not part of the conversation are left out (1)")],
    });
    expect(await warningsOn(file)).toEqual([]);
  });

  test("joins a session's traces without repeating the history that each resends", () => {
    const input = { messages: [...opening, say("assistant", "Salió."), say("user", "¿Y el 17?")] };
    const later = { ...first, id: "u", timestamp: "2026-03-05T08:00:00Z", input, output: "Llegó." };
    const file = readFile([later, { ...first, observations }]);
    expect(file.said).toEqual([[...said, "user: ¿Y el 17?", "assistant: Llegó."]]);
    expect(file.times).toEqual([undefined, ...Array(4).fill(timestamp), later.timestamp, later.timestamp]);
  });

  const twice = (value) => JSON.stringify(JSON.stringify(value));
  const gemini = (role, text) => ({ role, parts: [{ text }] });
  test.each([
    ["JSON text within JSON text", twice([say("user", "Hola")]), twice(say("assistant", "Dime"))],
    ["a function's argument", { question: "Hola" }, { answer: "Dime" }],
    ["Gemini's SDK", { model: "m", contents: "Hola" }, { candidates: [{ content: gemini("model", "Dime") }] }],
    ["Google's ADK", { user_id: "u", new_message: gemini("user", "Hola") }, { content: gemini("model", "Dime") }],
    ["Bedrock", [say("user", [{ text: "Hola" }])], { output: { message: say("assistant", [{ text: "Dime" }]) } }],
  ])("reads the input and output of %s", (_name, input, output) => {
    expect(readFile({ ...first, input, output }).said).toEqual([["user: Hola", "assistant: Dime"]]);
  });

  test("reads OpenTelemetry's parts, and finds the request of a call that holds only a result", async () => {
    const part = (role, fields) => ({ role, parts: [fields] });
    const call = part("assistant", { type: "tool_call", id: "a", name: "find", arguments: { id: 17 } });
    const result = part("user", { type: "tool_call_response", id: "a", response: "sent" });
    const steps = [
      generation([part("user", { type: "text", content: "¿Y el 17?" })], [call], 1),
      generation([call, result], [part("assistant", { type: "text", content: "Salió." })], 2),
    ];
    const file = readFile({ trace: first, observations: steps });
    expect(file).toMatchObject({ said: [said.slice(1)], notices: [] });
    expect(await warningsOn(file)).toEqual([]);
  });

  test("joins a session that the Python SDK saved, whose replies come back under Gemini's role", () => {
    const trace = (id, input, output) => ({ id, timestamp, session_id: "s", tags: [], input, output });
    const history = [gemini("user", "Hola"), gemini("model", "Dime"), gemini("user", "Nada")];
    expect(readFile([trace("1", "Hola", "Dime"), trace("2", history, "Vale")]).said).toEqual([
      ["user: Hola", "assistant: Dime", "user: Nada", "assistant: Vale"],
    ]);
  });

  test("reads a table of traces, which has only their input and output", () => {
    const rows = [
      "id,timestamp,sessionId,tags,input,output",
      `1,${timestamp},s,[],Hola,Dime`,
      `2,${timestamp},r,[],Ey,Sí`,
    ];
    expect(readFile(rows.join("\n")).said).toEqual([
      ["user: Hola", "assistant: Dime"],
      ["user: Ey", "assistant: Sí"],
    ]);
  });
});

test("reads a Claude Code log whose records have no parents", () => {
  const records = ["user", "assistant"].map((role) => ({
    uuid: role,
    parentUuid: null,
    message: { role, content: "a" },
  }));
  expect(readFile(jsonLines(records))).toMatchObject({ said: [["user: a", "assistant: a"]], notices: [] });
});

test("reads what only Codex's events say", () => {
  const event = (type, message) => ({ type: "event_msg", payload: { type, message } });
  const item = { type: "response_item", payload: { type: "message", role: "assistant", content: "b" } };
  const file = readFile(jsonLines([event("user_message", "a"), event("agent_message", "b"), item]));
  expect(file).toMatchObject({ said: [["user: a", "assistant: b"]], notices: [] });
});
