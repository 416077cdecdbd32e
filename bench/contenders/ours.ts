import type { State, SummarizerOptions } from "../../src/index.js";
import { createSummarizer } from "../product.js";
import type { Contender, Prepare } from "./contender.js";

export function ours(variant = "", options: Partial<SummarizerOptions> = {}): Contender {
  return {
    name: variant ? `summarizer-node, ${variant}` : "summarizer-node",
    start(maxTokens, model) {
      const summarizer = createSummarizer({
        ...options,
        maxTokens,
        model: ({ messages, maxOutputTokens }) => model(messages, maxOutputTokens),
      });
      const from =
        (state?: State): Prepare =>
        async (history) => {
          const prepared = await summarizer.prepare(history, { state });
          return { input: prepared.messages, next: from(prepared.state) };
        };
      return from();
    },
  };
}

export const oursAtDefaults = ours();
export const oursWithRecall = ours("recall", { recall: "auto" });
export const oursAsAgent = ours("agent preset", { preset: "agent" });
export const OURS = [oursAtDefaults, oursWithRecall];
