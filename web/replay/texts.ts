import { computed } from "@preact/signals";
import type { Cache } from "../../src/tools/replay/cost.js";
import { language } from "../texts/index.js";

const en = {
  writtenBy: (model: string) => `Summaries: ${model}`,
  noneWritten: (model: string) => `${model} failed. Picked sentences stand in for its summaries.`,
  paused: (model: string) =>
    `${model} was not called: it is paused after an earlier failure. Picked sentences stand in. Try again later.`,
  someWritten: (model: string, picked: string, all: string) =>
    `Summaries: ${model}. After a failure, picked sentences stood in for ${picked} of ${all}.`,

  saved: "Tokens saved, net",
  savedHint: (sent: string, whole: string, calls: string) =>
    `${sent} sent instead of ${whole}, and ${calls} spent on summaries`,
  largest: "Largest input",
  summaries: "Summaries",
  values: "Ids, dates, amounts in the last input",
  valuesHint:
    "Only ids, dates, amounts, phones, emails and links are traced. Names, promises and reasons may be lost uncounted.",

  cost: "Cost against the whole history",
  estimatedCost: "Estimated cost against the whole history",
  caches: { warm: "warm cache", cold: "no cache", timed: "by its times" } as Record<Cache, string>,
  when: {
    warm: "With a warm cache",
    cold: "With no cache",
    timed: "By the messages' own times",
  } as Record<Cache, string>,
  paysAlways: "Summarizing pays here.",
  paysNever: "Summarizing does not pay here.",
  paysNotWarm: "It does not pay with a warm cache.",
  paysOnlyCold: "It pays only with no cache.",
  paysSometimes: "It does not always pay.",
  same: "Nothing was summarized, so it costs the same.",
  open: "Prices and budgets",

  pays: (when: string, cost: string) => `${when}, summarizing pays: it costs ${cost} the whole history.`,
  cheapest: (when: string, cost: string, budget: string) =>
    `${when}, ${budget} is cheapest: it costs ${cost} the whole history.`,
  loses: (when: string, cost: string) => `${when}, summarizing does not pay: it costs ${cost} the whole history.`,
  allLose: (when: string, cost: string, budget: string) =>
    `${when}, summarizing does not pay: the cheapest budget that summarizes, ${budget}, costs ${cost} the whole history.`,
  wholeHistory: "Whole history",
  costRow: (cache: string) => `Cost, ${cache}`,
  messages: "Messages summarized",
  cleared: "Messages cleared",
  shortened: "Turns with a message cut short",
  lost: "Missing from it",
  more: (count: string) => `and ${count} more`,
  shown: "shown",
  use: "Use",
  remove: "Remove",
  playing: "Replaying…",

  budget: "Another budget",
  add: "Compare",
  notBudget: "Write a whole number of tokens, such as 4000.",
  at: (budget: string) => `At ${budget}:`,
  earlierSettings: "Every column has the settings of this replay, without the changes that you have made since.",
  paid: (model: string) => `Each budget calls ${model} again for its summaries.`,
  agentModel: "The agent's model, for prices",
  summaryModel: "The summary model, if another",
  unknownModel: "The price list does not have it. Write it as its API does, such as gpt-4.1-mini, or PROVIDER:NAME.",
  rates: (name: string, input: string, cached: string, output: string) =>
    `${name}: ${input} a million tokens in, ${cached} cached, ${output} out.`,
  method: (least: string, minutes: string) =>
    "Cost is the agent's input and the summary calls. Under 1× is a saving. " +
    `A cache is warm while turns are at most ${minutes} minutes apart, and holds nothing under ${least} tokens.`,
  typical: "Without a model, a cached token counts 0.1, one written to the cache 1.25, and a summary's output 5.",
  estimated: "No model wrote these summaries, so the cost includes an estimate of what one would charge.",
};

