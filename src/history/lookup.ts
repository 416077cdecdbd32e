import { type Checkpoint, parseState, STATE_VERSION } from "../checkpoint.js";
import type { Settings } from "../settings.js";
import type { Store } from "../threads/store.js";
import { hashText } from "./hash.js";
import type { MessageList } from "./list.js";

/** Keeps the checkpoints of conversations that have no id or state, under the hash of what they cover. */
export interface Shelf {
  find(list: MessageList): Promise<Checkpoint[]>;
  save(checkpoint: Checkpoint): Promise<void>;
}

const FIRST_BATCH = 32;
const LARGEST_BATCH = 1000;

/** Summaries made for one scope, or with other prompts or sizes, are never found for another. */
export function openShelf(store: Store, scope: string, settings: Settings): Shelf {
  const { initialSummarizationPrompt, existingSummarizationPrompt, maxTokens, maxSummaryTokens, facts, model } =
    settings;
  const made = [initialSummarizationPrompt, existingSummarizationPrompt, maxTokens, maxSummaryTokens, !facts];
  const prefix = hashText(JSON.stringify([scope, made, model === "extractive"]));
  return {
    /** Looks back from the end, where a live conversation's checkpoint is, until it finds one that has been shown. */
    async find(list) {
      const found: Checkpoint[] = [];
      for (let end = list.length, size = FIRST_BATCH; end > 0; end -= size, size = Math.min(size * 4, LARGEST_BATCH)) {
        const from = Math.max(0, end - size);
        const keys = Array.from({ length: end - from }, (_, step) => prefix + list.hash(from + step + 1));
        const stored = await store.findCheckpoints(keys);
        for (const key of keys.reverse()) {
          const json = stored.get(key);
          if (json === undefined) continue;
          found.unshift(...parseState(json, "A stored checkpoint").checkpoints);
          const { view, covers = 0 } = found[0] ?? {};
          if (view && list.cutsAt(covers, view.since)) return found;
        }
      }
      return found;
    },
    save: (checkpoint) =>
      store.saveCheckpoint(
        prefix + checkpoint.hash,
        JSON.stringify({ version: STATE_VERSION, checkpoints: [checkpoint], pins: [] }),
      ),
  };
}
