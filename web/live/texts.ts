import { computed } from "@preact/signals";
import { language } from "../texts/index.js";

const en = {
  filter: "Customer, or start of a thread id",
  none: "No conversations yet. Chats, threads and the proxy's traffic appear here.",
  byKey: "Each API key sees only its own. To see an app's, give its key.",
  giveKey: "Give a key",
  among: (count: string) => `Only the first ${count} threads by id were read. Type the start of an id to find others.`,
  kinds: { chat: "app", thread: "thread" },
  customer: (user: string) => `Customer ${user}`,
  noCustomer: "Unnamed customer",
  warningCount: (count: string): string => (count === "1" ? "1 warning" : `${count} warnings`),
  lastRequest: "Last request",
  sentWhole: "The conversation fits the budget, so it was sent whole.",
  size: (tokens: string) => `The conversation has ${tokens} tokens.`,
  sentShortened: "Nothing was summarized, but a part was left out.",
  sentSummary: (messages: string) => `To stay within the budget, the record replaced its first ${messages}.`,
  sentCleared: (messages: string) => `Old tool results or arguments were cleared to one line in ${messages}.`,
  failed: "failed",
  failedNote: (status: number) =>
    `This request failed: the app got error ${status}, which has the reason, and no reply.`,
  unfinished: "unfinished",
  unfinishedNote: "The reply did not finish: the upstream broke off, or the app stopped reading.",
  notSent: "not sent",
  noReport:
    "No request has reached the model yet. The first is being prepared, or it was refused, as when the system prompt fills Max Tokens. The app's error has the reason.",
  settingsNote: "These settings are for this tab's replays and chats. The app runs with the server's own.",
  noMatches: "Nothing matches. Write a customer's id whole, as the app sends it.",
  inputs: {
    off: "The server keeps no messages of a proxied conversation. Start it with --inspect to see the last input here.",
    gone: "This input is not in the server's memory: it is too old, or came before a restart or through another server.",
  },
  erase: "Erase",
  eraseCustomer: "Erase customer",
  eraseTitle: "Erase this conversation?",
  eraseCustomerTitle: "Erase all of this customer's conversations?",
  eraseBody:
    "The summaries, notes, quotes and pins go for good. Your app's own copy stays, and if it sends that again, a new record begins.",
  threadsGo: "The threads that name this customer are deleted too, with all their messages.",
  erased: (count: string): string =>
    count === "1" ? "1 conversation was erased." : `${count} conversations were erased.`,
};

const es: typeof en = {
  filter: "Cliente o inicio del id de un hilo",
  none: "Aún no hay conversaciones. Aquí aparecen los chats, los hilos y el tráfico del proxy.",
  byKey: "Cada clave de API solo ve las suyas. Para ver las de una aplicación, pon su clave.",
  giveKey: "Poner una clave",
  among: (count) => `Solo se han leído los primeros ${count} hilos por id. Escribe el inicio de un id para ver otros.`,
  kinds: { chat: "app", thread: "hilo" },
  customer: (user) => `Cliente ${user}`,
  noCustomer: "Cliente sin identificar",
  warningCount: (count) => (count === "1" ? "1 aviso" : `${count} avisos`),
  lastRequest: "Última petición",
  sentWhole: "La conversación cabe en el límite, así que se envió entera.",
  size: (tokens) => `La conversación tiene ${tokens} tokens.`,
  sentShortened: "No se resumió nada, pero se omitió una parte.",
  sentSummary: (messages) => `Para no pasar del límite, la memoria sustituyó a su comienzo (${messages}).`,
  sentCleared: (messages) => `En ${messages}, los resultados o argumentos de herramientas se redujeron a una línea.`,
  failed: "falló",
  failedNote: (status) =>
    `Esta petición falló: la aplicación recibió el error ${status}, que dice el motivo, y ninguna respuesta.`,
  unfinished: "sin terminar",
  unfinishedNote: "La respuesta no terminó: el proveedor la interrumpió o la aplicación dejó de leerla.",
  notSent: "sin enviar",
  noReport:
    "Aún no ha llegado ninguna petición al modelo. La primera se está preparando o fue rechazada, como cuando el prompt de sistema llena Max Tokens. El error que recibió la aplicación dice el motivo.",
  settingsNote:
    "Estos ajustes son para las reproducciones y los chats de esta pestaña. La aplicación usa los del servidor.",
  noMatches: "No hay coincidencias. Escribe el id del cliente entero, tal como lo envía la aplicación.",
  inputs: {
    off: "El servidor no guarda los mensajes que pasan por el proxy. Inícialo con --inspect para ver aquí la última entrada.",
    gone: "El servidor ya no tiene esta entrada: es antigua, anterior a un reinicio o pasó por otro servidor.",
  },
  erase: "Borrar",
  eraseCustomer: "Borrar cliente",
  eraseTitle: "¿Borrar esta conversación?",
  eraseCustomerTitle: "¿Borrar todas las conversaciones de este cliente?",
  eraseBody:
    "Los resúmenes, las notas, las citas y lo fijado se borran para siempre. Tu aplicación conserva su copia y, si vuelve a enviarla, empieza una memoria nueva.",
  threadsGo: "También se eliminan los hilos a nombre de este cliente, con todos sus mensajes.",
  erased: (count) => (count === "1" ? "Se ha borrado 1 conversación." : `Se han borrado ${count} conversaciones.`),
};

export const liveTexts = computed(() => ({ en, es })[language.value]);
