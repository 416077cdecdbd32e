import { expect, it } from "vitest";
import { chartSvg } from "./chart.js";

const labels = {
  title: "Tokens",
  description: "",
  turn: "Turno",
  tokens: "Tokens",
  budget: "Tope",
  summary: "Resumen",
};
const pointsOf = (svg) =>
  [...svg.matchAll(/points="([^"]*)"/g)].map(([, list]) => list.split(" ").map((one) => one.split(",").map(Number)));

it("stays small for a long chat, and keeps a peak of one turn", () => {
  const tokens = Array.from({ length: 50_000 }, (_, at) => (at === 31_337 ? 1000 : 300 + (at % 7)));
  const svg = chartSvg({
    labels,
    series: [{ label: "a", tokens, budget: 1000, marks: tokens.map((_, at) => at + 1) }],
  });
  const [, budget] = /y2="([\d.]+)" stroke="var[^>]*dasharray/.exec(svg);
  expect(svg.length).toBeLessThan(20_000);
  expect(Math.min(...pointsOf(svg)[0].map(([, y]) => y))).toBe(Number(budget));
});

it("writes the peak of a baseline that leaves the chart, in the reader's locale", () => {
  const series = [
    { label: "all", tokens: [100, 2000, 90_000], baseline: true },
    { label: "a", tokens: [100, 400, 450], budget: 500 },
  ];
  expect(chartSvg({ labels, series, locale: "es" })).toContain("↗ 90.000");
});

it.each([[[]], [[0]], [[5]], [[5, 5]]])("draws %j with no invalid number", (tokens) => {
  expect(chartSvg({ labels, series: [{ label: "a", tokens }], selected: 1 })).not.toMatch(/NaN|Infinity|undefined/);
});

it("keeps labels as text", () => {
  const label = '"><b>&';
  const svg = chartSvg({ labels: { ...labels, title: label }, series: [{ label, tokens: [1, 2] }] });
  expect(svg).not.toContain("<b>");
  expect(svg).toContain('role="img"');
});
