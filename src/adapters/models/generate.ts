import { SummarizerError } from "../../core/base/errors.js";
import type { AiSdkModel, Generate, Job, LangChainModel, Model } from "../../core/state/model.js";
import { fromAiSdk } from "./ai-sdk.js";
import { textOfContent } from "./answer.js";
import { fromLangChain } from "./langchain.js";

export function isAiSdkModel(model: unknown): model is AiSdkModel {
  return typeof (model as AiSdkModel | undefined)?.doGenerate === "function";
}

/** Converts any kind of model into one function. `"extractive"` has none. */
export function toGenerate(model: Exclude<Model, "extractive">, job?: Job): Generate;
export function toGenerate(model: Model | undefined, job?: Job): Generate | undefined;
export function toGenerate(model: Model | undefined, job: Job = "summary"): Generate | undefined {
  if (model === "extractive") return undefined;
  if (isAiSdkModel(model)) return fromAiSdk(model);
  if (typeof (model as LangChainModel | undefined)?.invoke === "function")
    return fromLangChain(model as LangChainModel, job);
  if (typeof model === "function") {
    return async (request) => {
      const answer = await model(request);
      return typeof answer === "string" ? { text: answer } : { ...answer, text: textOfContent(answer?.text) };
    };
  }
  const fault =
    model === undefined ? "is required" : "then" in Object(model) ? "is a promise: await it first" : "is not a model";
  throw new SummarizerError(
    "invalid_setting",
    `model ${fault}. Pass an AI SDK language model such as openai("gpt-4.1-mini"), a LangChain chat model, ` +
      'a function ({ messages }) => text, or "extractive" to pick sentences without a model.',
    { setting: "model" },
  );
}
