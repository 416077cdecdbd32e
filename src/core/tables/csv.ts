import Papa from "papaparse";

const DELIMITERS = [",", ";", "\t"];
const LONGEST_HEADING = 60;

/** A text's headings and rows, if its first line is short cells, two more follow, and all have as many cells. */
export function readCsv(text: string): string[][] | undefined {
  const firstLine = text.slice(0, 5000).trimStart().split("\n", 1)[0] ?? "";
  for (const delimiter of DELIMITERS.filter((one) => firstLine.includes(one))) {
    const { data, errors } = Papa.parse<string[]>(text.trim(), { delimiter, skipEmptyLines: true });
    const [columns = [], ...rows] = data;
    const hasHeadings =
      columns.length > 1 && columns.every((name) => name.length <= LONGEST_HEADING && !/[(){}=]$|[.!?]$/.test(name));
    if (errors.length > 0 || !hasHeadings || rows.length < 2) continue;
    if (rows.some((row) => row.length !== columns.length)) continue;
    return isData(columns, rows[0] ?? []) ? [columns.map((_, at) => `column ${at + 1}`), ...data] : data;
  }
  return undefined;
}

/** Whether the first line is a row like the next, and so no headings: its numbers have the same forms, and are not just years. */
function isData(first: string[], second: string[]): boolean {
  const hasDigit = (cell = ""): boolean => /\d/.test(cell);
  const shapeOf = (cell = ""): string => cell.replace(/\d+/g, "0").replace(/\p{L}+/gu, "a");
  const withDigits = first.flatMap((cell, at) => (hasDigit(cell) || hasDigit(second[at]) ? [at] : []));
  const isYear = (at: number): boolean => /^(19|20)\d\d$/.test(first[at] ?? "");
  return !withDigits.every(isYear) && withDigits.every((at) => shapeOf(first[at]) === shapeOf(second[at]));
}
