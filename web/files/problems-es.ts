import type { ProblemTexts } from "../../src/tools/files/common/problem-texts.js";

const COLUMNS: Record<string, string> = {
  role: "de quién habla",
  text: "del texto",
  conversation: "de la conversación",
};

export const PROBLEMS_ES: ProblemTexts = {
  tooLarge: (limit) => `el archivo supera el límite de ${limit} MB. Divídelo.`,
  zip: () =>
    "es un archivo ZIP, gzip, de Excel o de Word. Descomprímelo o guárdalo como CSV UTF-8 o texto sin formato.",
  office: () => "es un archivo de Excel, de Word o RTF. Guárdalo como CSV UTF-8 o texto sin formato.",
  pdf: () => "el archivo es un PDF. Extrae antes su texto, por ejemplo con pdftotext.",
  markup: () => "el archivo es HTML o XML. Expórtalo como JSON, CSV o texto sin formato.",
  binary: () => "hay un byte nulo: el archivo es binario, está dañado o es UTF-16 sin BOM. Expórtalo como texto UTF-8.",
  unknownEncoding: (label) => `no se conoce la codificación ${label}.`,
  wrongEncoding: (label) => `el archivo no es ${label} válido. Guárdalo como UTF-8.`,
  empty: () => "el archivo no tiene mensajes. Comprueba que la exportación está completa.",
  allSkipped: () => "se omiten todos los interlocutores, así que no queda ningún mensaje.",
  unknownForm: () => 'no hay JSON, ni una cabecera como "rol,texto", ni líneas como "Cliente: …".',

  badJson: () => "el JSON no es válido. Corrígelo o exporta el archivo de nuevo.",
  tooDeep: () => "hay demasiadas listas anidadas. Usa una lista de mensajes.",
  unknownJson: (keys) => `no hay mensajes en ${keys}. Ponlos en {"messages": […]}.`,
  notMessage: () => 'se esperaba un mensaje, como {"role": "user", "content": "…"}.',
  notConversation: () => "esto no es una conversación como las de al lado. Pásalo a otro archivo.",
  twoLists: (one, other) => `tanto ${one} como ${other} podrían contener mensajes. Ponlos todos en una lista.`,
  badSystem: () => "el prompt de sistema no es texto. Usa una cadena o bloques de texto.",
  badCall: () => 'la llamada a la herramienta no es un JSON con "name". Corrígela.',
  longId: () => "el id pierde cifras al ser un número. Ponlo entre comillas.",

  noColumn: (column, headings) =>
    `no se reconoce la columna ${COLUMNS[column]} entre ${headings}. Cada fila debe ser un mensaje, con su interlocutor y su texto.`,
  missingColumn: (name, headings) => `no hay una columna ${name} entre ${headings}.`,
  twoColumns: (column, headings) => `cualquiera de ${headings} podría ser la columna ${COLUMNS[column]}.`,
  sameHeading: (heading) => `dos columnas se llaman ${heading}. Cambia el nombre de una.`,
  noHeader: () => 'no hay una cabecera, como "rol,texto". Añádela.',
  badDelimiter: () => "el separador debe ser un solo carácter.",
  openQuote: () => 'unas comillas no se cierran al final de su celda. Ciérralas y duplica las que haya dentro ("").',
  manyCells: (delimiter) => `la fila tiene demasiadas celdas. Pon entre comillas el texto que contenga ${delimiter}.`,
  fewCells: () =>
    "a la fila le faltan celdas. Pon entre comillas el texto de varias líneas, o borra la fila si no es un mensaje.",
  emptyText: () => "la columna del texto está vacía.",
  emptySpeakers: () => "ningún mensaje dice quién habla.",
  noId: () => "al mensaje le falta el id de la conversación. Rellénalo.",
  roundedId: (id) =>
    `una hoja de cálculo ha redondeado el id de la conversación a ${id}. Exporta la columna como texto.`,
  customersApart: (heading) => `la columna ${heading} parece separar las conversaciones de distintos clientes.`,

  unknownSpeaker: (name) => `no se sabe quién es ${name}.`,
  unknownSpeakers: (count, names) => `no se sabe quiénes son ${count} interlocutores: ${names}.`,
  doubtfulLabel: (name) => `${name} puede ser un interlocutor o parte de un mensaje.`,
  listedLabel: (name) =>
    `${name} puede ser un interlocutor o parte de un mensaje. Deja una línea en blanco encima si es un interlocutor, o pon dos espacios delante si no lo es.`,
  openFence: () => "un bloque de código, aquí o más arriba, no se cierra y oculta a un interlocutor. Ciérralo.",
  longTitle: () => "el texto anterior a este primer interlocutor es demasiado largo para ser un título. Bórralo.",

  noTimeColumn: (name) => `ningún mensaje tiene ${name}.`,
  twoTimes: (one, other) => `tanto ${one} como ${other} podrían ser la fecha del mensaje, así que no se leen fechas.`,
  yearInDoubt: (date) => `${date} puede empezar o acabar por el año, así que no se leen fechas.`,
  dayInDoubt: (date) => `${date} puede empezar por el día o por el mes, así que no se leen fechas.`,
  mixedOrder: (one, other) => `${one} empieza por el mes y ${other} por el día, así que no se leen fechas.`,
  unreadDate: (text, count) =>
    `${text} no se entiende como fecha. Escríbela como 2026-03-02 10:32. Mensajes que quedan sin fecha: ${count}.`,

  mayBeSeveral: (heading) => `se lee como una sola conversación, aunque la columna ${heading} podría separar varias.`,
  manyCustomers: (count) => `se lee como una sola conversación, aunque tiene ${count} clientes.`,
  noSpeaker: (count) => `se omiten los mensajes sin interlocutor (${count}).`,
  internalNotes: (count) => `se omiten las notas internas (${count}).`,
  appNotices: (count) => `se omiten los avisos de la propia aplicación (${count}).`,
  mayBeNotices: (names) => `se leen como interlocutores, aunque podrían ser avisos de la propia aplicación: ${names}.`,
  unknownRecords: (count) => `se omiten los registros de tipo desconocido (${count}), así que pueden faltar mensajes.`,
  otherBranches: (count) => `se omiten los mensajes editados, regenerados o deshechos (${count}).`,
  otherCalls: (count) => `se omiten las llamadas al modelo ajenas a la conversación (${count}).`,
  emptyMessages: (count) => `se omiten los registros sin texto ni archivo (${count}).`,
  unreadText: (count, key) =>
    `se omiten textos que parecen mensajes (${count}), el primero en ${key}. Pon cada mensaje aparte, con su interlocutor.`,
  noReplies: (count) => `a algunas conversaciones les faltan respuestas (${count}). Exporta cada una por su id.`,
  newestFirst: () => "las fechas van hacia atrás, así que los mensajes se leen del último al primero.",
  outOfOrder: (count) =>
    `hay mensajes con fecha anterior al de encima (${count}). Ordénalos si su orden no es el correcto.`,
  morePages: () => "el archivo es una página de una lista más larga, así que pueden faltar mensajes.",
};
