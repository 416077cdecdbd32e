import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart, SharedV3Warning } from "@ai-sdk/provider";
import { abortable } from "../../core/base/async.js";
import { toTurns } from "./turns.js";
import type { LocalEngine, LocalModel } from "./types.js";

function warningsFor(options: LanguageModelV3CallOptions): SharedV3Warning[] {
  const given = {
    tools: options.tools?.length,
    stopSequences: options.stopSequences?.length,
    presencePenalty: options.presencePenalty,
    frequencyPenalty: options.frequencyPenalty,
    responseFormat: options.responseFormat?.type === "json",
  };
  return Object.entries(given)
    .filter(([, value]) => value)
    .map(([feature]) => ({ type: "unsupported", feature, details: "The local model ignores it and answers in text." }));
}

export function toLanguageModel(modelId: string, engine: LocalEngine): LocalModel {
  let queue: Promise<unknown> = Promise.resolve();

  async function run(options: LanguageModelV3CallOptions, onText: (text: string) => void) {
    const { prompt, maxOutputTokens, temperature, topK, topP, seed, abortSignal: signal } = options;
    signal?.throwIfAborted();
    const turns = toTurns(prompt);
    const job = queue.then(() => {
      signal?.throwIfAborted();
      return engine.generate({ turns, maxOutputTokens, temperature, topK, topP, seed, signal, onText });
    });
    queue = job.catch(() => {});
    // The caller is released at once, even while waiting in line; the next call waits until the engine is idle.
    const { finishReason, inputTokens, cachedTokens, outputTokens } = await abortable(job, signal);
    return {
      finishReason: { unified: finishReason, raw: finishReason },
      usage: {
        inputTokens: {
          total: inputTokens,
          noCache: inputTokens - cachedTokens,
          cacheRead: cachedTokens,
          cacheWrite: 0,
        },
        outputTokens: { total: outputTokens, text: outputTokens, reasoning: undefined },
      },
    };
  }

  return {
    specificationVersion: "v3",
    provider: "local",
    modelId,
    contextWindow: engine.contextWindow,
    // Asked for notes, SmolLM2 copies its prompt for minutes, while a 2B model writes them.
    writesNotes: engine.parameters >= 1e9,
    // Files become placeholders, so there is no need for the SDK to download them.
    supportedUrls: { "*/*": [/^https?:/] },

    async doGenerate(options) {
      let text = "";
      const result = await run(options, (delta) => {
        text += delta;
      });
      return { ...result, content: [{ type: "text", text }], warnings: warningsFor(options) };
    },

    async doStream(options) {
      options.abortSignal?.throwIfAborted();
      const cancelled = new AbortController();
      const abortSignal = AbortSignal.any([cancelled.signal, ...(options.abortSignal ? [options.abortSignal] : [])]);
      const id = "0";
      const stream = new ReadableStream<LanguageModelV3StreamPart>({
        start(controller) {
          controller.enqueue({ type: "stream-start", warnings: warningsFor(options) });
          controller.enqueue({ type: "text-start", id });
          run({ ...options, abortSignal }, (delta) => controller.enqueue({ type: "text-delta", id, delta }))
            .then((result) => {
              controller.enqueue({ type: "text-end", id });
              controller.enqueue({ type: "finish", ...result });
              controller.close();
            })
            .catch((error) => controller.error(error));
        },
        cancel: (reason) => cancelled.abort(reason),
      });
      return { stream };
    },
  };
}
