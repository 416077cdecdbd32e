// Between the benchmark's messages and the AI SDK's, which Mastra takes and gives its models.
import type { LanguageModelV3, LanguageModelV3Message, LanguageModelV3Prompt } from "@ai-sdk/provider";
import type { Message } from "../data.js";

export type Reply = (
  | { type: "text"; text: string }
  | { type: "tool-call"; toolCallId: string; toolName: string; input: string }
)[];

const USAGE = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

export function scriptedModel(answer: (prompt: LanguageModelV3Prompt) => Promise<Reply>): LanguageModelV3 {
  async function doGenerate({ prompt }: { prompt: LanguageModelV3Prompt }) {
    const content = await answer(prompt);
    const unified = content.some(({ type }) => type === "tool-call") ? ("tool-calls" as const) : ("stop" as const);
    return { content, finishReason: { unified, raw: undefined }, usage: USAGE, warnings: [] };
  }
  return {
    specificationVersion: "v3",
    provider: "bench",
    modelId: "scripted",
    supportedUrls: {},
    doGenerate,
    // Only the observer and the reflector stream, and they write only text.
    async doStream(options) {
      const { content, finishReason, usage } = await doGenerate(options);
      const delta = content.map((part) => (part.type === "text" ? part.text : "")).join("");
      const stream = new ReadableStream({
        start(controller) {
          controller.enqueue({ type: "text-start", id: "1" });
          controller.enqueue({ type: "text-delta", id: "1", delta });
          controller.enqueue({ type: "text-end", id: "1" });
          controller.enqueue({ type: "finish", finishReason, usage });
          controller.close();
        },
      });
      return { stream };
    },
  };
}

/** One of a prompt's messages, in OpenAI's form. */
export function fromPrompt(message: LanguageModelV3Message): Message[] {
  if (message.role === "system") return [{ role: "system", content: message.content }];
  if (message.role === "tool") {
    return message.content.flatMap((part): Message[] => {
      if (part.type !== "tool-result" || !("value" in part.output)) return [];
      const { value } = part.output;
      return [
        {
          role: "tool",
          tool_call_id: part.toolCallId,
          content: typeof value === "string" ? value : JSON.stringify(value),
        },
      ];
    });
  }
  const content = message.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
  const calls = message.content.flatMap((part) => (part.type === "tool-call" ? [part] : []));
  const tool_calls = calls.map(({ toolCallId: id, toolName: name, input }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [{ role: message.role, content, ...(calls.length > 0 && { tool_calls }) }];
}
