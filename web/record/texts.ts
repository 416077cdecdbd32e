import { computed } from "@preact/signals";
import { language } from "../texts/index.js";

const en = {
  record: "Record",
  recordHint: "What the agent gets in place of the old messages. A change counts from the next turn.",
  nothingYet: "Nothing has been summarized yet. Pins are listed from the first summary on.",
  correct: "Correct",
  save: "Save",
  changedMeanwhile: "The summary has changed since you began. Saving replaces this newer one:",
  sections: {
    pins: "Pinned",
    version1: "Exact values",
    fragments: "Fragments",
    requests: "The user's earlier messages",
    files: "Files that tools were called on",
    quotes: "Said earlier",
    lookups: "Looked up earlier",
    values: "Also mentioned",
  },
  pin: "Pin",
  pinned: "pinned",
  unpin: "Unpin",
  note: "A note to keep with every summary",
  remove: "Remove",
  removeForGood: "Remove for good",
  removeHint:
    "It is never listed again, nor is a quote that depends on it. Check that the summary does not say it too.",
};

const es: typeof en = {
  record: "Memoria",
  recordHint: "Lo que recibe el agente en lugar de los mensajes antiguos. Los cambios cuentan desde el próximo turno.",
  nothingYet: "Aún no se ha resumido nada. Las notas fijadas se incluyen a partir del primer resumen.",
  correct: "Corregir",
  save: "Guardar",
  changedMeanwhile: "El resumen ha cambiado desde que empezaste. Al guardar sustituyes este, que es más reciente:",
  sections: {
    pins: "Fijado",
    version1: "Datos exactos",
    fragments: "Fragmentos",
    requests: "Mensajes anteriores del usuario",
    files: "Archivos usados por las herramientas",
    quotes: "Dicho antes",
    lookups: "Consultado antes",
    values: "También mencionado",
  },
  pin: "Fijar",
  pinned: "fijada",
  unpin: "Desfijar",
  note: "Una nota que acompañe a cada resumen",
  remove: "Quitar",
  removeForGood: "Quitar para siempre",
  removeHint:
    "No vuelve a incluirse, ni tampoco las citas que dependan de ella. Comprueba que el resumen no lo diga también.",
};

export const recordTexts = computed(() => ({ en, es })[language.value]);
