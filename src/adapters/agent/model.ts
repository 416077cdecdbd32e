import type { LanguageModelV3 } from "@ai-sdk/provider";
import { SummarizerError } from "../../core/base/errors.js";
import type { Model } from "../../core/state/model.js";
import { isAiSdkModel, toGenerate } from "../models/generate.js";
import { textModel } from "./text-model.js";

/** Converts any kind of model into the one that the AI SDK's loop calls. */
export function agentModel(
  model: Model | undefined,
  { needsTools }: { needsTools: boolean },
): { model: LanguageModelV3; callsTools: boolean } {
  if (isAiSdkModel(model)) return { model: model as LanguageModelV3, callsTools: true };
  const generate = typeof model === "string" || model === undefined ? undefined : toGenerate(model, "reply");
  if (!generate) {
    const message =
      'An agent needs a model that can answer: an AI SDK language model such as openai("gpt-4.1-mini"), ' +
      "a LangChain chat model, or a function ({ messages }) => text.";
    throw new SummarizerError("invalid_setting", message, { setting: "model" });
  }
  if (needsTools) {
    const message =
      'Tools, and recall: "tool", need an AI SDK model. For a LangChain model with tools, use LangChain\'s own agent ' +
      'with summarizerMiddleware from "summarizer-node/langchain".';
    throw new SummarizerError("invalid_setting", message, { setting: "tools" });
  }
  return { model: textModel(generate), callsTools: false };
}
