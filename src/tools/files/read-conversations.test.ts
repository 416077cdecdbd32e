import { AIMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readConversations } from "./read-conversations.js";

const read = (text, options = {}) => readConversations(Buffer.from(text), options);
const readValue = (value) => read(JSON.stringify(value, null, 2));
const jsonLines = (values) => values.map((value) => JSON.stringify(value)).join("\n");
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const chat = [user("Hola, ¿y mi pedido?"), assistant("Son 89,90 €.")];
const [question, answer] = chat.map(({ content }) => content);
const rows = `user,"${question}"\nassistant,"${answer}"\n`;

test.each([
  ["a JSON list", JSON.stringify(chat)],
  ["JSON Lines", `${jsonLines(chat)}\n\n`],
  ["JSON in a Markdown fence", `\`\`\`json\n${JSON.stringify(chat)}\n\`\`\`\n`],
  [
    "Spanish JSON",
    JSON.stringify({
      Mensajes: [
        { Rol: "CLIENTE", Mensaje: question },
        { rol: "bot", texto: answer },
      ],
    }),
  ],
  [
    "other role names",
    jsonLines([
      { role: "Human", content: question },
      { from: "gpt", value: answer },
    ]),
  ],
  ["CSV", `role,text\n${rows}`],
  ["CSV with a title, blank rows and a repeated header", `Chats, marzo\n\nrole,text\n,\n\nrole,text\n${rows}`],
  ["padded CSV", ` Role , Text \n user , "${question}" \n assistant , "${answer}" \n`],
  ["semicolons", `sep=;\r\nMensaje;Fecha;Quién\r\n${question};1;Cliente\r\n${answer};2;Agente\r\n`],
  ["TSV", `author\trole\tcontent\nAna\thuman\t${question}\nLuis\tAI\t${answer}`],
  ["a transcript", `Chat de soporte\nFecha: 1/3/2025\n\nCliente: ${question}\n\nAGENTE : ${answer}\n`],
  ["a transcript in colour", `\x1b[32mUser: ${question}\x1b[0m\n\x1b[34mBot:\x1b[0m ${answer}`],
  ["an indented transcript", `User: ${question}\n    Assistant: ${answer}`],
  ["a Markdown transcript", `**User:** ${question}\n**Assistant**:\n${answer}`],
  ["hours in brackets", `[10:32] User: ${question}\nBot (10:33): ${answer}`],
  [
    "times in doubt before a dash",
    `1/3/25, 9:05 p. m. - Cliente: ${question}\n2025-03-01T21:06:00Z Agente (Luis): ${answer}`,
  ],
])("reads %s", (_name, text) => expect(read(text)).toEqual([{ messages: chat }]));

describe("JSON", () => {
  test.each([
    [
      "OpenAI chat",
      [
        { role: "assistant", content: null, tool_calls: [{ id: "a" }] },
        { role: "tool", tool_call_id: "a", content: " 1\r\n" },
      ],
    ],
    [
      "Responses",
      [
        { type: "message", role: "developer", content: "x" },
        { type: "reasoning", summary: [] },
        { id: "msg_1" },
        { type: "custom_tool_call", input: "x" },
        { type: "function_call_output", output: "1" },
      ],
    ],
    [
      "Anthropic",
      [
        assistant([
          { type: "thinking", thinking: "x", signature: "s" },
          { type: "tool_use", id: "a", input: {} },
        ]),
      ],
    ],
    ["AI SDK", [{ role: "tool", content: [{ type: "tool-result", toolCallId: "a" }], providerOptions: { a: {} } }]],
  ])("leaves %s messages as they are", (_name, messages) => {
    expect(readValue(messages)).toEqual([{ messages }]);
    expect(read(jsonLines(messages))).toEqual([{ messages }]);
  });

  test("keeps a request's system prompt and tools", () => {
    const tools = [{ name: "find" }];
    const expected = [{ system: "Sé breve", tools, messages: chat }];
    expect(readValue({ system: [{ type: "text", text: "Sé breve" }], tools, messages: chat })).toEqual(expected);
    expect(readValue({ instructions: "Sé breve", tools, input: chat })).toEqual(expected);
    expect(readValue({ input: "Hola" })).toEqual([{ messages: [user("Hola")] }]);
  });

  test("reads several conversations", () => {
    const two = [
      { id: "a", messages: chat },
      { id: "b", messages: chat },
    ];
    expect(readValue(two)).toEqual(two);
    expect(readValue({ conversations: two })).toEqual(two);
    expect(read(jsonLines(two))).toEqual(two);
    expect(read(jsonLines([chat, chat]))).toEqual([{ messages: chat }, { messages: chat }]);
    const lines = jsonLines([1, 2, 1].map((id) => ({ session_id: id, rol: "cliente", texto: "x" })));
    expect(read(lines)).toEqual([
      { id: "1", messages: [user("x"), user("x")] },
      { id: "2", messages: [user("x")] },
    ]);
  });

  test.each([
    ["constructor", (message) => message.toJSON()],
    ["stored", (message) => message.toDict()],
    ["flat", (message) => ({ ...message.toDict().data, type: message.type })],
  ])("turns LangChain's %s shape into OpenAI chat messages", (_name, serialize) => {
    const messages = [
      new SystemMessage("Sé breve"),
      new HumanMessage({ id: "m1", content: "Hola" }),
      new AIMessage({ content: "", tool_calls: [{ id: "a", name: "find", args: { order: 1 } }] }),
      new ToolMessage({ tool_call_id: "a", content: "sent" }),
    ];
    expect(readValue(messages.map(serialize))[0].messages).toEqual([
      { role: "system", content: "Sé breve" },
      { ...user("Hola"), id: "m1" },
      {
        ...assistant(""),
        tool_calls: [{ id: "a", type: "function", function: { name: "find", arguments: '{"order":1}' } }],
      },
      { role: "tool", tool_call_id: "a", content: "sent" },
    ]);
  });
});

