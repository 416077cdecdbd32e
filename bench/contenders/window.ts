import type { Message } from "../data.js";
import { size, sizeOf } from "../measures.js";
import { type Contender, type Prepare, splitSystem } from "./contender.js";

/** The system prompt and the newest messages that fit, less any results whose call does not. */
export function newest(history: Message[], budget: number): Message[] {
  const [system, rest] = splitSystem(history);
  let room = budget - size(system);
  const dropped = rest.findLastIndex((message) => {
    room -= sizeOf(message);
    return room < 0;
  });
  const first = rest.findIndex(({ role }, index) => index > dropped && role !== "tool");
  return first < 0 ? system : [...system, ...rest.slice(first)];
}

export const plainWindow: Contender = {
  name: "Plain window",
  start(budget) {
    const next: Prepare = async (history) => ({ input: newest(history, budget), next });
    return next;
  },
};
