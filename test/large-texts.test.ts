// Needs its own process: after many other files, its scans of long texts take several times as long.
// What a tool result of a megabyte costs, measured in the characters that are counted and not by the clock.
import { expect, test } from "vitest";
import { mentionsIn } from "../src/core/facts/scan.js";
import { countO200k, createCounter } from "../src/core/messages/counter.js";
import { asTables } from "../src/core/shorten/result.js";
import { createSummarizer } from "../src/index.js";
import { assistant, calling, result, user } from "./support/chat.js";

const rows = Array.from({ length: 14_000 }, (_, at) => ({
  order: `ORD-${100_000 + at}`,
  email: `user${(at * 7919) % 1e6}@example.com`,
  total: `${at % 900}.${10 + (at % 89)} €`,
}));
const RESULTS = {
  CSV: ["order,email,total", ...rows.map((row) => Object.values(row).join())].join("\n"),
  JSON: JSON.stringify(rows),
  prose: rows.map(({ order, total }) => `El pedido ${order} costó ${total}.`).join(" "),
};
function exported(content: string, parts: number) {
  const ids = Array.from({ length: parts }, (_, at) => `c${at}`);
  const size = Math.ceil(content.length / parts);
  const results = ids.map((id, at) => result(id, content.slice(at * size, (at + 1) * size)));
  return [user("Export the orders"), calling(...ids), ...results];
}

test.each(Object.entries(RESULTS))("%s counts the same in pieces as whole", (_, text) => {
  expect(createCounter(countO200k, 0).text(text)).toBe(countO200k(text));
});

test.each(Object.entries(RESULTS))("every identifier is found in large %s", (_, text) => {
  const found = new Set(mentionsIn(text).map(({ value }) => value));
  expect(rows.filter(({ order }) => !found.has(order))).toEqual([]);
});

test.each([
  ["list", 1, 3],
  ["thread", 1, 3],
  ["list", 40, 5],
  ["thread", 40, 5],
])(
  "a large result in a %s, in %i parts, is paid for once, and other work goes on meanwhile",
  async (host, parts, passes) => {
    let counted = 0;
    const countTokens = (text: string) => {
      counted += text.length;
      return Math.ceil(text.length / 3);
    };
    const summarizer = createSummarizer({
      model: async () => "The orders were exported.",
      maxTokens: 100_000,
      countTokens,
    });
    const thread = summarizer.thread("t");
    const messages: object[] = [];
    async function turn(...added: any[]) {
      counted = 0;
      messages.push(...added);
      if (host === "thread") await thread.append(...added);
      const { report } = await (host === "thread" ? thread.prepare() : summarizer.prepare(messages));
      expect(report.warnings.map(({ code }) => code)).toEqual(Array(parts).fill("message_shortened"));
      return counted;
    }

    let otherWorkRan = false;
    setTimeout(() => (otherWorkRan = true));
    expect(await turn(...exported(RESULTS.CSV, parts))).toBeLessThan(passes * RESULTS.CSV.length);
    expect(otherWorkRan).toBe(true);
    expect(await turn(assistant("Done."), user("Thanks"))).toBeLessThan(5000);
  },
);

test("a CSV with no headings keeps its first row as a row", () => {
  expect(asTables("ORD-1001,12.50\nORD-1002,7.25\nORD-1003,9.00").split("\n").slice(0, 2)).toEqual([
    "column 1, column 2",
    "ORD-1001, 12.50",
  ]);
  expect(asTables("shop,2025,2026\nLeeds,1200,1350\nYork,900,910")).toMatch(/^shop, 2025, 2026\n/);
});
