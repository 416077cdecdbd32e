import { escapeMarkup } from "./format.js";

export interface Series {
  label: string;
  /** The tokens of each turn, the first turn first. */
  tokens: readonly number[];
  /** Drawn as a dashed line. */
  budget?: number;
  /** The turns, counted from 1, that brought in a summary. */
  marks?: readonly number[];
  /** For the whole history: it is grey, and leaves by the top of the chart so that the budgets stay readable. */
  baseline?: boolean;
}

export interface Chart {
  series: Series[];
  labels: { title: string; description: string; turn: string; tokens: string; budget: string; summary: string };
  /** How numbers are written. */
  locale?: string;
  /** Text is 12 units high, so give about the width in pixels at which it will be shown. */
  width?: number;
  height?: number;
  /** A turn to mark with an upright line. */
  selected?: number;
}

const LEFT = 56;
const RIGHT = 24;
const BOTTOM = 40;
const ROW = 20;
const CHARACTER_WIDTH = 6.8;
const COLOURS = ["#2f74d0", "#d9730d", "#159570", "#a855c7", "#d6456b", "#8a8500"];
/** The baseline may take the axis up to this many times the largest budget. */
const MOST_HEADROOM = 3;

/**
 * Tokens per turn as an SVG image. Series take their colours from `--series-1` to `--series-6`, and all else from
 * `currentColor`. It has no script, style or id, and the same arguments always give the same text.
 */
export function chartSvg({ series, labels, locale = "en", width = 720, height = 320, selected }: Chart): string {
  const coloured = series.filter(({ baseline }) => !baseline);
  const colourOf = (one: Series): string => {
    const at = coloured.indexOf(one) % COLOURS.length;
    return one.baseline ? "currentColor" : `var(--series-${at + 1}, ${COLOURS[at]})`;
  };
  const peak = (list: Series[]): number =>
    Math.max(4, ...list.map(({ tokens, budget = 0 }) => tokens.reduce((a, b) => Math.max(a, b), budget)));
  const highest = Math.min(peak(series), coloured.length > 0 ? peak(coloured) * MOST_HEADROOM : Infinity);
  const step = roundStep(highest / 5);
  const ceiling = Math.ceil(highest / step) * step;
  const turns = Math.max(2, ...series.map(({ tokens }) => tokens.length));

  const keys = series.map((one): Key => [one.label, line(0, 0, 18, 0, stroke(colourOf(one), one.baseline))]);
  if (series.some(({ budget }) => budget)) keys.push([labels.budget, line(0, 0, 18, 0, dashed("currentColor"))]);
  if (series.some(({ marks }) => marks?.length)) keys.push([labels.summary, dot(9, 0, "currentColor")]);
  const { legend, top } = drawLegend(keys, width);
  const [right, bottom] = [width - RIGHT, height - BOTTOM];
  const x = (turn: number): number => round(LEFT + ((turn - 1) / (turns - 1)) * (right - LEFT));
  const y = (tokens: number): number => round(bottom - (Math.min(tokens, ceiling) / ceiling) * (bottom - top));
  const number = new Intl.NumberFormat(locale, { notation: ceiling >= 1e5 ? "compact" : "standard" }).format;

  const rows = [0, ...multiples(step, ceiling)].map(
    (tokens) =>
      line(LEFT, y(tokens), right, y(tokens), `stroke="currentColor" opacity="${tokens ? 0.12 : 0.5}"`) +
      text(LEFT - 8, y(tokens) + 4, number(tokens), "end"),
  );
  const columns = multiples(roundStep((turns * 70) / (right - LEFT)), turns).map((turn) =>
    text(x(turn), bottom + 16, turn.toLocaleString(locale), "middle"),
  );
  const plots = series.map((one) => {
    const { tokens, budget, marks = [] } = one;
    const leaves = tokens.findIndex((value) => value > ceiling);
    const shown = downsample(leaves < 0 ? tokens : tokens.slice(0, leaves), Math.ceil(turns / ((right - LEFT) / 3)));
    const points = shown.map((at) => `${x(at + 1)},${y(tokens[at] ?? 0)}`);
    const before = tokens[leaves - 1] ?? 0;
    const exit = x(Math.max(1, leaves + (ceiling - before) / ((tokens[leaves] ?? 0) - before)));
    if (leaves >= 0) points.push(`${exit},${top}`);
    let lastMark = -Infinity;
    const dots = marks.flatMap((turn) => {
      if (x(turn) - lastMark < 9) return [];
      lastMark = x(turn);
      return [dot(lastMark, y(tokens[turn - 1] ?? 0), colourOf(one))];
    });
    const early = exit < width / 2;
    return [
      budget ? line(LEFT, y(budget), right, y(budget), dashed(colourOf(one))) : "",
      // A point is repeated so that a lone turn shows as a dot.
      `<polyline points="${points[0] ?? ""} ${points.join(" ")}" fill="none" ${stroke(colourOf(one), one.baseline)}/>`,
      leaves < 0 ? "" : text(exit, top - 5, `↗ ${number(peak([one]))}`, early ? "start" : "end"),
      ...dots,
    ].join("");
  });

  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" role="img" font-size="12"`,
    ` fill="currentColor" aria-label="${escapeMarkup(`${labels.title}. ${labels.description}`)}"`,
    ` data-left="${LEFT}" data-right="${right}" data-turns="${turns}"><title>${escapeMarkup(labels.title)}</title>`,
    legend,
    ...rows,
    ...columns,
    text(LEFT - 8, top - 12, labels.tokens, "end"),
    text((LEFT + right) / 2, height - 4, labels.turn, "middle"),
    selected ? line(x(selected), top, x(selected), bottom, 'stroke="currentColor" opacity="0.6"') : "",
    ...plots,
    "</svg>",
  ].join("");
}

