import { computed } from "@preact/signals";
import { language } from "../texts/index.js";

const en = {
  /** By the failure's code. */
  codes: {
    offline: "The server does not answer. Check that it is still running.",
    unreadable: "The answer did not come from this server. Check any proxy in front of it, and try again.",
    access_token_required: "This server asks for its access token. Give it under Access.",
    foreign_host: "This server does not answer to this host name. Start it with --allow-host.",
    not_found: "This conversation was deleted, or belongs to another API key. You can change the key under Access.",
    body_too_large: "This is larger than the server takes. Split it, or start the server with a higher --max-body-mb.",
    too_many_summaries: "The server is writing too many summaries. Try again shortly.",
    store_failed: "The server's store is not available. Try again shortly.",
    invalid_state: "The stored record is damaged, or comes from a later release.",
    internal_error: "The server failed. Its log says where.",
    model_required: "Fill in Upstream model under Settings.",
    budget_too_small: "Max Tokens is too small for this conversation.",
  },
  /** Each takes the numbers of the server's message, in their order. */
  causes: {
    summaryTooLong: (tokens, most) =>
      `The summary takes ${tokens} tokens, and the server allows ${most}. Shorten it, or pin a part.`,
    pinsTooLarge: (tokens, room) =>
      `The pins would take ${tokens} tokens, and there is room for ${room}. Shorten or unpin one.`,
    pinTooLong: (_, most) => `A pin can have ${most} characters. Shorten it.`,
    tooManyPins: (most) => `A conversation can have ${most} pins. Join some into one.`,
    pinsOff: () => "This server keeps no notes, quotes, rows or values, so nothing can be pinned.",
    unnamedChat: () =>
      "This conversation has no customer and no summary yet, so a correction could reach someone else. Have the app name its customer.",
    summaryOverBudget: (most) => `Max Summary Tokens (${most}) must be below Max Tokens.`,
    messageTooLarge: (position, _, least) => `Message #${position} does not fit. Set Max Tokens to ${least} or more.`,
    badThreadId: () => "No thread can have this id. Check the address.",
  } satisfies Record<string, (...numbers: string[]) => string>,
  modelFailed: "The summary model failed.",
  other: "The server refused this.",
  details: "Details:",
};

export type Cause = keyof typeof en.causes;

const es: Omit<typeof en, "causes"> & { causes: Record<Cause, (...numbers: string[]) => string> } = {
  codes: {
    offline: "El servidor no responde. Comprueba que sigue en marcha.",
    unreadable: "La respuesta no vino de este servidor. Revisa el proxy que tenga delante y reinténtalo.",
    access_token_required: "Este servidor pide su token de acceso. Ponlo en Acceso.",
    foreign_host: "Este servidor no responde a este nombre de host. Inícialo con --allow-host.",
    not_found: "Esta conversación se eliminó o es de otra clave de API. Puedes cambiar la clave en Acceso.",
    body_too_large: "Supera lo que admite el servidor. Divídelo o inicia el servidor con un --max-body-mb mayor.",
    too_many_summaries: "El servidor está escribiendo demasiados resúmenes. Reinténtalo en un momento.",
    store_failed: "El almacén del servidor no está disponible. Reinténtalo en un momento.",
    invalid_state: "La memoria guardada está dañada o es de una versión posterior.",
    internal_error: "El servidor falló. Su registro dice dónde.",
    model_required: "Rellena Modelo del proveedor en Ajustes.",
    budget_too_small: "Max Tokens es demasiado pequeño para esta conversación.",
  },
  causes: {
    summaryTooLong: (tokens, most) =>
      `El resumen ocupa ${tokens} tokens y el servidor admite ${most}. Acórtalo o fija una parte.`,
    pinsTooLarge: (tokens, room) =>
      `Lo fijado ocuparía ${tokens} tokens y hay sitio para ${room}. Acorta o desfija algo.`,
    pinTooLong: (_, most) => `Un texto fijado puede tener ${most} caracteres. Acórtalo.`,
    tooManyPins: (most) => `Una conversación admite ${most} textos fijados. Junta varios en uno.`,
    pinsOff: () => "Este servidor no conserva notas, citas, filas ni datos, así que no se puede fijar nada.",
    unnamedChat: () =>
      "Esta conversación aún no tiene cliente ni resumen, así que una corrección podría llegar a otra persona. Haz que la aplicación indique su cliente.",
    summaryOverBudget: (most) => `Max Summary Tokens (${most}) debe ser menor que Max Tokens.`,
    messageTooLarge: (position, _, least) => `El mensaje #${position} no cabe. Pon Max Tokens en ${least} o más.`,
    badThreadId: () => "Ningún hilo puede tener este id. Revisa la dirección.",
  },
  modelFailed: "El modelo de resumen falló.",
  other: "El servidor lo rechazó.",
  details: "Detalles, en inglés:",
};

export const failureTexts = computed((): typeof es => ({ en, es })[language.value]);
