import { HumanMessage } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { readConversations } from "./read-conversations.js";

function read(text, options = {}) {
  const notices: string[] = [];
  const conversations = readConversations(Buffer.from(text), { ...options, onNotice: (one) => notices.push(one) });
  const messages: any[] = conversations.flatMap(({ messages }) => messages);
  return { times: messages.map(({ createdAt }) => createdAt), notices, messages };
}
const table = (headings, ...rows) => [`rol;texto;${headings}`, ...rows.map((row) => `cliente;Hola;${row}`)].join("\n");

test.each([
  ["2026-03-02", "2026-03-02"],
  ["20260302", "2026-03-02"],
  ["2026/3/2 9:05", "2026-03-02T09:05:00"],
  ["2026-03-02T23:32:00.250-05:00", "2026-03-02T23:32:00.250-05:00"],
  ["2026-03-02 10:32:00+00", "2026-03-02T10:32:00+00:00"],
  ["2026-03-02 10:32:00 UTC", "2026-03-02T10:32:00Z"],
  ["2026-03-02 10:32 CET", "2026-03-02T10:32:00"],
  ["25/03/2026 10:32 h", "2026-03-25T10:32:00"],
  ["25.03.26", "2026-03-25"],
  ["3/25/26, 12:05\u202fAM", "2026-03-25T00:05:00"],
  ["3/3/2026 9:05 p.\u00a0m.", "2026-03-03T21:05:00"],
  ["25/3/26 9:05 de la noche", "2026-03-25T21:05:00"],
  ["25/3/26 12:05 de la noche", "2026-03-25T00:05:00"],
  ["25/3/26 9:05 de la mañana", "2026-03-25T09:05:00"],
  ["10:32 - 25/03/2026", "2026-03-25T10:32:00"],
  ["02-mar-26", "2026-03-02"],
  ["Mar 2, 2026", "2026-03-02"],
  ["mar., 7 abr. 2026", "2026-04-07"],
  ["March 2nd, 2026 at 12:30 PM", "2026-03-02T12:30:00"],
  ["miércoles, 4 de marzo de 2026 a las 10:32", "2026-03-04T10:32:00"],
  ["Mon, 02 Mar 2026 10:32:00 GMT", "2026-03-02T10:32:00Z"],
  ["Mon Mar 02 2026 10:32:00 GMT+0100 (Central European Standard Time)", "2026-03-02T10:32:00+01:00"],
  ["46083", "2026-03-02"],
  ["46083,4375", "2026-03-02T10:30:00"],
  ["1772447520", "2026-03-02T10:32:00.000Z"],
  ["1772447520000", "2026-03-02T10:32:00.000Z"],
])("reads %s", (cell, time) => expect(read(table("Fecha", cell))).toMatchObject({ times: [time], notices: [] }));

test.each(["ayer", "31/02/2026", "2 de marzo", "2026-03-02 25:00", "1,77245E+09", "7", "####", "03/2026"])(
  "invents no time for %s, and says so",
  (cell) =>
    expect(read(table("date", "2026-03-02", cell, ""), { name: "a.csv" })).toMatchObject({
      times: ["2026-03-02", undefined, undefined],
      notices: [expect.stringContaining(`"a.csv": Line 3: "${cell}" cannot be read`)],
    }),
);

test.each([
  ["Hora;Fecha", "9:05;25/03/2026", "2026-03-25T09:05:00"],
  ["date;time", "2026-03-02 00:00:00;9:05 PM", "2026-03-02T21:05:00"],
  ["fecha;hora", "46083;0,4375", "2026-03-02"],
  ["Created at (UTC);updated_at", "2026-03-02 23:30;2026-04-01", "2026-03-02T23:30:00Z"],
  ["fecha de nacimiento;hora", "1990-03-02;10:32", undefined],
])("reads the columns %s", (headings, row, time) =>
  expect(read(table(headings, row))).toMatchObject({ times: [time], notices: [] }),
);

test("settles the order from any conversation of the file", () => {
  expect(read(table("hilo;fecha", "a;03/04/2026", "b;13/04/2026")).times).toEqual(["2026-04-03", "2026-04-13"]);
  expect(read(table("hilo;fecha", "a;03/04/2026", "b;03/14/2026")).times).toEqual(["2026-03-04", "2026-03-14"]);
});

test.each([
  [["03/04/2026", "04/04/2026"], /Line 2: .*day or the month first/, "mdy", ["2026-03-04", "2026-04-04"]],
  [["13/04/2026", "04/14/2026"], /Line 3: .*month first and "13/, "dmy", ["2026-04-13", undefined]],
  [["26/03/02", "26/03/03"], /start or end with its year/, "ymd", ["2026-03-02", "2026-03-03"]],
  [["03/04/2026", "31/02/2026"], /day or the month first/, "dmy", ["2026-04-03", undefined]],
])("opens %j with no times until it is given the order", (cells, cause, dateOrder, times) => {
  const text = table("fecha", ...cells);
  expect(read(text)).toMatchObject({ times: [undefined, undefined], notices: [expect.stringMatching(cause)] });
  expect(read(text).notices[0]).toContain("--date-order");
  expect(read(text, { dateOrder }).times).toEqual(times);
});

test("asks which of two columns to read when their days differ", () => {
  const text = table("created_at;sent_at", "2026-03-02;2026-03-05");
  expect(read(text)).toMatchObject({ times: [undefined], notices: [expect.stringContaining("--time-column")] });
  expect(read(text, { timeColumn: "Sent at" }).times).toEqual(["2026-03-05"]);
  expect(() => read(text, { timeColumn: "cuando" })).toThrow('No message has a "cuando"');
});

test("does not take an offset into a call for a spreadsheet's date", () => {
  expect(read(table("time", "1200", "46083")).times).toEqual([undefined, undefined]);
});

test("reads the timestamps of a transcript", () => {
  const lines = [
    "1/3/26, 9:05 p. m. - Cliente: Hola",
    "[10:32, 13/3/2026] Agente: Hola",
    "Cliente (14 mar 2026 10:33): Vale",
    "2026-03-15T21:06:00Z Agente (Luis): Listo",
    "Cliente (16/03/2026): Bien",
    "[10:40] Agente: Adiós",
  ];
  expect(read(lines.join("\n"))).toMatchObject({
    times: [
      "2026-03-01T21:05:00",
      "2026-03-13T10:32:00",
      "2026-03-14T10:33:00",
      "2026-03-15T21:06:00Z",
      "2026-03-16",
      undefined,
    ],
    notices: [],
  });
});

test("reads the time fields of JSON messages, and leaves those that the library reads as they are", () => {
  const dated = new HumanMessage({ content: "a", additional_kwargs: { timestamp: "2026-03-02" } });
  const native = { role: "user", content: "a", timestamp: 1772447520 };
  const { times, messages } = read(
    JSON.stringify([
      { role: "user", content: "a", created_at: 1772447520 },
      { role: "user", content: "a", createdAt: "03/04/2026" },
      { rol: "cliente", texto: "a", fecha: "13/04/2026", hora: "10:32" },
      dated.toJSON(),
      dated.toDict(),
      native,
    ]),
  );
  expect(times.slice(0, -1)).toEqual([
    "2026-03-02T10:32:00.000Z",
    "2026-04-03",
    "2026-04-13T10:32:00",
    "2026-03-02",
    "2026-03-02",
  ]);
  expect(messages.at(-1)).toEqual(native);
});
