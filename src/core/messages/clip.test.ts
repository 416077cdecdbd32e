import fc from "fast-check";
import { expect, test } from "vitest";
import { clip } from "./clip.js";
import { countO200k } from "./counter.js";

test("a clip fits, is one side of the text, and never splits an emoji", () => {
  const pieces = fc.array(fc.constantFrom("pedido ", "PED-48213", "👩‍👩‍👧", "鞋子", '"', "\n", "aaaa"), {
    minLength: 1,
    maxLength: 12,
  });
  const side = fc.constantFrom("start", "end");
  const property = fc.property(pieces, fc.integer({ min: 0, max: 900 }), side, (parts, tokens, which) => {
    const text = parts.join("").repeat(150);
    const piece = clip(text, tokens, countO200k, which);
    expect(countO200k(piece)).toBeLessThanOrEqual(tokens);
    expect(which === "start" ? text.startsWith(piece) : text.endsWith(piece)).toBe(true);
    expect(piece).not.toMatch(/\p{Surrogate}/u);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test("a large clip nearly fills its room in a few counts", () => {
  let counts = 0;
  const piece = clip("El pedido llegó roto. ".repeat(20_000), 10_000, (text) => ++counts && countO200k(text));
  expect(countO200k(piece)).toBeGreaterThan(9700);
  expect(counts).toBeLessThan(7);
});
