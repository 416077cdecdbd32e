import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3StreamPart,
  SharedV3Warning,
} from "@ai-sdk/provider";
import { abortable, Queues } from "../../core/base/async.js";
import type { Ending, LocalEngine } from "./engine.js";

export interface LocalModel extends LanguageModelV3 {
  /** The most tokens that a prompt and its answer may take together. */
  readonly contextWindow: number;
  /** False for a model too small to follow the form of notes. It is asked for a plain summary. */
  readonly writesNotes: boolean;
}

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
  const calls = new Queues();

  /** The caller is released at once when it aborts. The next call waits until the engine is idle. */
  function run(options: LanguageModelV3CallOptions, onText: (text: string) => void): Promise<Ending> {
    const job = calls.run("engine", () => engine.generate(options, onText), options.abortSignal);
    return abortable(job, options.abortSignal);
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
      const pieces: string[] = [];
      const ending = await run(options, (delta) => pieces.push(delta));
      return { ...ending, content: [{ type: "text", text: pieces.join("") }], warnings: warningsFor(options) };
    },

    async doStream(options) {
      options.abortSignal?.throwIfAborted();
      const cancelled = new AbortController();
      const abortSignal = AbortSignal.any([cancelled.signal, ...(options.abortSignal ? [options.abortSignal] : [])]);
      const id = "0";
      const stream = new ReadableStream<LanguageModelV3StreamPart>({
        async start(controller) {
          controller.enqueue({ type: "stream-start", warnings: warningsFor(options) });
          controller.enqueue({ type: "text-start", id });
          const write = (delta: string): void => controller.enqueue({ type: "text-delta", id, delta });
          const ending = await run({ ...options, abortSignal }, write);
          controller.enqueue({ type: "text-end", id });
          controller.enqueue({ type: "finish", ...ending });
          controller.close();
        },
        cancel: (reason) => cancelled.abort(reason),
      });
      return { stream };
    },
  };
}
