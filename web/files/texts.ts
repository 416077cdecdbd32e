import { computed } from "@preact/signals";
import { language } from "../texts/index.js";

const en = {
  fileTitle: "This file needs your help",
  fileRead: "Read again",
  readAs: (encoding: string) => `Read as ${encoding}. If letters look wrong, save the file as UTF-8 and open it again.`,
  fileOptions: {
    roleColumn: "Role column",
    textColumn: "Text column",
    conversationColumn: "Conversation column",
    delimiter: "Separator",
    encoding: "Encoding",
  },
  whoIs: (name: string) => `Who is “${name}”?`,
  justText: "Part of the message",
  speakers: "Speakers, one NAME=user or NAME=assistant on each line",
  pickConversation: "Conversation",
};

const es: typeof en = {
  fileTitle: "Este archivo necesita tu ayuda",
  fileRead: "Leer de nuevo",
  readAs: (encoding) => `Leído como ${encoding}. Si ves letras raras, guarda el archivo como UTF-8 y ábrelo de nuevo.`,
  fileOptions: {
    roleColumn: "Columna del rol",
    textColumn: "Columna del texto",
    conversationColumn: "Columna de la conversación",
    delimiter: "Separador",
    encoding: "Codificación",
  },
  whoIs: (name) => `¿Quién es «${name}»?`,
  justText: "Parte del mensaje",
  speakers: "Interlocutores: un NOMBRE=user o NOMBRE=assistant por línea",
  pickConversation: "Conversación",
};

export const fileTexts = computed(() => ({ en, es })[language.value]);
