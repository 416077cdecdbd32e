import { sliceWhole } from "../messages/clip.js";
import { hashText } from "../messages/hash.js";
import { wholeSentences } from "../messages/sentences.js";
import { maskForTool, maskSecrets } from "../secrets/mask.js";
import type { KeptTable, Lookup, Row } from "../state/ledger.js";
import type { Table } from "../tables/read.js";
import { withSharedCells, writeCell, writeTable } from "../tables/write.js";
import { isCode } from "./choose-rows.js";
import { isIdentifier, type Mention, rowReader } from "./mentions.js";
import type { Scan } from "./scan.js";

export interface ToolUse {
  name: string;
  /** The call's arguments, and the text of its result. */
  input: string;
  output: string;
  status: string | undefined;
}

/** A text up to this many characters is kept whole, as a cell or as a result. Of a longer one, only the values are. */
const LONGEST_TEXT = 300;
const LONGEST_ARGUMENT = 40;
const MOST_ARGUMENTS = 3;
/** In characters, for an action: all its arguments, one of them, and a result that only says that it was done. */
const LONGEST_ARGUMENTS = 240;
const LONGEST_SAID = 120;
const ACKNOWLEDGEMENT = 20;
/** No row of a result may be shown without these, which can say that nothing was done. */
const OUTCOME_KEY = /status|^state$|^estado$|error|success|^ok$|^result(ado)?$/i;

const ERROR_KEY = /^errors?$/i;
/** A result of one row that is this short may say "refused" under any key, so it is never shown in part. */
const SMALL_RESULT = 160;

/** A result as tables without secrets, and the values in it. */
export function readResult(
  use: ToolUse,
  patterns: RegExp[],
  scan: (text: string) => Scan,
): { lookup: Omit<Lookup, "message">; mentions: Mention[] } {
  const output = maskForTool(use.name, use.output);
  const { safeTables, mentions } = scan(output);
  const tables = safeTables?.filter(({ rows }) => rows.length > 0);
  const input = scan(maskForTool(use.name, use.input)).safeTables ?? [];
  const asked = ownFields(input);
  const own = ownFields(tables);
  const subject = [asked, own]
    .flatMap((table) => rowReader(table, patterns)(table.rows[0] ?? []))
    .find(isIdentifier)?.value;

  const isShort = (cell: string): boolean => cell !== "" && cell.length <= LONGEST_ARGUMENT && !cell.startsWith("[");
  const about = (asked.rows[0] ?? []).filter(isShort).slice(0, MOST_ARGUMENTS);
  const leaves = input.flatMap(({ rows }) => rows.flat()).filter(Boolean);
  const isAction = use.output.trim() !== "" && saysWhatWasDone(leaves, input, use.output);
  const words = [...new Set([subject ?? [], isAction ? withinLength(leaves) : about].flat())].map(writeCell);
  const error = tables?.find(({ name }) => ERROR_KEY.test(name));
  const status = [
    ...(use.status ? [use.status.toUpperCase()] : []),
    ...statusFields(own),
    ...(error ? [`error: ${firstRow(error)}`] : []),
  ];
  const heading = `${writeCell(use.name.slice(0, 80))} ${[...words, ...status].join(", ")}`.trim();

  const rest = tables?.filter((table) => table !== error || tables.length === 1) ?? textTable(output);
  const kept = rest.map((table) => keepTable(table === own ? withoutHeading(own, words) : table));
  const [only] = kept.length === 1 && kept[0]?.total === 1 ? kept : [];
  const whole = only ? firstRow({ ...only, rows: only.rows.map(({ cells }) => cells) }) : "";
  const isSmall = only !== undefined && (!tables || whole.length <= SMALL_RESULT);
  const failed =
    use.status === "failed" || error !== undefined || status.some((field) => /^errors? (?!false$|\[\]$)/i.test(field));
  const lookup = {
    heading,
    ...(subject && { subject }),
    ...((isSmall || status.length > 0) && { outcome: isSmall && !error ? whole : "" }),
    ...(failed && { failed }),
    ...(isAction && !failed && { isAction }),
    call: hashText(use.name + use.input).slice(0, 12),
    tables: kept,
  };
  return { lookup, mentions };
}

/** A look-up is asked little and answers much. An action is told what to do, in nested or many arguments, or answers with a word. */
function saysWhatWasDone(leaves: string[], input: Table[], output: string): boolean {
  const isTold = input.some(({ name }) => name !== "") || leaves.length > MOST_ARGUMENTS;
  return isTold || (leaves.length > 0 && output.length <= Math.max(ACKNOWLEDGEMENT, leaves.join().length));
}

