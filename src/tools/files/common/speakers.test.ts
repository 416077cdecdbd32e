import { expect, test } from "vitest";
import { readFile } from "../../../../test/support/read-file.js";
import { surveyFile } from "../read-conversations.js";

const table = (...names) => ["autor;texto", ...names.map((name, index) => `${name};${index}`)].join("\n");
const long = "Ana Belén de la Torre y Sánchez de Villanueva <ana.belen.delatorre@example.com>";

test("asks for every unknown speaker at once", () => {
  const text = table("Eva", "bot", "Raúl", "RAÚL ");
  expect(() => readFile(text)).toThrow(/^Line 2: 2 unknown speakers: "Eva", "Raúl"\..*--role "\*=user"/);
  expect(surveyFile(Buffer.from(text), {}).speakers).toEqual([
    { name: "Raúl", role: undefined, isOther: true, mayBeText: false, messages: 2, sample: "2" },
    { name: "Eva", role: undefined, isOther: true, mayBeText: false, messages: 1, sample: "0" },
    { name: "bot", role: "assistant", isOther: false, mayBeText: false, messages: 1, sample: "1" },
  ]);
});

test("gives everyone else a role, but not those who have one", () => {
  const roles = { "*": "user", raul: "assistant", Spam: "skip" } as const;
  expect(readFile(table("Eva", "Raúl 🛠", "Spam", "Bot"), { roles }).said).toEqual([
    ["user: 0", "assistant: 1", "assistant: 3"],
  ]);
});

test("does not give one person's role to another whose name differs by an emoji", () => {
  const roles = { "Eva 🛠": "assistant", "*": "user" } as const;
  expect(readFile(table("Eva", "Eva 🛠"), { roles }).said).toEqual([["user: 0", "assistant: 1"]]);
});

test.each([
  ["a table", table(long, "Bot")],
  [
    "JSON",
    [
      { author: { name: long }, text: "0" },
      { author: { role: "bot" }, text: "1" },
    ],
  ],
  ["a transcript", `${long}: 0.\nBot: 1`],
])("advises a flag with the whole of a long name in %s, and takes a part of it", (_name, content) => {
  expect(() => readFile(content)).toThrow(`--role "${long}=user"`);
  for (const name of [long, "ana.belen.delatorre@example.com", "Ana Belen de la Torre y Sanchez de Villanueva"])
    expect(readFile(content, { roles: { [name]: "user" } }).said[0][0]).toMatch(/^user: 0/);
});

test("keeps what a shell would run out of the flag that it advises", () => {
  expect(() => readFile(table("$(id) `x`"))).toThrow('--role "(id) x=user"');
});

test("sees a transcript's speakers with an emoji or a phone number", () => {
  const text = "[9:00] Eva 🌻: a\n[9:01] Agente: b\n[9:02] +34 611 11 11 11: c\n[9:03] 611222333: d\nPedido: 12";
  expect(() => readFile(text)).toThrow("3 unknown speakers");
  expect(readFile(text, { roles: { "*": "user" } }).said).toEqual([
    ["user: a", "assistant: b", "user: c", "user: d\nPedido: 12"],
  ]);
});

test("does not take a label in doubt for everyone else", () => {
  const text = "Cliente: Hola\nAgente: Listo\nEntrega: Llega el lunes.\nCliente: Vale";
  expect(() => readFile(text, { roles: { "*": "user" } })).toThrow('--role "Entrega=text"');
});

test.each([
  ["JSON of an unknown shape", '{"version": 1, "name": "a", "data": [{"a": 1}]}'],
  ["a web page", "<!DOCTYPE html><p>User: a</p>"],
  ["prose", "Érase una vez."],
  ["a binary file", "abc\0"],
])("advises no flag for %s, where none can work", (_name, text) => {
  expect(() => readFile(text)).toThrow(/^(?!.*--).+$/);
});
