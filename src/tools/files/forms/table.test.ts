import { expect, test } from "vitest";
import { readFile } from "../../../../test/support/read-file.js";

const roles = { Soporte: "assistant", "*": "user" } as const;
const tickets = (heading, [one, other] = ["Eva", "Raúl"]) =>
  `${heading};Autor;Texto\n1;${one};a\n1;Soporte;b\n2;${other};c\n2;Soporte;d\n1;${one};e`;
const apart = [
  ["user: a", "assistant: b", "user: e"],
  ["user: c", "assistant: d"],
];

test.each([
  "Ticket",
  "Nº de ticket",
  "N.º ticket",
  "Ticket #",
  "Case Number",
  "ID del caso",
  "Núm. incidencia",
  "conv_id",
])("groups rows by %s", (heading) => expect(readFile(tickets(heading), { roles }).said).toEqual(apart));

test("refuses to merge customers that a column of any name keeps apart, unless told to", () => {
  const text = tickets("Vorgang");
  expect(() => readFile(text, { roles })).toThrow(/"Vorgang" seems to tell.*--conversation-column/);
  expect(readFile(text, { roles, conversationColumn: "vorgang" }).said).toEqual(apart);
  expect(readFile(text, { roles, conversationColumn: "" })).toMatchObject({ said: [{ length: 5 }], notices: [] });
});

test("gives a notice when such a column's customers have no names, but not for a turn's number", () => {
  expect(readFile(tickets("Vorgang", ["Cliente", "Cliente"]), { roles }).notices).toEqual([
    expect.stringContaining('"Vorgang" could tell several apart'),
  ]);
  expect(readFile("turn,role,text\n1,user,a\n1,bot,b\n2,user,c\n2,bot,d").notices).toEqual([]);
});

test("sees such a column in chats of one turn, and in JSON", () => {
  const phones = "tel,role,text\n600111,user,a\n600111,bot,b\n600222,user,c\n600222,bot,d";
  expect(readFile(phones).notices).toEqual([expect.stringContaining('"tel" could tell several apart')]);
  const rows = ["Eva", "Soporte", "Raúl", "Soporte"].map((from, at) => ({ ref: at >> 1, from, text: "a" }));
  expect(() => readFile(rows, { roles })).toThrow('"ref" seems to tell');
  expect(readFile(rows, { roles, conversationColumn: "ref" }).said).toHaveLength(2);
});

test("says so when several customers are read as one conversation", () => {
  const text = "Autor;Texto\nEva;a\nSoporte;b\nRaúl;c";
  expect(readFile(text, { roles }).notices).toEqual(["Read as one conversation, though it has 2 customers."]);
});

test.each([
  ["an empty conversation column", "Ticket", "", ""],
  ["an id on the first row alone", "Ticket", "7", ""],
  ["a category", "Incidencia", "Envío", "Pago"],
])("does not split a chat by %s", (_name, heading, first, second) => {
  expect(readFile(`${heading};Rol;Texto\n${first};Cliente;a\n${second};Agente;b`).said).toEqual([
    ["user: a", "assistant: b"],
  ]);
});

test.each([
  ["Público", "Sí", "No"],
  ["private", "FALSE", "TRUE"],
  ["Nota interna", "", "x"],
])("leaves out the internal notes that %s marks", (heading, shown, hidden) => {
  const table = (mark) => `Rol;Texto;${heading}\nCliente;a;${mark}\nAgente;Miente;${hidden}\nAgente;b;${mark}`;
  expect(readFile(table(shown))).toMatchObject({
    said: [["user: a", "assistant: b"]],
    notices: [expect.stringMatching(/^Line 3: internal notes/)],
  });
  expect(readFile(table(hidden)).said[0]).toHaveLength(3);
});

test("refuses ids that a spreadsheet has rounded", () => {
  expect(() => readFile("session_id;rol;texto\n3,46E+10;cliente;a")).toThrow(/Line 2: .*rounded.*as text/);
});

test("takes an id that is written in another way for the same one", () => {
  expect(
    readFile("ticket;rol;texto\n4800;cliente;a\n4,800E+03;agente;b\n４８００;cliente;c").conversations,
  ).toMatchObject([{ id: "4800", messages: { length: 3 } }]);
});

test("names the row of n8n's table whose JSON is broken", () => {
  const text = 'id;session_id;message\n1;s;{"type":"human","content":"a"}\n2;s;{"type":"ai","cont';
  expect(() => readFile(text)).toThrow('Line 3: not valid JSON (in the "message" cell)');
});

test("leaves out rows with no speaker and says so, or gives them the role that it advises", () => {
  const text = "ticket,fecha,rol,texto\n1,2026-03-02,cliente,a\n1,ayer,,Transferido\n,,,Total\n1,2026-03-02,agente,b";
  expect(readFile(text, { roles: { "*": "user" } })).toMatchObject({
    said: [["user: a", "assistant: b"]],
    notices: [expect.stringMatching(/^Line 3: .*no speaker are left out \(2\).*--role "=system"/)],
  });
  expect(readFile("rol,texto\n,a\nagente,b", { roles: { "": "user" } })).toMatchObject({
    said: [["user: a", "assistant: b"]],
    notices: [],
  });
});

test.each([
  ["a title with a comma", "Soporte, semana doce\n\n", 3],
  ["a title that a spreadsheet padded", "Soporte;;\nGenerado el;2026-03-02;\n;;\n", 4],
  ["no title", "", 1],
])("quotes the real headings below %s", (_name, title, line) => {
  const text = `${title}Cuándo;Persona;Dicho\nlunes;Eva;Hola, buenas\nlunes;Soporte;Dime`;
  expect(() => readFile(text)).toThrow(`Line ${line}: no role column among "Cuándo", "Persona", "Dicho".`);
  expect(readFile(text, { roles, roleColumn: "persona", textColumn: "dicho" }).said).toEqual([
    ["user: Hola, buenas", "assistant: Dime"],
  ]);
});
