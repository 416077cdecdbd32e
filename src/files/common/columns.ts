import type { Column, ReadOptions } from "./conversation.js";
import { fold, names } from "./names.js";
import { fail, quote, quoteAll } from "./problem.js";

type Named = Exclude<Column, "timeColumn">;

const ID = "(?:id|uuid|no?|nro|num|numero|number|ref|referencia|reference|key|codigo|code|identificador)";
const SUBJECT = "(?:conversation|conversacion|conv|dialog(?:ue|o)?|thread|hilo|session|sesion|ticket|tique)";
/** Without a word for "id", these may as well head a category. */
const WITH_ID = `(?:${SUBJECT}|chat|case|caso|incidencia|incident|issue|solicitud|consulta|expediente)`;
const CONVERSATION = new RegExp(`^(?:${SUBJECT}|${ID}(?:de|del|dela)?${WITH_ID}|${WITH_ID}${ID})$`);

const among = (list: string): ((name: string) => boolean) => {
  const known = names(list);
  return (name) => known.has(name);
};

/** Tests of a folded heading, the surest first. Beside "role", an "author" is a person's name. */
const HEADINGS: Record<Named, ((name: string) => boolean)[]> = {
  roleColumn: [
    among("role rol"),
    among("speaker sender author from hablante remitente emisor autor interlocutor quien"),
    among("sendername authorname speakername sentby enviadopor"),
  ],
  textColumn: [
    among("content text message body value utterance messagetext contenido texto mensaje cuerpo"),
    among("comment comentario messagebody textodelmensaje"),
  ],
  conversationColumn: [
    among(`conversation conversationid thread threadid session sessionid chatid ticketid
      conversacion conversacionid idconversacion iddeconversacion hilo sesion idsesion iddesesion idchat idticket`),
    (name) => CONVERSATION.test(name),
  ],
};

/** The headings or keys that could be this column. */
export function candidates(headings: string[], column: Named, options: ReadOptions): string[] {
  const given = options[column];
  if (given === "") return [];
  if (given !== undefined) {
    const exact = headings.filter((heading) => heading === given);
    return exact.length > 0 ? exact : headings.filter((heading) => fold(heading) === fold(given));
  }
  const taken = [options.roleColumn, options.textColumn, options.conversationColumn].map((name) => name && fold(name));
  const folded = headings.map(fold);
  for (const matches of HEADINGS[column]) {
    const found = headings.filter((_, at) => matches(folded[at] ?? "") && !taken.includes(folded[at]));
    if (found.length > 0) return found;
  }
  return [];
}

export function findColumn(headings: string[], column: Named, options: ReadOptions): string | undefined {
  const found = candidates(headings, column, options);
  if (found.length < 2) return found[0];
  if (new Set(found).size === 1) fail("sameHeading", [quote(found[0] ?? "")]);
  return fail("twoColumns", [column.replace("Column", ""), quoteAll(found)], { setting: column });
}

export function requireColumn(headings: string[], column: Named, options: ReadOptions): string {
  const found = findColumn(headings, column, options);
  if (found !== undefined) return found;
  const given = options[column];
  const setting = headings.length > 1 ? column : undefined;
  if (given) fail("missingColumn", [quote(given), quoteAll(headings)], { setting });
  return fail("noColumn", [column.replace("Column", ""), quoteAll(headings)], { setting });
}

/** The columns that are in no doubt, for the page to show as picked. */
export function pickedColumns(headings: string[], options: ReadOptions): Partial<Record<Column, string>> {
  const found = (Object.keys(HEADINGS) as Named[]).map((column) => [column, ...candidates(headings, column, options)]);
  return Object.fromEntries(found.filter((pair) => pair.length === 2));
}
