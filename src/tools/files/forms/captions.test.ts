import { expect, test } from "vitest";
import { readFile } from "../../../../test/support/read-file.js";

const roles = { "Gil, Raúl": "assistant", "*": "user" } as const;
const cues = (...texts) =>
  texts.map((text, at) => `${at + 1}\n00:00:0${at}.000 --> 00:00:0${at}.900\n${text}\n`).join("\n");

test.each([
  ["names", `WEBVTT\n\n${cues("Eva: Hola, mi pedido\nes el 17", "y no llega", "Gil, Raúl: Sale a las 10:30 & ya")}`],
  [
    "voices",
    `WEBVTT - Llamada\nKind: captions\n\nNOTE Eva: no\n\n${cues(
      "<v Eva>Hola, mi <i>pedido</i>\nes el 17</v>",
      "y no llega <v.loud Gil, Raúl>Sale a las <00:00:01.500>10:30 &amp; ya</v>",
    )}`,
  ],
  ["SubRip", cues("Eva: Hola, mi pedido es el 17 y no llega", "Gil, Raúl: Sale a las 10:30 & ya").replaceAll(".", ",")],
])("reads captions with %s", (_name, text) => {
  expect(readFile(text, { roles })).toMatchObject({
    said: [["user: Hola, mi pedido es el 17 y no llega", "assistant: Sale a las 10:30 & ya"]],
    notices: [],
  });
});

test("refuses captions that name nobody", () => {
  expect(() => readFile(`WEBVTT\n\n${cues("Hola")}`)).toThrow("No message has a speaker");
});
