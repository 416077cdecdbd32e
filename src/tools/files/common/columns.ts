import type { Column, ReadOptions } from "./conversation.js";
import { fold, names } from "./names.js";
import { fail, type Place, quote, quoteAll } from "./problem.js";

const ID = "(?:id|uuid|no?|nro|num|numero|number|ref|referencia|reference|key|codigo|code|identificador)";
const SUBJECT = "(?:conversation|conversacion|conv|dialog(?:ue|o)?|thread|hilo|session|sesion|ticket|tique)";
/** Without a word for "id", these may as well head a category. */
const WITH_ID = `(?:${SUBJECT}|chat|case|caso|incidencia|incident|issue|solicitud|consulta|expediente)`;
const CONVERSATION = new RegExp(`^(?:${SUBJECT}|${ID}(?:de|del|dela)?${WITH_ID}|${WITH_ID}${ID})$`);
const TIMES = names(`date time hour day datetime dateandtime timestamp timestampms ts created createdat createdon
  createtime createdtime createddate creationdate datecreated sent sentat senton sentdate senttime datesent messagedate
  messagetime messagetimestamp fecha hora dia fechahora fechayhora marcadetiempo marcatemporal creado creadoel creadoen
  enviado enviadoel fechacreacion fechadecreacion fechaenvio fechadeenvio horaenvio horadeenvio fechamensaje
  fechadelmensaje`);

type Test = (heading: string) => boolean;

function among(list: string): Test {
  const known = names(list);
  return (heading) => known.has(fold(heading));
}

/** What a heading or a key can stand for, with the surest test first. Beside "role", an "author" is a person's name. */
const PARTS = {
  roleColumn: [
    among("role rol"),
    among("speaker sender author from hablante remitente emisor autor interlocutor quien"),
    among("sendername authorname speakername sentby enviadopor"),
    among("name nombre user usuario username nombredeusuario de origen direction direccion sentido"),
  ],
  textColumn: [
    among("content text message body value utterance messagetext contenido texto mensaje cuerpo"),
    among("comment comentario messagebody textodelmensaje"),
  ],
  conversationColumn: [
    among(`conversation conversationid thread threadid session sessionid chatid ticketid
      conversacion conversacionid idconversacion iddeconversacion hilo sesion idsesion iddesesion idchat idticket`),
    (heading) => CONVERSATION.test(fold(heading)),
  ],
  // A heading may end in a note, as "Date (UTC)" and "created_at_utc" do.
  timeColumn: [(heading) => TIMES.has(fold(heading.split("(")[0] ?? "").replace(/utc$/, ""))],
  number: [among("n no nro num numero")],
  kind: [among("type tipo kind messagetype tipodemensaje sendertype authortype tipodeusuario visibility visibilidad")],
  shown: [among("public ispublic publico publica espublico publiccomment comentariopublico jsdpublic")],
  hidden: [
    among(`private isprivate privado privada esprivado privatenote notaprivada internal isinternal interno interna
      internalnote notainterna isnote esnota`),
  ],
  files: [among("attachments attachment adjuntos adjunto files photos videos audiofiles gifs stickers media")],
  media: [among("file photo image audio video document sticker mediaurl archivo foto imagen documento")],
  answer: [among("response reply answer botresponse respuesta contestacion")],
  replies: [among("children replies comments respuestas comentarios")],
  id: [among("messageid"), among("uuid"), among("id")],
  parent: [among("parentmessageid parentid parentuuid parent")],
} satisfies Record<string, Test[]>;

/** The headings of a table or the keys of a record, and those that could be each part of a message. */
export type Layout = Record<keyof typeof PARTS | "headings", string[]> & { place: Place };

export function findLayout(headings: string[], options: ReadOptions, place: Place = {}): Layout {
  const taken = [options.roleColumn, options.textColumn, options.conversationColumn].map((name) => name && fold(name));
  const free = headings.filter((heading) => !taken.includes(fold(heading)));
  const parts = Object.entries(PARTS).map(([part, tests]) => {
    const name: string | undefined = Reflect.get(options, part);
    const named: Test[] = name ? [(heading) => heading.trim() === name, among(fold(name))] : [];
    const found = name === undefined ? tests.map((one) => free.filter(one)) : named.map((one) => headings.filter(one));
    return [part, found.find((matches) => matches.length > 0) ?? []];
  });
  return { headings, place, ...Object.fromEntries(parts) };
}

export function findColumn(layout: Layout, column: Column): string | undefined {
  const [first, second] = layout[column];
  if (first === undefined || second === undefined) return first;
  if (first === second.trim()) fail("sameHeading", [quote(first)], layout.place);
  const more = { ...layout.place, setting: column };
  return fail("twoColumns", [column.replace("Column", ""), quoteAll(layout[column])], more);
}

export function requireColumn(layout: Layout, column: Column, options: ReadOptions): string {
  const found = findColumn(layout, column);
  if (found !== undefined) return found;
  const given = options[column];
  const more = { ...layout.place, setting: layout.headings.length > 1 ? column : undefined };
  if (given) fail("missingColumn", [quote(given), quoteAll(layout.headings)], more);
  return fail("noColumn", [column.replace("Column", ""), quoteAll(layout.headings)], more);
}
