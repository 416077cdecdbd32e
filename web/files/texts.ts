import { computed } from "@preact/signals";
import type { Problem } from "../../src/tools/files/common/problem.js";
import { PROBLEM_TEXTS } from "../../src/tools/files/common/problem-texts.js";
import { language } from "../texts/index.js";
import { PROBLEMS_ES } from "./problems-es.js";

const en = {
  problems: PROBLEM_TEXTS,
  line: "line",
  item: "item",
  exportOf: (app: string) => `${app} export`,
  readAs: (encoding: string) => `Read as ${encoding}. If letters look wrong, choose another encoding.`,
  change: "Change how it is read",

  columnsTitle: "Columns",
  columns: { roleColumn: "Speaker", textColumn: "Text", conversationColumn: "Conversation id", timeColumn: "Time" },
  choose: "Choose…",
  automatic: "Automatic",
  none: "None",
  dateOrder: "Order of dates",
  dateOrders: { dmy: "Day/month/year", mdy: "Month/day/year", ymd: "Year/month/day" },
  delimiter: "Separator",
  tab: "Tab",
  encoding: "Encoding",

  speakersTitle: "Who is who",
  roles: {
    user: "Customer",
    assistant: "Agent",
    system: "System",
    tool: "Tool",
    text: "Part of the message",
    skip: "Leave out",
  },
  othersAreCustomers: "Everyone else is a customer",
  toSettle: (count: string): string =>
    count === "1" ? "1 speaker still needs a role." : `${count} speakers still need a role.`,
  noAgent: "Nobody is the agent yet.",
  noCustomer: "Nobody is a customer yet.",
  findSpeaker: "Find a speaker",
  moreSpeakers: (count: string) => `And ${count} more. Search to find them.`,
  noSpeaker: "(no speaker)",
  internalNote: "(internal note)",

  conversation: "Conversation",
};

const es: typeof en = {
  problems: PROBLEMS_ES,
  line: "línea",
  item: "elemento",
  exportOf: (app) => `Exportación de ${app}`,
  readAs: (encoding) => `Leído como ${encoding}. Si ves letras raras, elige otra codificación.`,
  change: "Cambiar cómo se lee",

  columnsTitle: "Columnas",
  columns: {
    roleColumn: "Quién habla",
    textColumn: "Texto",
    conversationColumn: "Id de conversación",
    timeColumn: "Fecha",
  },
  choose: "Elige…",
  automatic: "Automático",
  none: "Ninguna",
  dateOrder: "Orden de las fechas",
  dateOrders: { dmy: "Día/mes/año", mdy: "Mes/día/año", ymd: "Año/mes/día" },
  delimiter: "Separador",
  tab: "Tabulador",
  encoding: "Codificación",

  speakersTitle: "Quién es quién",
  roles: {
    user: "Cliente",
    assistant: "Agente",
    system: "Sistema",
    tool: "Herramienta",
    text: "Parte del mensaje",
    skip: "Omitir",
  },
  othersAreCustomers: "Todos los demás son clientes",
  toSettle: (count) => (count === "1" ? "Falta el rol de 1 interlocutor." : `Falta el rol de ${count} interlocutores.`),
  noAgent: "Aún nadie es el agente.",
  noCustomer: "Aún nadie es cliente.",
  findSpeaker: "Buscar un interlocutor",
  moreSpeakers: (count) => `Y ${count} más. Búscalos por su nombre.`,
  noSpeaker: "(sin interlocutor)",
  internalNote: "(nota interna)",

  conversation: "Conversación",
};

export const fileTexts = computed(() => ({ en, es })[language.value]);

/** A refusal or a notice in the user's language, without the flags that the commands advise. */
export function problemText({ code, values, line, item }: Problem): string {
  const t = fileTexts.value;
  const place = [line && `${t.line} ${line}`, item && `${t.item} ${item}`].filter(Boolean).join(", ");
  const text = (place && `${place}: `) + t.problems[code](...values);
  return text.charAt(0).toUpperCase() + text.slice(1);
}
