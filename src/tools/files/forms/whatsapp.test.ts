import fc from "fast-check";
import { expect, test } from "vitest";
import { readFile } from "../../../../test/support/read-file.js";

const roles = { Ferretería: "assistant", "*": "user" } as const;
const read = (...lines) => readFile(lines.join("\n"), { roles });

test.each([
  "[25/3/26, 21:05:00] ",
  "[3/25/26, 9:05:00\u202fPM] ",
  "[25.03.26 21:05:00] ",
  "[2026/03/25, 21:05:00] ",
  "[21:05, 25/3/2026] ",
  "25/3/26, 21:05 - ",
  "25/03/26 9:05\u00a0p.\u00a0m. - ",
  "25-03-2026, 09.05 PM - ",
  "25.3.2026 klo 21.05 - ",
  "25/03/26 21:05:00: ",
])("reads lines that start with %j", (stamp) => {
  expect(read(`${stamp}Lucía 🚲: Hola: ¿hay brocas?`, "de 6 mm", `${stamp}Ferretería: Sí`)).toMatchObject({
    said: [["user: Hola: ¿hay brocas?\nde 6 mm", "assistant: Sí"]],
    times: ["2026-03-25T21:05:00", "2026-03-25T21:05:00"],
    notices: [],
  });
});

test("takes any name for a speaker, and the flag that it advises works", () => {
  const unit = fc.constantFrom(..."añZ7 +-.,()~_'&$!/", "🌻", "👩‍👧", "李", "\u202a");
  const names = fc.string({ unit, minLength: 1, maxLength: 60 }).filter((name) => /[^\s~\u202a]/.test(name));
  const property = fc.property(names, (name) => {
    const text = `25/3/26, 9:00 - Bot: a\n25/3/26, 9:01 - ${name}: b\n25/3/26, 9:02 - Bot: c`;
    let advised = "";
    try {
      readFile(text);
    } catch (error) {
      advised = /--role "(.*?)=user"/.exec(error.message)[1];
    }
    expect(readFile(text, { roles: { [advised]: "user" } }).said).toEqual([
      ["assistant: a", "user: b", "assistant: c"],
    ]);
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});

test("keeps an iPhone's attachments and places, and leaves out its notices", () => {
  const { said, notices } = read(
    "[25/3/26, 9:00:00] Clientes: \u200eLos mensajes están cifrados de extremo a extremo.",
    "[25/3/26, 9:00:10] ~\u202fLucía: \u200eLucía se unió con el enlace",
    "\u200e[25/3/26, 9:01:00] ~\u202fLucía: \u200e<adjunto: 00000004-PHOTO.jpg>",
    "\u200e[25/3/26, 9:02:00] \u202a+34 611 11 11 11\u202c: \u200eBild weggelassen",
    "[25/3/26, 9:03:00] Ferretería: \u200eUbicación: https://maps.example/?q=1,2",
  );
  expect(said).toEqual([
    [
      "user: <adjunto: 00000004-PHOTO.jpg>",
      "user: Bild weggelassen",
      "assistant: Ubicación: https://maps.example/?q=1,2",
    ],
  ]);
  expect(notices).toEqual(["Line 1: the app's own notices are left out (2)."]);
});

test("does not take a name with inches for a notice", () => {
  const { said } = read(
    '25/3/26, 9:00 - Luis TV 55": ¿Ha llegado?',
    '25/3/26, 9:01 - Luis cambió el asunto de "2025" a "Pedidos: 2026"',
    "25/3/26, 9:02 - Ferretería: Sí.",
  );
  expect(said).toEqual([["user: ¿Ha llegado?", "assistant: Sí."]]);
});

test("leaves out Android's notices, and keeps what a message quotes or lists", () => {
  const details = "Sus datos:\nCliente: Lucía\n[24/3/26, 8:00:00] Almacén: salió\n24/3/26 8:30 en reparto";
  const { said, notices } = read(
    '25/3/26, 9:00 - Lucía cambió el asunto a "Pedido: brocas"',
    "25/3/26, 9:01 - Lucía: <Multimedia omitido>",
    "25/3/26, 9:02 - Cambió tu código de seguridad",
    `25/3/26, 9:03 - Ferretería: ${details}`,
  );
  expect(said).toEqual([["user: <Multimedia omitido>", `assistant: ${details}`]]);
  expect(notices).toEqual([expect.stringContaining("(2)")]);
});

test.each([
  "+34 611 11 11 11 added you to a group in the community",
  "Lucía te añadió a un grupo de la comunidad",
  "Du wurdest zu einer Gruppe in der Community hinzugefügt",
])("says when everyone else takes in %j, and the flag that it advises works", (notice) => {
  const lines = ["25/3/26, 9:00 - Ferretería: Hola", `25/3/26, 9:01 - ${notice}: Ventas`, "25/3/26, 9:02 - Lucía: Sí"];
  const { notices } = read(...lines);
  expect(notices).toEqual([expect.stringMatching(/^Line 2: read as speakers/)]);
  const advised = /--role "(.*?)=skip"/.exec(notices[0])[1];
  expect(readFile(lines.join("\n"), { roles: { ...roles, [advised]: "skip" } })).toMatchObject({
    said: [["assistant: Hola", "user: Sí"]],
    notices: [],
  });
});

test("does not doubt a long name, or one that keeps talking", () => {
  const talks = Array(4).fill("25/3/26, 9:02 - Ana la del taller: Hola");
  const { said, notices } = read(
    "25/3/26, 9:00 - Ferretería: Hola",
    "25/3/26, 9:01 - María José de León: Hola",
    ...talks,
  );
  expect(said[0]).toHaveLength(6);
  expect(notices).toEqual([]);
});

test("leaves out a notice whose subject is in German quotes", () => {
  const { said } = read("25/3/26, 9:00 - Eva hat die Gruppe „Re: Bohrer“ erstellt", "25/3/26, 9:01 - Eva: Hallo");
  expect(said).toEqual([["user: Hallo"]]);
});
