import { z } from "zod";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import type { Settings } from "../../core/state/settings.js";
import type { Summarizer } from "../../core/summarizer.js";
import type { Exchange } from "../common/exchange.js";

const prompt = z.string().max(20_000);
export const SETTINGS = z.object({
  model: z.enum(["server", "extractive"]),
  preset: z.enum(["none", "agent"]),
  initialSummarizationPrompt: prompt,
  existingSummarizationPrompt: prompt,
  finalPrompt: prompt,
  /** Left out, it is the preset's default, and the system prompt comes on top. */
  maxTokens: z.number().optional(),
  /** Under the agent preset it may be left to grow with `maxTokens`. */
  maxSummaryTokens: z.number().optional(),
  outputMessagesKey: z.enum(["llm_input_messages", "messages"]),
  timeZone: z.string().max(100).optional(),
  facts: z.boolean(),
  recall: z.literal([false, "tool", "auto"]),
});
export type PageSettings = z.infer<typeof SETTINGS>;

/** What a chat and a replay both send. */
export const RUN = z.object({ settings: SETTINGS, upstreamModel: z.string().max(256).optional() });

export function summarizerFor(
  { options, summarizers, caller }: Exchange,
  run: z.infer<typeof RUN>,
  more?: Partial<Settings>,
): Summarizer {
  const { model, preset, ...chosen } = run.settings;
  // An emptied field must override the server's own value.
  const emptied = { timeZone: undefined, maxTokens: undefined, maxSummaryTokens: undefined };
  const settings = { ...emptied, ...chosen, preset: preset === "none" ? undefined : preset, ...more };
  if (model === "extractive") return createSummarizer({ ...options.settings, ...settings, model, background: false });
  return summarizers.get(caller, { model: run.upstreamModel, settings });
}
