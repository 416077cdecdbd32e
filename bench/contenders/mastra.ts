import type { LanguageModelV3Prompt } from "@ai-sdk/provider";
import { piecesByValue, size } from "../measures.js";
import { answerText, type Contender, type Prepare, type SummaryModel, splitSystem } from "./contender.js";
import { loadMastra } from "./mastra-install.js";
import { fromPrompt, type Reply, scriptedModel } from "./mastra-messages.js";
import { MastraThread } from "./mastra-thread.js";

/** What Mastra's own instructions about its observations take in the agent's input. */
const INSTRUCTION_TOKENS = 600;

/**
 * Mastra has no budget, but one threshold for messages and one for observations: they share the room two to one.
 * Buffering is off, since it calls the observer five times as often, and saves only waiting.
 */
function memoryOptions(room: number, model: SummaryModel): object {
  async function observe(prompt: LanguageModelV3Prompt): Promise<Reply> {
    const text = answerText(await model(prompt.flatMap(fromPrompt)));
    return [{ type: "text", text: `<observations>\n${text}\n</observations>` }];
  }
  return {
    model: scriptedModel(observe),
    observation: { messageTokens: Math.floor((room * 2) / 3), bufferTokens: false },
    reflection: { observationTokens: Math.floor(room / 3) },
  };
}

export const mastraTuned: Contender = {
  name: "Mastra, tuned",
  smallestBudget: 4000,
  // Its observer reads nested arguments as an outline, one level after another.
  shownAs: piecesByValue,
  start(budget, model, tools = []) {
    const from =
      (known?: MastraThread): Prepare =>
      async (history, options) => {
        const [system, rest] = splitSystem(history);
        const observationalMemory = memoryOptions(budget - size(system) - INSTRUCTION_TOKENS, model);
        const thread = known ?? new MastraThread(await loadMastra(), { system: system[0], tools, observationalMemory });
        return { input: await thread.inputFor(rest, options?.aside === true), next: from(thread) };
      };
    return from();
  },
};
