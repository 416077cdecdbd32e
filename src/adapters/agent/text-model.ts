import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import { SummarizerError } from "../../core/base/errors.js";
import type { Generate, ModelRequest } from "../../core/state/model.js";

/** The room that a summarizer's `contextWindow` leaves for a reply. */
const REPLY_TOKENS = 1024;

type Answer = Pick<LanguageModelV3GenerateResult, "finishReason" | "usage"> & { text: string };

/** A function or a LangChain model as an AI SDK model. Its stream is the whole answer in one piece. */
export function textModel(generate: Generate): LanguageModelV3 {
  async function answer({ prompt, abortSignal }: LanguageModelV3CallOptions): Promise<Answer> {
    const signal = abortSignal ?? new AbortController().signal;
    const request = { messages: prompt.map(toText), maxOutputTokens: REPLY_TOKENS, signal };
    const { text, finishReason: raw, usage } = await generate(request);
    return {
      text,
      finishReason: {
        unified: /^(length|max_tokens)$/i.test(raw ?? "") ? "length" : raw === "content-filter" ? raw : "stop",
        raw,
      },
      usage: {
        inputTokens: { total: usage?.inputTokens, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
        outputTokens: { total: usage?.outputTokens, text: undefined, reasoning: undefined },
      },
    };
  }

  return {
    specificationVersion: "v3",
    provider: "summarizer-node",
    modelId: "text",
    // Nothing is downloaded for a model that could not read it.
    supportedUrls: { "*/*": [/^/] },
    async doGenerate(options) {
      const { text, ...end } = await answer(options);
      return { content: [{ type: "text", text }], warnings: [], ...end };
    },
    async doStream(options) {
      const { text, ...end } = await answer(options);
      const stream = new ReadableStream<LanguageModelV3StreamPart>({
        start(controller) {
          controller.enqueue({ type: "text-start", id: "0" });
          controller.enqueue({ type: "text-delta", id: "0", delta: text });
          controller.enqueue({ type: "text-end", id: "0" });
          controller.enqueue({ type: "finish", ...end });
          controller.close();
        },
      });
      return { stream };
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
