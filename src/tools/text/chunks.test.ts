// Needs its own process: after many other files, its scans of long texts take several times as long.
import fc from "fast-check";
import { expect, it } from "vitest";
import { countO200k as count } from "../../core/messages/counter.js";
import { splitText } from "./chunks.js";

it("covers any text with chunks that fit, overlap no more than asked, and split no character", () => {
  const piece = fc.constantFrom("word ", "End. ", "\n", "\n\n", "🙂", "订单已经发出。", "x9Qz", " ".repeat(90), "ñ, ");
  const texts = fc.array(fc.tuple(piece, fc.integer({ min: 1, max: 40 })), { minLength: 1, maxLength: 30 });
  const property = fc.property(texts, fc.integer({ min: 64, max: 200 }), fc.nat(32), (pieces, size, overlap) => {
    const text = pieces.map(([one, times]) => one.repeat(times)).join("");
    let end = 0;
    for (const chunk of splitText(text, size, overlap, count)) {
      expect(text.startsWith(chunk.text, chunk.start) && chunk.text.isWellFormed()).toBe(true);
      expect(count(chunk.text)).toBeLessThanOrEqual(size);
      expect(chunk.start).toBeLessThanOrEqual(end);
      expect(count(text.slice(chunk.start, end))).toBeLessThanOrEqual(overlap);
      end = chunk.start + chunk.text.length;
    }
    expect(end).toBe(text.length);
  });
  fc.assert(property, { seed: 7, numRuns: 50 });
});

it("cuts between paragraphs, and starts an overlap at a sentence", () => {
  const text = "The parcel left on time. It came a day late. Nobody was in.\n\n".repeat(30);
  const chunks = [...splitText(text, 100, 14, count)].map((chunk) => chunk.text);
  expect(chunks.length).toBeGreaterThan(3);
  for (const chunk of chunks) expect(chunk).toMatch(/in\.\n\n$/);
  for (const chunk of chunks.slice(1)) expect(chunk).toMatch(/^It came/);
});
