import { type Checkpoint, parseState, STATE_VERSION } from "../checkpoint.js";
import { Lru } from "../lru.js";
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
const REACH = 256;
/**
 * Reading a long checkpoint costs more than the rest of a turn. So it is stored apart, and its key holds a random stamp,
 * written after it. The store is asked on every turn, and the checkpoint is read again only once the stamp has changed.
 */
const LONGEST_INLINE = 2000;
const STAMP = '"stamp:';
const APART = ":body";
const CACHED_CHARACTERS = 16_000_000;
const caches = new WeakMap<Store, Lru<{ stored: string; checkpoints: Checkpoint[] }>>();

/** Summaries made for one scope, or with other prompts or sizes, are never found for another. */
export function openShelf(store: Store, scope: string, settings: Settings): Shelf {
  const { initialSummarizationPrompt, existingSummarizationPrompt, maxTokens, maxSummaryTokens, facts, model } =
    settings;
  const made = [initialSummarizationPrompt, existingSummarizationPrompt, maxTokens, maxSummaryTokens, !facts];
  const prefix = hashText(JSON.stringify([scope, made, model === "extractive"]));
  const cache = caches.get(store) ?? new Lru(CACHED_CHARACTERS);
  caches.set(store, cache);

  async function read(key: string, stored: string): Promise<Checkpoint[]> {
    const known = cache.get(key);
    if (known?.stored === stored) return known.checkpoints;
    const json = stored.startsWith(STAMP) ? (await store.findCheckpoints([key + APART])).get(key + APART) : stored;
    if (json === undefined) return [];
    const { checkpoints } = parseState(json, "A stored checkpoint");
    cache.set(key, { stored, checkpoints }, json.length);
    return checkpoints;
  }

  /** Reaches back to where the checkpoint was last seen, so that one look-up finds it. */
  function firstBatch(list: MessageList): number {
    for (let size = 1; size <= Math.min(list.length, REACH); size++) {
      if (cache.get(prefix + list.hash(list.length - size + 1))?.checkpoints[0]?.view) return size;
    }
    return FIRST_BATCH;
  }

  return {
    /** Looks back from the end, where a live conversation's checkpoint is, until it finds one that has been shown. */
    async find(list) {
      const found: Checkpoint[] = [];
      // Hashes are cheap only in rising order.
      for (let count = Math.max(1, list.length - REACH); count <= list.length; count++) list.hash(count);
      let size = firstBatch(list);
      for (let end = list.length; end > 0; end -= size, size = Math.min(size * 4, LARGEST_BATCH)) {
        const from = Math.max(0, end - size);
        const keys = Array.from({ length: end - from }, (_, step) => prefix + list.hash(from + step + 1));
        const stored = await store.findCheckpoints(keys);
        for (const key of keys.reverse()) {
          const value = stored.get(key);
          if (value === undefined) continue;
          found.unshift(...(await read(key, value)));
          const { view, covers = 0 } = found[0] ?? {};
          if (view && list.cutsAt(covers, view.since)) return found;
        }
      }
      return found;
    },
    async save(checkpoint) {
      const key = prefix + checkpoint.hash;
      const json = JSON.stringify({ version: STATE_VERSION, checkpoints: [checkpoint], pins: [] });
      const apart = json.length > LONGEST_INLINE;
      if (apart) await store.saveCheckpoint(key + APART, json);
      await store.saveCheckpoint(key, apart ? `${STAMP}${crypto.randomUUID()}"` : json);
    },
  };
}
