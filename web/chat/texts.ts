import { computed } from "@preact/signals";
import { language } from "../texts/index.js";

const en = {
  troubles: {
    failed: "The model did not reply:",
    brokeOff: "The reply broke off, and was not stored:",
    refused: "The chat could not go on.",
    unnamed: "No model was named to reply. Fill in Upstream model under Settings, and try again.",
    offline: "The connection to the server was lost. Trying again never stores a message twice.",
    stopped: "You stopped the reply, so it was not stored.",
    unconfirmed: "Your message may have been stored. Trying again never stores it twice.",
    empty: "The model's reply was empty.",
    filtered: "The provider's content filter blocked the reply.",
    partlyFiltered: "The provider's content filter ended this reply early.",
    exhausted: "The model reached its limit of output tokens before it wrote a reply.",
    cut: "This reply was cut off at the model's limit of output tokens.",
    unfinished: "The model did not say that this reply was finished, so it may be incomplete.",
    deleted: "This thread was deleted elsewhere, so nothing was stored.",
    unanswered: "The last message has no reply.",
  },
  stalled: (seconds: string) => `Nothing has come for over ${seconds} seconds. You can wait, or try again.`,
  moveToNewChat: "Go on in a new chat",
  back: "Back to the chat",
  keyless: "No API key: anyone who uses this server without one can read this chat.",
};

const es: typeof en = {
  troubles: {
    failed: "El modelo no respondió:",
    brokeOff: "La respuesta se interrumpió y no se ha guardado:",
    refused: "El chat no pudo continuar.",
    unnamed: "Falta el modelo que debe responder. Rellena Modelo del proveedor en Ajustes y reinténtalo.",
    offline: "Se perdió la conexión con el servidor. Reintentar nunca guarda un mensaje dos veces.",
    stopped: "Has detenido la respuesta, así que no se ha guardado.",
    unconfirmed: "Puede que tu mensaje se haya guardado. Reintentar nunca lo guarda dos veces.",
    empty: "La respuesta del modelo llegó vacía.",
    filtered: "El filtro de contenido del proveedor bloqueó la respuesta.",
    partlyFiltered: "El filtro de contenido del proveedor cortó esta respuesta.",
    exhausted: "El modelo agotó sus tokens de salida antes de escribir una respuesta.",
    cut: "Esta respuesta se cortó al llegar al límite de tokens de salida del modelo.",
    unfinished: "El modelo no indicó que hubiera terminado, así que esta respuesta puede estar incompleta.",
    deleted: "Este hilo se eliminó desde otro sitio, así que no se ha guardado nada.",
    unanswered: "El último mensaje no tiene respuesta.",
  },
  stalled: (seconds) => `Hace más de ${seconds} segundos que no llega nada. Puedes esperar o reintentar.`,
  moveToNewChat: "Seguir en un chat nuevo",
  back: "Volver al chat",
  keyless: "Sin clave de API: cualquiera que use este servidor sin clave puede leer este chat.",
};

export const chatTexts = computed(() => ({ en, es })[language.value]);