/** Arguments in their order, a long text by its start, for as long as they fit in a heading. */
function withinLength(leaves: string[]): string[] {
  let free = LONGEST_ARGUMENTS;
  const short = leaves.map((leaf) =>
    leaf.length > LONGEST_SAID ? `${sliceWhole(leaf, 0, LONGEST_SAID).replace(/\s*\S{0,30}$/, "")}…` : leaf,
  );
  const kept = [...new Set(short)].filter((leaf) => {
    free -= leaf.length + 2;
    return free >= 0;
  });
  return free >= 0 ? kept : [...kept, "…"];
}

function statusFields({ columns, rows }: Table): string[] {
  return columns.flatMap((column, at) => {
    const cell = keptCell(rows[0]?.[at] ?? "");
    return OUTCOME_KEY.test(column) && cell && cell !== "null" ? `${writeCell(column)} ${writeCell(cell)}` : [];
  });
}

function firstRow({ columns, rows }: Table): string {
  return writeTable({ name: "", columns, shared: [], rows: [(rows[0] ?? []).map(keptCell)], total: 1 }).join("");
}

function ownFields(tables: Table[] | undefined): Table {
  return tables?.find(({ name, rows }) => name === "" && rows.length === 1) ?? { name: "", columns: [], rows: [] };
}

/** The result's own fields, less those that the heading states. */
function withoutHeading({ name, columns, rows: [row = []] }: Table, [subject]: string[]): Table {
  const stays = columns.map((column, at) => !OUTCOME_KEY.test(column) && row[at] !== subject);
  return { name, columns: columns.filter((_, at) => stays[at]), rows: [row.filter((_, at) => stays[at])] };
}

function textTable(text: string): Table[] {
  return [
    { name: "", columns: [""], rows: [[keptCell(maskSecrets(text.slice(0, 4 * LONGEST_TEXT)).trim()) || "(empty)"]] },
  ];
}

/** A long text says how things went in its first sentence, if anywhere. */
function keptCell(cell: string): string {
  if (cell.length <= LONGEST_TEXT) return cell;
  const [first, second] = wholeSentences(cell.slice(0, LONGEST_TEXT));
  return first && second && first.length <= SMALL_RESULT ? `${first} (long text)` : "(long text)";
}

function keepTable(table: Table): KeptTable {
  const { rows, ...rest } = withSharedCells({ ...table, rows: table.rows.map((row) => row.map(keptCell)) });
  return { ...rest, rows: rows.map((cells): Row => ({ cells, mentioned: [] })) };
}

/** Adds a result, and takes out what it outdates: the same call's last answer, or the same table of the same subject. */
export function addLookup(lookups: Lookup[], added: Lookup): Lookup[] {
  const isSameTable = (old: KeptTable): boolean =>
    added.tables.some(({ name, columns }) => {
      const common = old.columns.filter((column) => column && columns.includes(column));
      return name === old.name && (name !== "" || common.length * 2 > old.columns.length);
    });
  const kept = lookups.flatMap((old) => {
    if (!canOutdate(added, old)) return [old];
    if (old.call === added.call) return [];
    const tables = old.tables.filter((table) => !isSameTable(table));
    return tables.length > 0 || old.isAction ? [{ ...old, tables }] : [];
  });
  return [...kept, added];
}

function canOutdate(added: Lookup, old: Lookup): boolean {
  if (old.call !== added.call && (!added.subject || old.subject !== added.subject)) return false;
  // An error says nothing new about the thing itself.
  const isError = ({ failed, tables }: Lookup): boolean => failed === true || tables[0]?.columns[0] === "";
  if (isError(added) && !isError(old)) return false;
  // Two refunds on one order are two things: they have identifiers of their own, or were asked for in other words.
  const ownCells = ({ tables }: Lookup): string[] =>
    tables.find(({ name, total }) => !name && total === 1)?.rows[0]?.cells ?? [];
  const codes = ownCells(added).filter(isCode);
  const isOther =
    codes.length > 0 &&
    ownCells(old).some((cell) => isCode(cell) && !/^\d{4}-\d\d-/.test(cell) && !codes.includes(cell));
  const toolOf = ({ heading }: Lookup): string | undefined => heading.split(" ", 1)[0];
  return !(old.outcome && toolOf(old) === toolOf(added) && (isOther || old.call !== added.call));
}
