import { describe, expect, test } from "vitest";
import { readFile } from "../../../../test/support/read-file.js";
import { surveyFile } from "../read-conversations.js";

const roles = { Soporte: "assistant", "*": "user" } as const;
const say = (from, text, more = {}) => ({ from, text, ...more });
const chat = [say("cliente", "a"), say("agente", "b")];
const said = [["user: a", "assistant: b"]];

describe("headings", () => {
  test.each(["Nombre", "Usuario", "De", "Name"])("takes %s for the speaker's", (heading) => {
    expect(readFile(`${heading};Mensaje\nEva;a\nSoporte;b`, { roles }).said).toEqual(said);
  });

  test.each([
    "Usuario;Rol;Mensaje\nEva;cliente;a\nEva;agente;b",
    "Usuario;Tipo;Mensaje\nEva;cliente;a\nEva;agente;b",
    "De;Para;Mensaje\nEva;Agente;a\nSoporte;Cliente;b",
  ])("finds who speaks in %j", (text) => expect(readFile(text, { roles }).said).toEqual(said));

  const numbered = (heading, numbers) =>
    [`${heading};De;Texto`, ...numbers.map((one, at) => `${one};${at % 2 ? "Agente" : "Cliente"};a`)].join("\n");

  test.each(["N.º", "Nº", "No.", "Núm."])("takes %s for the ticket's", (heading) => {
    expect(readFile(numbered(heading, [7, 7, 8, 8])).conversations).toMatchObject([{ id: "7" }, { id: "8" }]);
  });

  test.each([[[1, 1, 2, 2, 3, 4]], [[48, 48, 49, 50, 51]], [[48, 49, 48, 49]]])(
    "groups by tickets like %j",
    (numbers) => {
      expect(readFile(numbered("N.º", numbers)).conversations).toHaveLength(new Set(numbers).size);
    },
  );

  test.each(["Origen", "Dirección"])("asks whether the customer's name or %s is the speaker", (heading) => {
    const text = `Nombre;${heading};Mensaje\nEva;Entrante;a\nEva;Soporte;b`;
    expect(() => readFile(text, { roles })).toThrow(/could each be.*--role-column/);
    expect(readFile(text, { roles, roleColumn: heading }).said).toEqual(said);
  });

  test.each([[[1, 2, 3, 4]], [[4, 3, 2, 1]], [[1, 2, 3, 1, 1, 2]]])("does not group by a count like %j", (numbers) => {
    expect(readFile(numbered("N.º", numbers)).conversations).toHaveLength(1);
  });
});

describe("what looks like a message", () => {
  test.each([
    ["under a key of any name", { count: 2, results: chat }],
    ["in a chat within a record", [{ id: "7", title: "Pedido", chat: { messages: chat } }]],
    ["in an object of its own", chat.map(({ from, text }) => ({ from, text: { body: text } }))],
    ["in the replies to another", [{ ...chat[0], replies: [chat[1]] }]],
    ["in a ticket's comments", { ...chat[0], comments: [chat[1]] }],
  ])("is read %s", (_name, content) => expect(readFile(content)).toMatchObject({ said, notices: [] }));

  test.each([
    ["within a message", [{ ...chat[0], extra: { thread: [say("agente", "c")] } }, chat[1]], "thread"],
    ["beside the list", { messages: chat, earlier: [say("agente", "c")] }, "earlier"],
    ["around the list", { ...say("cliente", "c"), messages: chat }, "messages"],
    ["in a ticket's description", { description: "No llega.", comments: chat }, "description"],
    ["in a column of answers", "Usuario;Mensaje;Respuesta\ncliente;a;c\nagente;b;", "Respuesta"],
    ["above the first speaker", "y llegó roto.\nCliente: a\nAgente: b", "y llegó roto."],
  ])("is counted %s", (_name, content, where) => {
    expect(readFile(content)).toMatchObject({ said, notices: [expect.stringContaining(`(1), first at "${where}"`)] });
  });

  test("is not a form's field, a quoted message or a call's input", () => {
    const call = { role: "assistant", content: [{ type: "tool_use", id: "1", name: "send", input: say("a", "b") }] };
    const first = { ...chat[0], fields: [{ name: "plan", value: "pro" }], quoted_message: chat[1] };
    expect(readFile([first, call]).notices).toEqual([]);
  });

  test("keeps the file's own objects out of what the page is sent", () => {
    const { notices } = surveyFile(Buffer.from(JSON.stringify([...chat, say("agente", null)])), {});
    expect(notices).toEqual([{ code: "emptyMessages", values: ["1"], line: 1, item: 3 }]);
  });
});

