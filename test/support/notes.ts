// A short claim, and a model that answers in the form. Both are model-written.
import { createSummarizer } from "../../src/index.js";
import { assistant, scripted, user } from "./chat.js";

export const form = (notes: string, drop = "", summary = "Nuria reclama unas botas.") =>
  `<summary>${summary}</summary>\n<notes>\n${notes}\n</notes>\n<drop>${drop}</drop>`;
export const on = (day, ...messages) => messages.map((one) => ({ ...one, createdAt: `2026-03-0${day}T10:00:00Z` }));
export const claim = [
  user("Las botas Cumbre del pedido PED-48213 me van pequeñas."),
  assistant("Puedo ofrecerte un vale de 10 €."),
  user("No quiero vales. Y no me llaméis por la mañana."),
  assistant("Entendido."),
];
export const NOTES =
  "- Pedido PED-48213: botas Cumbre pequeñas\n- Rechazó un vale de 10 €\n! No llamarla por la mañana";
export const close = [assistant("¿Algo más?"), user("No.")];

/** A thread whose model gives these answers in turn. Each `round` adds messages and has them summarized. */
export function start(answers: any[], options = {}) {
  const model = scripted((_, call) => answers[Math.min(call, answers.length) - 1]);
  const thread = createSummarizer({ model, ...options }).thread("t");
  async function round(...messages) {
    const createdAt = messages.at(-1)?.createdAt ?? "2026-03-02T10:00:00Z";
    await thread.appendAll([...messages, ...close].map((one) => ({ createdAt, ...one })));
    const prepared = await thread.prepare({ compact: true });
    return { ...prepared, ...prepared.report };
  }
  return { model, thread, round };
}
