import { computed } from "@preact/signals";
import { language } from "../texts/index.js";

const en = {
  record: "Record",
  recordHint: "What the agent gets in place of the old messages. A change counts from the next turn.",
  nothingYet: "Nothing has been summarized yet. What you pin is sent from the next turn.",
  correct: "Correct",
  save: "Save",
  changedMeanwhile: "The summary has changed since you began. Saving replaces this newer one:",
  sections: {
    pins: "Pinned",
    earlier: "From the user's earlier conversations",
    notes: "Notes",
    requests: "The user's earlier messages",
    files: "Files that tools were called on",
    quotes: "Said earlier",
    lookups: "Looked up earlier",
    values: "Also mentioned",
  },
  noDay: "Day unknown",
  weekdays: {} as Record<string, string>,
  pin: "Pin",
  pinned: "pinned",
  unpin: "Unpin",
  note: "A note to keep in every turn",
  remove: "Remove",
  whatToRemove: "What to remove",
  wholeLine: "The whole line",
  only: (value: string) => `Only ${value}`,
  removeForGood: "Remove for good",
  removeHint:
    "It is never listed again, nor is a quote that depends on it. Check that the summary does not say it too.",
};

const es: typeof en = {
  record: "Memoria",
  recordHint: "Lo que recibe el agente en lugar de los mensajes antiguos. Los cambios cuentan desde el próximo turno.",
  nothingYet: "Aún no se ha resumido nada. Lo que fijes se envía desde el próximo turno.",
  correct: "Corregir",
  save: "Guardar",
  changedMeanwhile: "El resumen ha cambiado desde que empezaste. Al guardar sustituyes este, que es más reciente:",
  sections: {
    pins: "Fijado",
    earlier: "De conversaciones anteriores del usuario",
    notes: "Notas",
    requests: "Mensajes anteriores del usuario",
    files: "Archivos usados por las herramientas",
    quotes: "Dicho antes",
    lookups: "Consultado antes",
    values: "También mencionado",
  },
  noDay: "Día desconocido",
  weekdays: { Mon: "lun", Tue: "mar", Wed: "mié", Thu: "jue", Fri: "vie", Sat: "sáb", Sun: "dom" },
  pin: "Fijar",
  pinned: "fijada",
  unpin: "Desfijar",
  note: "Una nota para cada turno",
  remove: "Quitar",
  whatToRemove: "Qué quitar",
  wholeLine: "Toda la línea",
  only: (value) => `Solo ${value}`,
  removeForGood: "Quitar para siempre",
  removeHint:
    "No vuelve a incluirse, ni tampoco las citas que dependan de ella. Comprueba que el resumen no lo diga también.",
};

export const recordTexts = computed(() => ({ en, es })[language.value]);
