import { toGenerate } from "../models/generate.js";
import { loadIfLazy } from "../models/lazy.js";
import { Writer } from "../summary/writer.js";
import type { Engine } from "./engine.js";

/** The writer, and the settings that it works by. A lazy model is loaded first, since only then is its window known. */
export async function loadWriter(engine: Engine): Promise<Pick<Engine, "settings" | "writer">> {
  const loaded = await loadIfLazy(engine.settings.model);
  if (!loaded) return engine;
  const settings = { ...engine.settings, ...loaded };
  const writer = new Writer({
    generate: toGenerate(loaded.model),
    model: loaded.model,
    count: engine.counter.text,
    contextWindow: settings.summaryContextWindow,
    timeout: settings.summaryTimeout,
    status: engine.modelStatus,
  });
  return { settings, writer };
}
