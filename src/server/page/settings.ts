import { z } from "zod";
import { createSummarizer } from "../../adapters/create-summarizer.js";
import type { Settings } from "../../core/state/settings.js";
import type { Summarizer } from "../../core/summarizer.js";
import type { Services } from "../common/services.js";
import type { Caller } from "../http/caller.js";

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

/** What a chat and a replay both send. */
export const RUN = z.object({ settings: SETTINGS, upstreamModel: z.string().max(256).optional() });

export const CHAT = RUN.extend({
  thread: z.string(),
  /** That of the thread which the page has seen. Absent in a new chat. */
  generation: z.string().optional(),
  /** Without it, the agent answers the message that is stored. */
  text: z.string().optional(),
  /** A text that is sent again with the same key is stored once. */
  key: z.string().min(1).max(256).optional(),
  /** The number of the next turn on the page. */
  turn: z.int().min(1),
  /** The first position that the page has not seen. */
  from: z.int().min(0),
});

export function summarizerFor(
  { options, summarizers }: Services,
  caller: Caller,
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
