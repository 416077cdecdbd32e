import { openLocalModel } from "./open.js";
import type { LocalModel, LocalModelOptions } from "./types.js";

export type { LocalModel, LocalModelOptions, LocalModelProgress } from "./types.js";

/**
 * Loads a model that runs in this process, as an AI SDK language model.
 *
 * @param source A Hugging Face id, a folder or a `.gguf` file. Without one, a small default model is downloaded.
 */
export function localModel(source?: string, options: LocalModelOptions = {}): Promise<LocalModel> {
  return openLocalModel(source, { ...options, env: process.env });
}