describe("tables", () => {
  test("groups interleaved rows by conversation", () => {
    expect(read("ID de conversación,rol,texto\n7,cliente,a\n8,cliente,b\n7,agente,c")).toEqual([
      { id: "7", messages: [user("a"), assistant("c")] },
      { id: "8", messages: [user("b")] },
    ]);
  });

  test("takes the caller's columns, delimiter and speakers", () => {
    const options = {
      delimiter: "^",
      roleColumn: "p",
      textColumn: "Q",
      conversationColumn: "n",
      roles: { maria: "user" },
    };
    expect(read("n^p^q^text\n1^María^a^b", options)).toEqual([{ id: "1", messages: [user("a")] }]);
  });

  test("gives back any text that was quoted", () => {
    const unit = fc.constantFrom(...'añ€ ,;\t|"\n:', "user", "😀");
    const texts = fc.array(
      fc.string({ unit }).filter((text) => text.trim() !== ""),
      { minLength: 1 },
    );
    const property = fc.property(texts, fc.constantFrom(",", ";", "\t", "|"), (cells, delimiter) => {
      const lines = cells.map((cell) => `user${delimiter}"${cell.replaceAll('"', '""')}"`);
      const [{ messages }] = read([`role${delimiter}text`, ...lines].join("\r\n"));
      expect(messages).toEqual(cells.map((cell) => user(cell.trim())));
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe("transcripts", () => {
  test.each([
    "Hola\nPedido: 123\nColor: azul\n\nhttps://example.com/a\nNota: llega el lunes.",
    "Sus datos:\n  Cliente: Ana Ruiz\n  Total: 20 €",
    "Mire:\n```\nCliente: ¿hola?\n```",
    "Así:\nrole,text",
  ])("keeps %j as one message", (text) => {
    const messages = [user("Hola"), assistant(text), user("Gracias")];
    expect(read(`Cliente: Hola\nAgente: ${text}\nCliente: Gracias`)).toEqual([{ messages }]);
  });

  test.each([
    ["2026-03-02 10:32 Cliente: Nota: urge\n2026-03-02 10:33 Agente: Vale", ["Nota: urge", "Vale"]],
    ["Cliente: 17\n👉 Enlace: aquí\nAgente: vale\n@ana: míralo", ["17\n👉 Enlace: aquí", "vale\n@ana: míralo"]],
  ])("keeps the colons within the messages of %j", (text, contents) => {
    expect(read(text)[0].messages.map(({ content }) => content)).toEqual(contents);
  });

  test("lets the caller say which labels are speakers", () => {
    const roles = { Ana: "user", Luis: "assistant", Entrega: "text" };
    expect(read("Ana: Hola\nLuis: Listo\nEntrega: El lunes.", { roles })).toEqual([
      { messages: [user("Hola"), assistant("Listo\nEntrega: El lunes.")] },
    ]);
  });
});

test.each([
  ["an unknown speaker in a table", 'Chats\nrole,text\nuser,"a\nb"\nMaría,c', /Line 5: .*--role "María=user"/, "roles"],
  ["a table without speakers", "role,text\n,a", /Line 1: no message has a speaker/, undefined],
  ["an empty speaker column", "role,text,who\n,a,bot", /no message has a speaker/, "roleColumn"],
  ["two text columns", "role,text,message\nuser,a,b", /Line 1: "text", "message".*--text-column/, "textColumn"],
  ["no text column", "role,said\nuser,a", /Line 1: .*"said".*--text-column/, "textColumn"],
  ["an empty text column", "role,text,said\nuser,,a", /Line 1: .*empty/, "textColumn"],
  ["an unquoted delimiter", "role,text\nuser,Hola, Ana", /Line 2: .*quotes/, undefined],
  ["text split into an empty column", "role,text,tag\nbot,a,\nuser,89,90,", /Line 3: .*quotes/, undefined],
  ["text split into an omitted column", "role,text,tag\nbot,a\nuser,Hola, Ana", /Line 3: .*quotes/, undefined],
  ["an unquoted line break", "role,text\nuser,a\nb", /Line 3: .*too few/, undefined],
  ["an unclosed quote", 'role,text\nuser,"a\nbot,b', /Line 2: .*not closed/, undefined],
  ["a quote closed by a later row", 'role,text\nuser,"a\nbot,"b"\nuser,c', /Line 2: .*not closed/, undefined],
  ["a missing conversation id", "thread,role,text\n1,user,a\n,bot,b\n2,user,c", /Line 3/, "conversationColumn"],
  ["an unknown side of a chat", "Agente: Hola\nMaría: hola", /Line 2: .*--role "María=user"/, "roles"],
  ["a third speaker", "User: a\nBot: b\nMarta: Soy la encargada.\nUser: c", /Line 3: "Marta"/, "roles"],
  ["an unknown speaker with a time", "[1:01] User: a\n[1:02] Bot: b\n[1:03] Marta: 1", /Line 3/, "roles"],
  ["a role's name as a detail", "Bot: ¿Cuál?\nCliente: Este\nSistema: Android 14", /Line 3: .*Sistema=text/, "roles"],
  ["a speaker among details", "Cliente: a\nBot: b\nPedido: 1\nCliente: Ana\nTotal: 2", /Line 4: .*indent/, undefined],
  ["a fence that hides speakers", "Bot: a\n```js\nUser: b\nBot: c\n```js\nx\n```", /not closed/, undefined],
  ["prose", "Érase una vez.", /no JSON, no header/, undefined],
  ["broken JSON", '[\n{"role": "user",\n"content": x}\n]', /Line 3: not valid JSON/, undefined],
  ["a broken JSON line", `${jsonLines(chat)}\n\n{"role":`, /Line 4: not valid JSON/, undefined],
  ["an unknown speaker in JSON", '{"messages": [\n\n{"role": "Ana", "content": "a"}]}', /Line 3, item 1/, "roles"],
  ["a message among conversations", jsonLines([{ messages: chat }, chat[0]]), /Line 2/, undefined],
  ["a reply outside the list", '{"input": "a", "output": "b"}', /"input" and "output"/, undefined],
  ["a fault beside deep nesting", `[{"role":"x","content":${"[".repeat(2e4)}${"]".repeat(2e4)}}]`, /item 1/, "roles"],
  ["texts with no speaker", '{"text": "a"}', /one message, with its speaker/, undefined],
  ["a log's record", JSON.stringify({ a: "1", b: "2", log: { body: { messages: chat } } }), /no messages/, undefined],
  [
    "an app's odd record",
    '{"conversations": [{"from": "observation"}, {"from": "gpt", "a": "b"}]}',
    /no text/,
    undefined,
  ],
  ["endless nesting", "[".repeat(50_000), /too deeply/, undefined],
  ["a file without messages", "role,text\n", /no messages/, undefined],
])("refuses %s", (_name, text, message, setting) => {
  const error = { code: "invalid_input", message: expect.stringMatching(message), setting };
  expect(() => read(text)).toThrow(expect.objectContaining(error));
});

test("names the file, and keeps its control characters out of errors", () => {
  expect(() => read("role,text\n\x1b[2J\x9b,a", { name: "exports/a.csv" })).toThrow(/^"a.csv": Line 2: \P{Cc}+$/u);
});
