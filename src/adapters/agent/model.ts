import type { LanguageModelV3, LanguageModelV3Message } from "@ai-sdk/provider";
import { SummarizerError } from "../../core/base/errors.js";
import type { Generate, Model, ModelRequest } from "../../core/state/model.js";
import { isAiSdkModel, toGenerate } from "../models/generate.js";

/** The room that a summarizer's `contextWindow` leaves for a reply. */
const REPLY_TOKENS = 1024;

/** Converts any kind of model into the one that the AI SDK's loop calls. */
export function agentModel(model: Model | undefined, { needsTools }: { needsTools: boolean }): LanguageModelV3 {
  if (isAiSdkModel(model)) return model as LanguageModelV3;
  if (typeof model === "string" || model === undefined) {
    const message =
      'An agent needs a model that can answer: an AI SDK language model such as openai("gpt-4.1-mini"), ' +
      "a LangChain chat model, or a function ({ messages }) => text.";
    throw new SummarizerError("invalid_setting", message, { setting: "model" });
  }
  const generate = toGenerate(model, "reply");
  if (needsTools) {
    const message =
      'Tools, and recall: "tool", need an AI SDK model. For a LangChain model with tools, use LangChain\'s own agent ' +
      'with summarizerMiddleware from "summarizer-node/langchain".';
    throw new SummarizerError("invalid_setting", message, { setting: "tools" });
  }
  return textModel(generate) as LanguageModelV3;
}

/** A function or a LangChain model as an AI SDK model. A run never asks it for a stream. */
function textModel(generate: Generate): Omit<LanguageModelV3, "doStream"> {
  return {
    specificationVersion: "v3",
    provider: "summarizer-node",
    modelId: "text",
    // Nothing is downloaded for a model that could not read it.
    supportedUrls: { "*/*": [/^/] },
    async doGenerate({ prompt, abortSignal: signal = new AbortController().signal }) {
      const request = { messages: prompt.map(toText), maxOutputTokens: REPLY_TOKENS, signal };
      const { text, finishReason: raw, usage } = await generate(request);
      const unified = /^(length|max_tokens)$/i.test(raw ?? "") ? "length" : raw === "content-filter" ? raw : "stop";
      return {
        content: [{ type: "text", text }],
        finishReason: { unified, raw },
        usage: {
          inputTokens: { total: usage?.inputTokens, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
          outputTokens: { total: usage?.outputTokens, text: undefined, reasoning: undefined },
        },
        warnings: [],
      };
    },
  };
}

function toText({ role, content }: LanguageModelV3Message): ModelRequest["messages"][number] {
  if (role === "system") return { role, content };
  if (role === "tool" || content.some(({ type }) => type !== "text" && type !== "reasoning")) {
    const message = "This model reads only text, and the thread holds files or tool calls. Use an AI SDK model.";
    throw new SummarizerError("invalid_message", message);
  }
  return { role, content: content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n") };
}
