import Papa from "papaparse";
import { findLayout } from "../common/columns.js";
import type { ReadOptions } from "../common/conversation.js";
import { fail } from "../common/problem.js";

const TITLE_LINES = 50;
const SAMPLE = { rows: 6, characters: 100_000 };

export interface Header {
  line: number;
  offset: number;
  delimiter: string;
  headings: string[];
  /** How many of the role and text columns it names. */
  matches: number;
  /** The rows below it have as many cells. */
  regular: boolean;
}

/** The first line that names both columns or, failing that, the one that looks most like a header. */
export function findHeader(text: string, options: ReadOptions): Header | undefined {
  const given = options.delimiter?.replace(/^(tab|\\t)$/i, "\t") ?? /^"?sep=(.)/i.exec(text)?.[1];
  if (given !== undefined && !/^[^"\r\n]$/.test(given)) fail("badDelimiter", [], { setting: "delimiter" });
  let best: Header | undefined;
  let offset = 0;
  for (const [index, line] of text.split("\n", TITLE_LINES).entries()) {
    for (const delimiter of (given ? [given] : [",", ";", "\t", "|"]).filter((one) => line.includes(one))) {
      const sample = unpad(text.slice(offset, offset + SAMPLE.characters), delimiter);
      const { data } = Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: SAMPLE.rows });
      const [first = [], ...rest] = data;
      const headings = first.map((heading) => heading.trim());
      while (headings.at(-1) === "") headings.pop();
      const { roleColumn, textColumn } = findLayout(headings, options);
      const matches = Math.sign(roleColumn.length) + Math.sign(textColumn.length);
      const rows = rest.filter((cells) => cells.some((cell) => cell.trim()));
      const regular = rows.length > 0 && rows.every((cells) => cells.length === first.length);
      const header = { line: index + 1, offset, delimiter, headings, matches, regular };
      if (matches === 2) return header;
      if (headings.length > 1 && (!best || isLikelier(header, best))) best = header;
    }
    offset += line.length + 1;
  }
  return best;
}

/** A title above the header may hold a separator too, but it fills fewer cells, or the rows are of another width. */
function isLikelier(later: Header, earlier: Header): boolean {
  if (later.matches !== earlier.matches) return later.matches > earlier.matches;
  const isRow = later.headings.some((cell) => /^[\d\s/.:-]+$|[.?!]$/.test(cell));
  const filled = ({ headings }: Header): number => headings.filter(Boolean).length;
  const hasFigure = earlier.headings.some((cell) => /\d{4}|:$/.test(cell));
  return later.regular && !isRow && (!earlier.regular || filled(later) > filled(earlier) + 1 || hasFigure);
}

/** Removes the spaces around quoted cells, which the parser would take for unquoted ones. */
export function unpad(text: string, delimiter: string): string {
  const separator = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const quoted = new RegExp(`(^|[\\n${separator}])[ \\xa0]*("[^"]*(?:""[^"]*){0,100000}")[ \\xa0]*`, "g");
  return delimiter === " " ? text : text.replace(quoted, "$1$2");
}