type Key = [label: string, sample: string];

function drawLegend(keys: Key[], width: number): { legend: string; top: number } {
  let [left, middle] = [4, ROW / 2];
  const drawn = keys.map(([label, sample]) => {
    const size = 40 + label.length * CHARACTER_WIDTH;
    if (left > 4 && left + size - 16 > width) [left, middle] = [4, middle + ROW];
    left += size;
    return `<g transform="translate(${round(left - size)} ${middle})">${sample}${text(24, 4, label, "start")}</g>`;
  });
  return { legend: drawn.join(""), top: middle + 2 * ROW };
}

/** The places of the ends, and of the lowest and highest value in each run, so that no peak is smoothed away. */
function downsample(values: readonly number[], run: number): number[] {
  const places = new Set(values.length > 0 ? [0, values.length - 1] : []);
  for (let from = 0; from < values.length; from += run) {
    const part = values.slice(from, from + run);
    for (const value of [Math.min(...part), Math.max(...part)]) places.add(from + part.indexOf(value));
  }
  return [...places].sort((a, b) => a - b);
}

/** The next whole number that is 1, 2 or 5 followed by zeros. */
function roundStep(least: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

const multiples = (step: number, most: number): number[] =>
  Array.from({ length: Math.floor(most / step) }, (_, at) => (at + 1) * step);
const round = (value: number): number => Math.round(value * 10) / 10;
const stroke = (colour: string, faint = false): string =>
  `stroke="${colour}" stroke-width="2" stroke-linejoin="round" stroke-linecap="round" opacity="${faint ? 0.5 : 1}"`;
const dashed = (colour: string): string => `stroke="${colour}" stroke-dasharray="5 4"`;
const line = (x1: number, y1: number, x2: number, y2: number, look: string): string =>
  `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" ${look}/>`;
const dot = (x: number, y: number, colour: string): string => `<circle cx="${x}" cy="${y}" r="3.5" fill="${colour}"/>`;
const text = (x: number, y: number, words: string, anchor: string): string =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" opacity="0.8">${escapeMarkup(words)}</text>`;