describe("branches", () => {
  const tree = [
    { id: 1, parent_id: null, role: "user", content: "a" },
    { id: 2, parent_id: 1, role: "assistant", content: "old" },
    { id: 3, parent_id: 2, role: "user", content: "older" },
    { id: 4, parent_id: 1, role: "assistant", content: "b" },
  ];

  test.each([
    ["JSON", tree],
    ["a table", ["id,parent_id,role,content", ...tree.map((one) => Object.values(one).join())].join("\n")],
  ])("never merge in %s", (_name, content) => {
    expect(readFile(content)).toMatchObject({ said, notices: [expect.stringContaining("undone are left out (2)")] });
  });

  test("are not made by questions that each have an answer", () => {
    const pair = (id) => [say("cliente", "a", { id }), say("agente", "b", { parent_id: id })];
    expect(readFile([1, 2].flatMap(pair))).toMatchObject({ said: [{ length: 4 }], notices: [] });
  });

  test("are not made by one agent's comments on a ticket", () => {
    const ticket = { ...chat[0], comments: [chat[1], say("agente", "c")] };
    expect(readFile(ticket)).toMatchObject({ said: [["user: a", "assistant: b", "assistant: c"]], notices: [] });
  });

  test("are not made by answers to one message", () => {
    const thread = [say("cliente", "a", { id: 1 }), ...chat.toReversed().map((one) => ({ ...one, parent_id: 1 }))];
    expect(readFile(thread)).toMatchObject({ said: [["user: a", "assistant: b", "user: a"]], notices: [] });
  });
});

test.each([
  ["a flag", [...chat, say("agente", "c", { private: true })]],
  ["a flag on a model's message", [...chat, { role: "assistant", content: "c", internal: true }]],
  ["a type", "Autor;Tipo;Texto\nCliente;;a\nAgente;Respuesta;b\nAgente;Nota interna;c"],
  ["a whisper", [...chat, say("agente", "c", { type: "whisper" })]],
  ["its visibility", [...chat, say("agente", "c", { visibility: "agents" })]],
  ["Jira's flag", [...chat, say("agente", "c", { jsdPublic: false })]],
  ["Postgres's t", "role,text,private\nuser,a,f\nagent,b,f\nagent,c,t"],
  ["Postgres's f", "role,text,public\nuser,a,t\nagent,b,t\nagent,c,f"],
  ["an S", "Rol;Texto;Es nota\ncliente;a;N\nagente;b;N\nagente;c;S"],
  ["a speaker's name", "Autor;Texto\nCliente;a\nAgente;b\nAgente (nota privada);c"],
  ["a transcript's label", "Cliente: a\nAgente: b\nNota interna: podemos llegar a 80 €"],
  ["a transcript's aside", "Cliente: a\nAgente: b\nAgente (nota interna): c"],
])("leaves out a private note that %s marks", (_name, content) => {
  expect(readFile(content)).toMatchObject({ said, notices: [expect.stringContaining("internal notes")] });
});

test.each([
  ["no text", [{ from: "cliente", attachments: [{ name: "a.jpg" }] }, chat[1]]],
  ["a null text", [say("cliente", null, { image: { url: "https://example.com/1/a.jpg?size=2" } }), chat[1]]],
  ["an empty content", [{ role: "user", content: "", files: ["a.jpg"] }, chat[1]]],
  ["an empty cell", "Rol;Texto;Adjunto\ncliente;;fotos/a.jpg\nagente;b;No"],
])("reads an attachment with %s", (_name, content) => {
  expect(readFile(content)).toMatchObject({ said: [["user: [attachment: a.jpg]", "assistant: b"]], notices: [] });
});

test.each(["2", "NULL", "N/A", "-", "whatsapp"])("does not take %s beside a text for an attachment", (cell) => {
  expect(readFile(`rol;texto;media\ncliente;a;${cell}\nagente;b;`).said).toEqual(said);
});
