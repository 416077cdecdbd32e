import { loadEngine, loadRuntime } from "./engine.js";
import { toLanguageModel } from "./language-model.js";
import { locate } from "./locate.js";
import type { LocalModel, OpenOptions } from "./types.js";

export async function openLocalModel(source: string | undefined, options: OpenOptions): Promise<LocalModel> {
  options.signal?.throwIfAborted();
  // First, so that nobody downloads a model only to learn that it cannot run.
  await loadRuntime();
  const { id, file } = await locate(source, options);
  return toLanguageModel(id, await loadEngine(file, options.signal));
}
