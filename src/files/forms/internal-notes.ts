import { fold, names } from "../common/names.js";

const PUBLIC = names("public ispublic publico publica espublico publiccomment comentariopublico");
const PRIVATE = names("private isprivate privado privada esprivado privatenote notaprivada internalnote notainterna");
const YES = names("true verdadero yes si 1 x");
const NO = names("false falso no 0");

/** The rows that a helpdesk marks as hidden from the customer. A mark on every row describes the chat instead. */
export function internalNotes(headings: string[], rows: string[][]): Set<string[]> {
  const folded = headings.map(fold);
  const at = folded.findIndex((heading) => PUBLIC.has(heading) || PRIVATE.has(heading));
  if (at < 0) return new Set();
  const hidden = PUBLIC.has(folded[at] ?? "") ? NO : YES;
  const notes = rows.filter((cells) => hidden.has(fold(cells[at] ?? "")));
  return new Set(notes.length < rows.length ? notes : []);
}
