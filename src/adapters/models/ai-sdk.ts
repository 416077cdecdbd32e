import type { LanguageModelV2, LanguageModelV3, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { AiSdkModel, Generate, ModelAnswer } from "../../core/state/model.js";
import { textOfContent, toFinishReason } from "./answer.js";

type Result = Awaited<ReturnType<(LanguageModelV2 | LanguageModelV3)["doGenerate"]>>;

/** Calls the model's own method, which takes text in the same shape in specifications v2 to v4. */
export function fromAiSdk(model: AiSdkModel): Generate {
  return async ({ messages, maxOutputTokens, signal }) => {
    const prompt: LanguageModelV3Prompt = messages.map(({ role, content }) =>
      role === "system" ? { role, content } : { role, content: [{ type: "text", text: content }] },
    );
    const result = await (model as LanguageModelV3).doGenerate({ prompt, maxOutputTokens, abortSignal: signal });
    return { text: textOfContent(result.content), finishReason: readFinishReason(result), usage: readUsage(result) };
  };
}

/** When the provider gave no reason, v2 says "unknown", and later versions say "other" with no raw one. */
function readFinishReason({ finishReason }: Result): string | undefined {
  if (typeof finishReason !== "object") return finishReason === "unknown" ? undefined : finishReason;
  return finishReason.unified === "other" ? toFinishReason(finishReason.raw) : finishReason.unified;
}

function readUsage({ usage, providerMetadata }: Result): ModelAnswer["usage"] {
  const { inputTokens: input, outputTokens: output, cachedInputTokens = 0 } = { cachedInputTokens: 0, ...usage };
  const outputTokens = typeof output === "object" ? output.total : output;
  if (typeof input === "object") return { inputTokens: input.total || undefined, outputTokens };
  // In v2, Anthropic's provider leaves cached tokens out of the input, and OpenAI's does not.
  const anthropic = providerMetadata?.anthropic;
  const cached = anthropic ? cachedInputTokens + Number(anthropic.cacheCreationInputTokens ?? 0) : 0;
  return { inputTokens: (input ?? 0) + cached || undefined, outputTokens };
}
