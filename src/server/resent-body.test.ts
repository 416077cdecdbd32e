import fc from "fast-check";
import { expect, test } from "vitest";
import { readObject } from "./exact-json.js";
import { createResentReader } from "./resent-body.js";

const message = (at, text = "¿Dónde está mi pedido? 👟") => ({
  role: at % 2 ? "assistant" : "user",
  content: `${at} ${text}`.repeat(12),
});

test("a growing, edited conversation reads as JSON.parse reads it", () => {
  const text = fc.constantFrom("hola", 'a},{"role":"user"', "ñ鞋👟", '"]}', "\\");
  const step = fc.record({ text, edit: fc.nat(400), nested: fc.boolean() });
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 60 }), fc.boolean(), (steps, spaced) => {
    const messages = Array.from({ length: 30 }, (_, at) => message(at));
    for (const { text, edit, nested } of steps) {
      messages.push({ ...message(messages.length, text), ...(nested && { extra: [{ role: "a" }, { role: "b" }] }) });
      if (edit < messages.length) messages[edit] = message(edit, text);
      const json = JSON.stringify({ model: "m", messages, tools: [{ role: "x" }, { role: "y" }], stream: nested });
      const body = spaced ? json.replaceAll('},{"role"', '}, {"role"') : json;
      expect(JSON.stringify(readObject(Buffer.from(body), "caller").fields)).toBe(JSON.stringify(JSON.parse(body)));
    }
  });
  fc.assert(property, { seed: 11, numRuns: 25 });
});

test("only the end of a resent body is parsed, and never with another caller's start", () => {
  const parsed = [];
  const read = createResentReader(
    (before, bytes, after) => parsed.push(bytes.length) && JSON.parse(before + bytes + after),
  );
  const body = Buffer.from(JSON.stringify({ messages: Array.from({ length: 100 }, (_, at) => message(at)) }));
  for (const caller of ["a", "a", "b"]) expect(read(body, caller).messages).toHaveLength(100);
  expect(parsed.map((bytes) => bytes > body.length / 2)).toEqual([true, false, false, true, false]);
});

test("a broken end is refused, and a long integer keeps its digits", () => {
  const json = JSON.stringify({ messages: Array.from({ length: 100 }, (_, at) => message(at)) });
  expect(() => readObject(Buffer.from(json.slice(0, -1)), "")).toThrow(/not valid JSON/);
  const seeded = readObject(Buffer.from(`${json.slice(0, -1)},"seed":12345678901234567891}`), "");
  expect(seeded.write({ messages: [] })).toContain("12345678901234567891");
});
