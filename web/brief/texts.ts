import { computed } from "@preact/signals";
import { language } from "../texts/index.js";

const en = {
  brief: "Brief",
  hint: "The whole conversation, for a person who takes over. It changes nothing that the agent gets.",
  focus: "Focus (optional)",
  write: "Write brief",
  writing: "Writing…",
  model: (name: string) => `Model: ${name}`,
  failed: "The summary model failed, so quotes stand in for what it did not read.",
  empty: "There is nothing to tell yet.",
};

const es: typeof en = {
  brief: "Informe",
  hint: "Toda la conversación, para quien toma el relevo. No cambia nada de lo que recibe el agente.",
  focus: "En qué centrarse (opcional)",
  write: "Escribir informe",
  writing: "Escribiendo…",
  model: (name) => `Modelo: ${name}`,
  failed: "El modelo de resumen falló, así que lo que no leyó se sustituye por citas.",
  empty: "Aún no hay nada que contar.",
};

export const briefTexts = computed(() => ({ en, es })[language.value]);
