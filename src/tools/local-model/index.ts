import { loadEngine, loadRuntime } from "./engine.js";
import { type LocalModel, toLanguageModel } from "./language-model.js";
import { locate } from "./locate.js";
import type { LocalModelOptions } from "./options.js";

export type { LocalModelProgress } from "./options.js";
export type { LocalModel, LocalModelOptions };

/**
 * Loads a model that runs in this process, as an AI SDK language model.
 *
 * @param source A Hugging Face id, a folder or a `.gguf` file. Without one, a small default model is downloaded.
 */
export async function localModel(source?: string, options: LocalModelOptions = {}): Promise<LocalModel> {
  options.signal?.throwIfAborted();
  // First, so that nobody downloads a model only to learn that it cannot run.
  await loadRuntime();
  const { id, file } = await locate(source, options);
  return toLanguageModel(id, await loadEngine(file, options.signal));
}
