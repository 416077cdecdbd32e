import type { SummarizerOptions } from "../core/state/settings.js";
import { buildSummarizer, type Summarizer } from "../core/summarizer.js";
import { toGenerate } from "./models/generate.js";
import { loadIfLazy } from "./models/lazy.js";
import { memoryStore } from "./stores/memory.js";

export function createSummarizer(options: SummarizerOptions): Summarizer {
  return buildSummarizer(options, { toGenerate, loadIfLazy, memory: memoryStore() });
}