const es: typeof en = {
  writtenBy: (model) => `Resúmenes: ${model}`,
  noneWritten: (model) => `${model} falló. En lugar de sus resúmenes hay frases escogidas.`,
  paused: (model) =>
    `No se llamó a ${model}: está en pausa tras un fallo anterior. En su lugar hay frases escogidas. Reinténtalo más tarde.`,
  someWritten: (model, picked, all) =>
    `Resúmenes: ${model}. Tras un fallo, se usaron frases escogidas en ${picked} de ${all}.`,

  saved: "Ahorro neto de tokens",
  savedHint: (sent, whole, calls) => `${sent} enviados en lugar de ${whole}, y ${calls} gastados en resúmenes`,
  largest: "Entrada más grande",
  summaries: "Resúmenes",
  values: "Códigos, fechas e importes en la última entrada",
  valuesHint:
    "Solo se siguen códigos, fechas, importes, teléfonos, correos y enlaces. Un nombre, una promesa o un motivo pueden perderse sin que se cuente.",

  cost: "Coste frente al historial completo",
  estimatedCost: "Coste estimado frente al historial completo",
  caches: { warm: "con caché", cold: "sin caché", timed: "según sus horas" },
  when: { warm: "Con la caché activa", cold: "Sin caché", timed: "Según las horas de los mensajes" },
  paysAlways: "Aquí resumir compensa.",
  paysNever: "Aquí resumir no compensa.",
  paysNotWarm: "No compensa con la caché activa.",
  paysOnlyCold: "Solo compensa sin caché.",
  paysSometimes: "No siempre compensa.",
  same: "No se resumió nada, así que cuesta lo mismo.",
  open: "Precios y límites",

  pays: (when, cost) => `${when}, resumir compensa: cuesta ${cost} el historial completo.`,
  cheapest: (when, cost, budget) => `${when}, ${budget} es el más barato: cuesta ${cost} el historial completo.`,
  loses: (when, cost) => `${when}, resumir no compensa: cuesta ${cost} el historial completo.`,
  allLose: (when, cost, budget) =>
    `${when}, resumir no compensa: el límite más barato que resume, ${budget}, cuesta ${cost} el historial completo.`,
  wholeHistory: "Historial completo",
  costRow: (cache) => `Coste, ${cache}`,
  messages: "Mensajes resumidos",
  cleared: "Mensajes vaciados",
  shortened: "Turnos con un mensaje acortado",
  lost: "Faltan en ella",
  more: (count) => `y ${count} más`,
  shown: "en pantalla",
  use: "Usar",
  remove: "Quitar",
  playing: "Reproduciendo…",

  budget: "Otro límite",
  add: "Comparar",
  notBudget: "Escribe un número entero de tokens, como 4000.",
  at: (budget) => `Con ${budget}:`,
  earlierSettings: "Todas las columnas tienen los ajustes de esta reproducción, sin los cambios que has hecho después.",
  paid: (model) => `Cada límite vuelve a llamar a ${model} para sus resúmenes.`,
  agentModel: "Modelo del agente, para los precios",
  summaryModel: "Modelo que resume, si es otro",
  unknownModel:
    "No está en la lista de precios. Escríbelo como en su API, por ejemplo gpt-4.1-mini, o PROVEEDOR:NOMBRE.",
  rates: (name, input, cached, output) =>
    `${name}: ${input} por millón de tokens de entrada, ${cached} en caché y ${output} de salida.`,
  method: (least, minutes) =>
    "El coste es la entrada del agente más las llamadas para resumir. Por debajo de 1× hay ahorro. " +
    `La caché sigue activa si entre turnos no pasan más de ${minutes} minutos, y no guarda menos de ${least} tokens.`,
  typical: "Sin modelo, un token en caché cuenta 0,1, uno que se escribe en ella 1,25 y la salida de un resumen 5.",
  estimated: "Ningún modelo escribió estos resúmenes, así que el coste incluye una estimación de lo que cobraría uno.",
};

export const replayTexts = computed(() => ({ en, es })[language.value]);
